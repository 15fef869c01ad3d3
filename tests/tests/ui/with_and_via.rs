use schottky::OrderedKey;

#[derive(OrderedKey)]
struct Key {
    #[key(with = schottky::adapters::AsText, via = String)]
    name: String,
}

fn main() {}
