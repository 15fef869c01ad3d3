use schottky::OrderedKey;

#[derive(OrderedKey)]
#[key(was = "Old")]
struct Key {
    id: u8,
}

fn main() {}
