use schottky::OrderedKey;

#[derive(OrderedKey)]
struct Key {
    #[key(transparent)]
    id: u8,
}

fn main() {}
