use schottky::OrderedKey;

#[derive(OrderedKey)]
enum Key {
    HttpError,
    HTTPError,
}

fn main() {}
