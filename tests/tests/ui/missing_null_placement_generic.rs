use schottky::OrderedKey;

#[derive(OrderedKey)]
struct Key<T> {
    delay: T,
}

fn main() {
    OrderedKey::to_vec(&Key { delay: Some(1) });
}
