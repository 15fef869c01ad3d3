//! The tests of the schema record and of the command.

mod agreement;
mod check;
mod coder;
mod columns;
mod command;
mod compact;
mod explain;
mod file;
mod guard;
mod keyspace;
mod limits;
#[cfg(unix)]
mod manual;
#[cfg(target_os = "linux")]
mod memory;
mod modifiers;
mod properties;
mod queries;
mod recursion;
mod sql;
mod strategies;
mod typed;

use schottky::OrderedKey;
use schottky_schema::{Coder, Error, Schema, Value};

/// What a column list starts with, in each key format.
const FORMATS: [&str; 2] = ["", "compact, "];

#[track_caller]
fn schema(columns: &str) -> Schema {
    columns.parse().unwrap()
}

#[track_caller]
fn coder(columns: &str) -> Coder {
    Coder::new(&schema(columns)).unwrap()
}

/// The coder of `K`'s schema, once that has been through both its texts.
#[track_caller]
fn coder_of<K: OrderedKey>() -> Coder {
    let schema = Schema::of::<K>();
    assert_eq!(schema.to_string().parse::<Schema>().unwrap(), schema);
    Coder::new(&Schema::from_json(&schema.to_json()).unwrap()).unwrap()
}

/// The key of a row, which must be the same from its text as from its value.
#[track_caller]
fn encode(coder: &Coder, row: &str) -> Result<Vec<u8>, Error> {
    let mut key = Vec::new();
    let direct = coder.encode_json(row, &mut key).map(|()| key);
    assert_eq!(Value::from_json(row).and_then(|row| coder.encode(&row)).as_ref().ok(), direct.as_ref().ok(), "{row}");
    direct
}

/// The row of a key, which must be the same as text as it is as a value.
#[track_caller]
fn decode(coder: &Coder, key: &[u8]) -> Result<String, Error> {
    let mut row = String::new();
    let direct = coder.decode_json(key, &mut row).map(|()| row);
    assert_eq!(coder.decode(key).map(|row| row.to_string()), direct);
    direct
}
