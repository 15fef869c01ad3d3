//! Keys that contain themselves, shaped like SurrealDB's record keys, beside storekey, which SurrealDB uses.
use crate::{
    decode,
    harness::Round,
    ours::COMPACT,
    workloads::{Rng, Same, Touch},
};
use schottky::OrderedKey;
use std::collections::BTreeMap;

#[derive(OrderedKey, storekey::Encode, storekey::BorrowDecode, PartialEq)]
#[key(compact, recursive)]
pub enum Value {
    Null,
    Bool(bool),
    Int(i64),
    Text(String),
    List(Vec<Value>),
    Map(BTreeMap<String, Value>),
}

/// A namespace, a database, a table, and an id.
#[derive(OrderedKey, storekey::Encode, storekey::BorrowDecode, PartialEq)]
#[key(compact)]
pub struct Record(pub u32, pub u32, pub String, pub Value);

fn value(r: &mut Rng, depth: usize) -> Value {
    match r.between(0, if depth == 0 { 7 } else { 9 }) {
        0 => Value::Null,
        1 => Value::Bool(r.u64() & 1 == 1),
        2..=4 => Value::Int((r.u64() >> r.between(24, 60)) as i64),
        5..=7 => Value::Text(r.text(4, 16)),
        _ => collection(r, depth - 1),
    }
}

fn collection(r: &mut Rng, depth: usize) -> Value {
    match r.between(0, 1) {
        0 => Value::List((0..r.between(1, 4)).map(|_| value(r, depth)).collect()),
        _ => Value::Map((0..r.between(1, 3)).map(|_| (r.text(2, 8), value(r, depth))).collect()),
    }
}

/// The id is an array or an object, of up to three levels.
pub fn record(r: &mut Rng) -> Record {
    Record(r.between(0, 9) as u32, r.between(0, 99) as u32, r.text(4, 12), collection(r, 2))
}

/// The id is `DEPTH` arrays inside one another, each with a number beside the next.
pub fn deep<const DEPTH: usize>(r: &mut Rng) -> Record {
    let id = (0..DEPTH).fold(Value::Null, |inner, _| Value::List(vec![Value::Int(r.between(0, 9_999) as i64), inner]));
    Record(1, 1, r.text(4, 12), id)
}

impl Same<Record> for Record {
    fn same(&self, key: &Record) -> bool {
        self == key
    }
}

impl Touch for Value {
    fn touch(&self) -> u8 {
        match self {
            Self::Text(text) => text.touch(),
            Self::List(values) => values.iter().fold(0, |all, value| all ^ value.touch()),
            Self::Map(map) => map.iter().fold(0, |all, (name, value)| all ^ name.touch() ^ value.touch()),
            _ => 0,
        }
    }
}

impl Touch for Record {
    fn touch(&self) -> u8 {
        self.2.touch() ^ self.3.touch()
    }
}

pub fn ours(r: &mut Round<Record>) {
    let e = r.encode_slice(COMPACT, |k, buf| OrderedKey::encode(k, buf).unwrap().len());
    decode!(r, Owned, COMPACT, &e, |b, _| Record::decode(b).unwrap());
}

pub fn peer(r: &mut Round<Record>) {
    r.encode_vec("storekey/vec", |k, buf| storekey::encode(buf, k).unwrap());
    let e = r.encode_slice("storekey/slice", |k, mut buf| {
        let room = buf.len();
        storekey::encode(&mut buf, k).unwrap();
        room - buf.len()
    });
    decode!(r, Owned, "storekey", &e, |b, _| storekey::decode_borrow::<Record>(b).unwrap());
}
