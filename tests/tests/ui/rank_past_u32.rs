use schottky::OrderedKey;

#[derive(OrderedKey)]
#[repr(u64)]
enum Key {
    Last = 4_294_967_295,
    Beyond,
}

fn main() {}
