use schottky::OrderedKey;

#[derive(OrderedKey)]
struct Key {
    children: Vec<Child>,
}

#[derive(OrderedKey)]
struct Child(Key);

fn main() {}
