use schottky::OrderedKey;

#[derive(OrderedKey)]
#[key(transparent)]
struct Key {
    #[key(desc)]
    a: u8,
}

fn main() {}
