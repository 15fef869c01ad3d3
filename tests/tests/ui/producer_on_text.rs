use schottky::OrderedKey;

#[derive(OrderedKey)]
struct Key {
    #[key(producer = "postgres", version = "18")]
    name: String,
}

fn main() {}
