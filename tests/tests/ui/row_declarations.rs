//! Each struct has one mistake in what it declares.

use schottky_table::Row;
use serde::{Deserialize, Serialize};

#[derive(Row, Serialize, Deserialize)]
struct NoTable {
    id: u64,
}

#[derive(Row, Serialize, Deserialize)]
#[table(name = "t", key = UnknownOptionKey(id))]
#[table(names = "u")]
struct UnknownOption {
    id: u64,
}

#[derive(Row, Serialize, Deserialize)]
#[table(name = "t", key = UnknownFieldKey(id))]
#[index(ByOwner(owner))]
struct UnknownField {
    id: u64,
}

#[derive(Row, Serialize, Deserialize)]
#[table(name = "t", key = SameNameKey(id))]
#[index(SameNameKey(id))]
struct SameName {
    id: u64,
}

#[derive(Row, Serialize, Deserialize)]
#[table(name = "t", key = NoFieldsKey(id))]
#[index(Empty())]
struct NoFields {
    id: u64,
}

#[derive(Row, Serialize, Deserialize)]
#[table(name = "t", key = TwiceKey(id))]
#[index(Repeated(id, id))]
struct Twice {
    id: u64,
}

#[derive(Row, Serialize, Deserialize)]
#[table(name = "t", key = SqlKey(id))]
#[index(Down(id desc))]
struct Sql {
    id: u64,
}

#[derive(Row, Serialize, Deserialize)]
#[table(name = "t", key = MisspeltKey(id))]
#[index(Single(id), uniq)]
struct Misspelt {
    id: u64,
}

#[derive(Row, Serialize, Deserialize)]
#[table(name = "t", key = OnFieldKey(id))]
struct OnField {
    id: u64,
    #[index]
    owner: u32,
}

#[derive(Row, Serialize, Deserialize)]
#[table(name = "t", key = StillThereKey(id))]
#[table(removed(note))]
struct StillThere {
    id: u64,
    note: String,
}

#[derive(Row, Serialize, Deserialize)]
#[table(name = "t", key = GenericKey(id))]
struct Generic<T> {
    id: T,
}

#[derive(Row, Serialize, Deserialize)]
#[table(name = "t", key = TupleKey(id))]
struct Tuple(u64);

fn main() {}
