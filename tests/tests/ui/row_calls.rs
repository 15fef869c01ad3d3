//! Each call has one mistake.

use schottky_table::{Row, Tables};
use serde::{Deserialize, Serialize};

#[derive(Row, Serialize, Deserialize)]
#[table(name = "t", key = IssueKey(id))]
#[index(ByOwner(owner))]
struct Issue {
    id: u64,
    owner: u32,
}

#[derive(schottky::OrderedKey)]
struct Plain(u64);

fn main() {
    let map = std::collections::BTreeMap::<Vec<u8>, Vec<u8>>::new();
    let mut tables = Tables::new(&map);
    let _ = tables.get(&ByOwner { owner: 1, id: 1 });
    let _ = tables.count(&schottky::Query::<Plain>::all());
    let _ = tables.insert(&Issue { id: 1, owner: 1 });
}
