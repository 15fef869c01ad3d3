use schottky::OrderedKey;

#[derive(OrderedKey)]
struct Key {
    len: usize,
}

fn main() {}
