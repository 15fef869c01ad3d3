use schottky::OrderedKey;

#[derive(OrderedKey)]
struct Person {
    #[key(collate = "bin")]
    name: String,
}

fn main() {
    let _ = Person::prefix().name_starts_with("a");
}
