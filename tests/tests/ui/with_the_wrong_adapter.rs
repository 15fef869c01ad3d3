use schottky::OrderedKey;

struct Millis;

#[derive(OrderedKey)]
struct Key {
    #[key(with = Millis)]
    at: std::time::Instant,
}

fn main() {}
