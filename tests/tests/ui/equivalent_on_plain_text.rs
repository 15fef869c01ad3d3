use schottky::OrderedKey;

#[derive(OrderedKey)]
struct Key {
    name: String,
}

fn main() {
    let _ = schottky::Query::<Key>::columns().name.equivalent("a");
}
