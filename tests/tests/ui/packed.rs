use schottky::OrderedKey;

#[derive(OrderedKey)]
#[repr(C, packed)]
struct Key {
    id: u32,
}

fn main() {}
