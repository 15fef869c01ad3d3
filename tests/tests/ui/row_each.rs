//! Each struct has one mistake with `#[each]`, or lacks it.

use schottky_table::Row;
use serde::{Deserialize, Serialize};

#[derive(Row, Serialize, Deserialize)]
#[table(name = "t", key = TwoKey(id))]
#[index(Both(#[each] tags, #[each] labels))]
struct Two {
    id: u64,
    tags: Vec<u8>,
    labels: Vec<String>,
}

#[derive(Row, Serialize, Deserialize)]
#[table(name = "t", key = NullableKey(id))]
#[index(ByEmail(email), unique)]
struct Nullable {
    id: u64,
    email: Option<String>,
}

type Maybe = Option<String>;

#[derive(Row, Serialize, Deserialize)]
#[table(name = "t", key = AliasedKey(id))]
#[index(ByName(#[key(nulls_last)] name), unique)]
struct Aliased {
    id: u64,
    name: Maybe,
}

#[derive(Row, Serialize, Deserialize)]
#[table(name = "t", key = Ids(#[each] ids))]
struct Primary {
    id: u64,
    ids: Vec<u64>,
}

#[derive(Row, Serialize, Deserialize)]
#[table(name = "t", key = ScalarKey(id))]
#[index(ByOwner(#[each] owner))]
struct Scalar {
    id: u64,
    owner: u32,
}

fn main() {}
