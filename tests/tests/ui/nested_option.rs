use schottky::OrderedKey;

#[derive(OrderedKey)]
struct Key {
    #[key(nulls_last)]
    delay: Option<Option<i32>>,
}

fn main() {}
