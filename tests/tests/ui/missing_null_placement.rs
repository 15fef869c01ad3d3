use schottky::OrderedKey;

type Delay = Option<i32>;

#[derive(OrderedKey)]
struct Key {
    #[key(desc)]
    delay: Delay,
}

fn main() {}
