//! `#[each]` needs a collection.

use schottky_table::Row;
use serde::{Deserialize, Serialize};

#[derive(Row, Serialize, Deserialize)]
#[table(name = "t", key = ScalarKey(id))]
#[index(ByOwner(#[each] owner))]
struct Scalar {
    id: u64,
    owner: u32,
}

fn main() {}
