use schottky::OrderedKey;

#[derive(OrderedKey)]
struct Key {
    #[key(nulls_lst)]
    delay: Option<i32>,
}

fn main() {
    Key { delay: None }.to_vec();
}
