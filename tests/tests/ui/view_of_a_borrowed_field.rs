use schottky::OrderedKey;

#[derive(OrderedKey)]
struct Key<'a> {
    path: &'a str,
}

fn main() {
    let _ = Key::view(&[]).path();
}
