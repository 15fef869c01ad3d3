use schottky::OrderedKey;

#[derive(OrderedKey)]
struct Person {
    #[key(collate = "bin", nondeterministic)]
    name: String,
}

fn main() {
    let _ = Person::decode(&[]);
}
