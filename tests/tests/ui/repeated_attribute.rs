use schottky::OrderedKey;

#[derive(OrderedKey)]
struct Key {
    #[key(desc, desc)]
    id: u8,
}

fn main() {}
