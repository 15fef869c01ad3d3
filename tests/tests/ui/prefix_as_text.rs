use schottky::OrderedKey;

#[derive(OrderedKey)]
#[key(prefix = "f")]
struct Key {
    id: u8,
}

fn main() {}
