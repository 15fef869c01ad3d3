use schottky::OrderedKey;

#[derive(OrderedKey)]
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Score(#[key(desc)] u8);

#[derive(OrderedKey)]
struct Key {
    scores: std::collections::BTreeSet<Score>,
}

fn main() {}
