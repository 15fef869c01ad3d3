#![recursion_limit = "256"]

use schottky::OrderedKey;

type Four<T> = Vec<Vec<Vec<Vec<T>>>>;
type Sixteen<T> = Four<Four<Four<Four<T>>>>;

#[derive(OrderedKey)]
struct Key(Sixteen<Sixteen<Sixteen<Sixteen<u16>>>>);

fn main() {}
