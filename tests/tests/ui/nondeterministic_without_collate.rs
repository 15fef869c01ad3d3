use schottky::OrderedKey;

#[derive(OrderedKey)]
struct Key {
    #[key(nondeterministic)]
    name: String,
}

fn main() {}
