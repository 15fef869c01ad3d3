use schottky::OrderedKey;

#[derive(OrderedKey)]
#[key(compact)]
struct Key {
    #[key(raw, nulls_last)]
    path: Option<String>,
}

fn main() {}
