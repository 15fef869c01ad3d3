//! Each struct has one mistake that only the types show.

use schottky_table::Row;
use serde::{Deserialize, Serialize};

#[derive(Row, Serialize, Deserialize)]
#[table(name = "t", key = FilterKey(id))]
#[index(Owned(id), filter = self.owner)]
struct Filter {
    id: u64,
    owner: u32,
}

#[derive(Row, Serialize, Deserialize)]
#[table(name = "t", key = ComputedKey(id))]
#[index(ByLength(length: u32 = self.title.len()))]
struct Computed {
    id: u64,
    title: String,
}

#[derive(Row, Serialize, Deserialize)]
#[table(name = "t", key = NullsKey(id))]
#[index(ByDue(due))]
struct Nulls {
    id: u64,
    due: Option<i64>,
}

#[derive(Row, Serialize, Deserialize)]
#[table(name = "t", key = OrderKey(id))]
#[index(Down(#[key(descending)] id))]
struct Order {
    id: u64,
}

fn main() {}
