use schottky::OrderedKey;

#[derive(OrderedKey)]
#[key(compact)]
struct Key {
    #[key(fixed)]
    name: String,
}

fn main() {}
