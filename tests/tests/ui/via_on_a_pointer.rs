use schottky::OrderedKey;

#[derive(OrderedKey)]
struct Key {
    #[key(via = String)]
    a: std::sync::Arc<str>,
}

fn main() {}
