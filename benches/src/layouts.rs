//! The sizes of single keys from real systems.
use crate::documents;
use schottky::{OrderedKey, types::Range};
use std::ops::Bound;

/// Defines `$first` in format 1, which storekey encodes too, and `$compact`.
macro_rules! toydb {
    ($first:ident, $compact:ident, $variants:tt) => {
        #[derive(OrderedKey, storekey::Encode)]
        enum $first $variants

        #[derive(OrderedKey)]
        #[key(compact)]
        enum $compact $variants
    };
}
toydb!(Mvcc, CompactMvcc, { NextVersion, TxnActive(u64), Version(Vec<u8>, u64) });

#[derive(OrderedKey)]
struct Span(Range<i32>);

#[derive(OrderedKey)]
#[key(compact)]
struct CompactSpan(Range<i32>);

/// storekey has no range, so this is the least that a user would write: each bound's kind and value.
#[derive(storekey::Encode)]
struct StorekeySpan(u8, i32, u8, i32);

fn storekey_len(key: &impl storekey::Encode) -> usize {
    storekey::encode_vec(key).unwrap().len()
}

pub fn print() {
    println!("| Bytes | format 1 | compact | storekey |\n|---|--:|--:|--:|");
    let london = documents::london();
    let (compact, theirs) = (london.to_vec().len(), storekey_len(&london));
    println!("| SurrealDB's `person:{{at: [1, 2], city: 'London'}}` | | {compact} | {theirs} |");

    let (first, compact) = (Mvcc::TxnActive(7).to_vec().len(), CompactMvcc::TxnActive(7).to_vec().len());
    println!("| toydb's `TxnActive(7)` | {first} | {compact} | {} |", storekey_len(&Mvcc::TxnActive(7)));

    let range = || Range::new(Bound::Included(1), Bound::Excluded(2)).unwrap();
    let (first, compact) = (Span(range()).to_vec().len(), CompactSpan(range()).to_vec().len());
    println!("| the range `[1,2)` | {first} | {compact} | {} |", storekey_len(&StorekeySpan(0, 1, 1, 2)));
}
