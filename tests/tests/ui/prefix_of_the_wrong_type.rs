use schottky::OrderedKey;

#[derive(OrderedKey)]
struct Key {
    origin: String,
    number: u16,
}

fn main() {
    let _ = Key::prefix().origin(7);
}
