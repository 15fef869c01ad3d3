use schottky::OrderedKey;

mod table {
    #[derive(super::OrderedKey)]
    pub struct Key {
        secret: u8,
    }
}

fn main() {
    let _ = schottky::Query::<table::Key>::columns().secret;
}
