use schottky::OrderedKey;

#[derive(OrderedKey)]
struct Key {
    #[key(desc = true)]
    id: u8,
}

fn main() {}
