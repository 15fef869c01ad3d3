use schottky::OrderedKey;

#[derive(OrderedKey)]
struct Key {
    #[key("desc")]
    id: u8,
}

fn main() {}
