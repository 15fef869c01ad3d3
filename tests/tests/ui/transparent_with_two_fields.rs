use schottky::OrderedKey;

#[derive(OrderedKey)]
#[key(transparent)]
struct Key {
    a: u8,
    b: u8,
}

fn main() {}
