use schottky::OrderedKey;

#[derive(OrderedKey)]
#[key(compact, recursive)]
struct Tree(Vec<Tree>);

#[derive(OrderedKey)]
struct Key(u8, Tree);

fn main() {}
