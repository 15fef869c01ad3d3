//! Recursive decoders. Whatever they accept must encode back, be skipped whole, and sort as its derived `Ord`.
#![no_main]

use schottky::{Decoder, Order::AscNullsLast, OrderedKey, types::Decimal};
use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
};

#[derive(OrderedKey, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[key(compact, recursive)]
enum Value {
    Null,
    Int(i64),
    Number(Decimal),
    List(Vec<Value>),
    Map(BTreeMap<String, Value>),
    Link(Box<RecordId>),
    Pair(Box<(Value, Reverse<Value>)>),
    Tags(BTreeSet<Vec<u8>>),
}

#[derive(OrderedKey, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[key(compact, recursive, prefix = b"r")]
struct RecordId {
    table: String,
    #[key(nulls_first)]
    id: Option<Value>,
}

/// The value at the front of `bytes`, and its key.
fn front(bytes: &[u8]) -> Option<(Value, &[u8])> {
    let (mut reading, mut skipping) = (Decoder::compact(bytes), Decoder::compact(bytes));
    let skipped = skipping.skip::<Value>(AscNullsLast);
    let value: Value = reading.read(AscNullsLast).ok()?;
    let key = &bytes[..reading.position()];
    assert_eq!((skipped, skipping.position()), (Ok(()), key.len()));
    assert_eq!((&schottky::try_to_vec(&value).unwrap()[..], Value::decode(key).as_ref()), (key, Ok(&value)));
    Some((value, key))
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    _ = Value::decode(input).map_err(|error| error.to_string());
    if let Some((first, key)) = front(input)
        && let Some((second, other)) = front(&input[key.len()..])
    {
        assert_eq!(first.cmp(&second), key.cmp(other));
    }
});
