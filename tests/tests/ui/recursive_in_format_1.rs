use schottky::OrderedKey;

#[derive(OrderedKey)]
#[key(recursive)]
struct Key(Vec<Key>);

fn main() {}
