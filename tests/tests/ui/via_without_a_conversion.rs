use schottky::OrderedKey;

struct Foreign;

#[derive(OrderedKey)]
struct Key {
    #[key(via = u8)]
    id: Foreign,
}

fn main() {}
