use schottky::OrderedKey;

#[derive(OrderedKey)]
struct Person {
    #[key(collate = "icu:fr-u-kb")]
    name: String,
}

fn main() {}
