//! Each struct has one serde attribute that a row cannot have.

use schottky_table::Row;
use serde::{Deserialize, Serialize};

#[derive(Row, Serialize, Deserialize)]
#[table(name = "t", key = SkippedKey(id))]
#[index(ByOwner(owner))]
struct Skipped {
    id: u64,
    #[serde(skip)]
    owner: u32,
}

#[derive(Row, Serialize, Deserialize)]
#[table(name = "t", key = FilteredKey(id))]
#[index(Open(id), filter = !self.is_shut)]
struct Filtered {
    id: u64,
    #[serde(skip_deserializing)]
    is_shut: bool,
}

#[derive(Row, Serialize, Deserialize)]
#[table(name = "t", key = FlatKey(id))]
struct Flat {
    id: u64,
    #[serde(flatten)]
    rest: std::collections::BTreeMap<String, u8>,
}

#[derive(Row, Serialize, Deserialize)]
#[table(name = "t", key = OneWayKey(id))]
struct OneWay {
    id: u64,
    #[serde(rename(serialize = "a"))]
    note: Option<String>,
}

fn main() {}
