use schottky::OrderedKey;

#[derive(OrderedKey)]
struct Key {
    #[key(nulls_first)]
    #[key(nulls_last)]
    id: Option<u8>,
}

fn main() {}
