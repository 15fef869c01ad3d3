use schottky::OrderedKey;

#[derive(OrderedKey)]
struct Key {
    children: Vec<Key>,
}

fn main() {}
