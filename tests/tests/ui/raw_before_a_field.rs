use schottky::OrderedKey;

#[derive(OrderedKey)]
#[key(compact)]
struct Key {
    #[key(raw)]
    path: String,
    id: u8,
}

fn main() {}
