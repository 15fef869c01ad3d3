use schottky::OrderedKey;

#[derive(OrderedKey)]
struct Key {
    #[key(raw)]
    path: String,
}

fn main() {}
