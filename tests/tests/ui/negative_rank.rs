use schottky::OrderedKey;

#[derive(OrderedKey)]
enum Key {
    Refund = -1,
    Paid,
}

fn main() {}
