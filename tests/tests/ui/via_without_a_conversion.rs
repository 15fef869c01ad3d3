use schottky::OrderedKey;

struct Foreign;

#[derive(OrderedKey)]
struct Stored(u8);

#[derive(OrderedKey)]
struct Key {
    #[key(via = Stored)]
    id: Foreign,
}

fn main() {}
