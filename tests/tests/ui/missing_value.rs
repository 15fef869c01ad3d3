use schottky::OrderedKey;

#[derive(OrderedKey)]
struct Key {
    #[key(via)]
    id: usize,
}

fn main() {}
