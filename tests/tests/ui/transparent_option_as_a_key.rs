use schottky::OrderedKey;

#[derive(OrderedKey)]
#[key(transparent)]
struct Key {
    a: Option<u8>,
}

fn main() {
    OrderedKey::to_vec(&Key { a: None });
}
