use schottky::OrderedKey;

#[derive(OrderedKey)]
#[key(compact)]
struct Key {
    #[key(raw, desc)]
    path: String,
}

fn main() {}
