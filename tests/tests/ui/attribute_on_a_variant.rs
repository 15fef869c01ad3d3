use schottky::OrderedKey;

#[derive(OrderedKey)]
enum Key {
    #[key(desc)]
    Paid(u8),
}

fn main() {}
