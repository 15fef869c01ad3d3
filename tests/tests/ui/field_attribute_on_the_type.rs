use schottky::OrderedKey;

#[derive(OrderedKey)]
#[key(desc)]
struct Key {
    id: u8,
}

fn main() {}
