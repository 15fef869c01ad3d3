use schottky::OrderedKey;

#[derive(OrderedKey)]
struct Person {
    #[key(collate = "uca1400_sweedish_ai_ci")]
    name: String,
}

fn main() {}
