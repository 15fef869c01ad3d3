#![recursion_limit = "1024"]

use schottky::OrderedKey;

type Four<T> = Vec<Vec<Vec<Vec<T>>>>;
type Sixteen<T> = Four<Four<Four<Four<T>>>>;
type SixtyFour<T> = Sixteen<Sixteen<Sixteen<Sixteen<T>>>>;

#[derive(OrderedKey)]
struct Key(SixtyFour<SixtyFour<u16>>);

fn main() {}
