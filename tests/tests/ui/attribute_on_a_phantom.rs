use schottky::OrderedKey;

#[derive(OrderedKey)]
struct Key {
    id: u8,
    #[key(desc)]
    marker: std::marker::PhantomData<u8>,
}

fn main() {}
