use schottky::OrderedKey;

#[derive(OrderedKey)]
struct Key {
    #[key(asc, desc)]
    id: u8,
}

fn main() {}
