use schottky::OrderedKey;

#[derive(OrderedKey)]
struct Key {
    #[key]
    id: u8,
}

fn main() {}
