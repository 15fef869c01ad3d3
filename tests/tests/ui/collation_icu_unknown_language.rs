use schottky::OrderedKey;

#[derive(OrderedKey)]
struct Person {
    #[key(collate = "icu:svv")]
    name: String,
}

fn main() {}
