use schottky::OrderedKey;

#[derive(OrderedKey)]
enum Key {
    Paid(u8),
}

fn main() {
    let _ = Key::view(&[]);
}
