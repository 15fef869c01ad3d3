use schottky::OrderedKey;

struct Foreign;

#[derive(OrderedKey)]
struct Key {
    id: u8,
    items: Vec<Foreign>,
}

fn main() {}
