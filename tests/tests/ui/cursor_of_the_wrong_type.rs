use schottky::{Key, OrderedKey, Query};

#[derive(OrderedKey)]
struct Post(u64);

#[derive(OrderedKey)]
struct User(u64);

fn main() {
    let _ = Query::<Post>::all().after(&String::from("0007"));
    let _ = Query::<Post>::all().before(&Key::from(&User(7)));
}
