use schottky::OrderedKey;

#[derive(OrderedKey)]
union Key {
    id: u8,
}

fn main() {}
