//! One suite for every store. What a range should hold comes from plain comparisons, never from the range.

use crate::{
    ranges::{AWKWARD_KEYS, awkward_ranges},
    tables::{Cases, classic, compact, compact_extremes},
};
use schottky::KeyRange;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Direction {
    Forward,
    Reverse,
}

pub trait Store {
    /// The store's longest key, or a long one if it has no limit to speak of.
    const MAX_KEY_LEN: usize = 70_000;
    const TAKES_THE_EMPTY_KEY: bool = true;

    fn open() -> Self;
    fn insert(&mut self, keys: &[Vec<u8>]);
    fn scan(&self, range: &KeyRange, direction: Direction, limit: usize) -> Vec<Vec<u8>>;
    fn delete(&mut self, range: &KeyRange);
}

fn paged(store: &impl Store, range: &KeyRange, direction: Direction, size: usize) -> Vec<Vec<u8>> {
    let (mut keys, mut rest) = (Vec::new(), range.clone());
    loop {
        let page = store.scan(&rest, direction, size);
        let Some(last) = page.last() else { return keys };
        assert!(!keys.contains(last), "{rest:?} repeats a key");
        rest = if direction == Direction::Forward { rest.after(last) } else { rest.before(last) };
        keys.extend(page);
    }
}

/// Scans each range both ways, whole and in pages, and then deletes it. `keys` is sorted.
fn check<S: Store>(keys: &[Vec<u8>], page: usize, cases: impl IntoIterator<Item = (KeyRange, Vec<Vec<u8>>)>) {
    let mut store = S::open();
    store.insert(keys);
    for (case, (range, inside)) in cases.into_iter().enumerate() {
        let reversed = inside.iter().rev().cloned().collect();
        for (direction, expected) in [(Direction::Forward, &inside), (Direction::Reverse, &reversed)] {
            assert!(store.scan(&range, direction, usize::MAX) == *expected, "case {case}: {direction:?} scan");
            assert!(paged(&store, &range, direction, page) == *expected, "case {case}: {direction:?} pages");
        }
        store.delete(&range);
        let left = store.scan(&KeyRange::new(&[], None), Direction::Forward, usize::MAX);
        assert!(left.iter().eq(keys.iter().filter(|key| inside.binary_search(key).is_err())), "case {case}: delete");
        store.insert(&inside);
    }
}

pub fn two_tables_in_one_keyspace<S: Store>() {
    for Cases { keys, ranges } in
        [classic::two_tables(), compact::two_tables(), classic::siblings(), compact::siblings()]
    {
        check::<S>(&keys, 7, ranges);
    }
}

pub fn keys_that_only_the_compact_format_has<S: Store>() {
    for cases in compact_extremes() {
        let Cases { keys, ranges } = if S::TAKES_THE_EMPTY_KEY { cases } else { cases.without_the_empty_key() };
        check::<S>(&keys, 1, ranges);
    }
}

pub fn empty_reversed_and_unbounded_ranges<S: Store>() {
    check::<S>(&AWKWARD_KEYS.map(Vec::from), 1, awkward_ranges());
}

pub fn a_store_with_no_keys<S: Store>() {
    let mut store = S::open();
    for (range, _) in awkward_ranges() {
        store.delete(&range);
        assert!(store.scan(&range, Direction::Forward, 1).is_empty());
        assert!(store.scan(&range, Direction::Reverse, 1).is_empty());
    }
}

pub fn bounds_longer_than_any_key<S: Store>() {
    let keys = [1, 2, 0xff].map(|byte| vec![byte; S::MAX_KEY_LEN]);
    let [low, middle, high] = [1, 2, 0xff].map(|byte| vec![byte; S::MAX_KEY_LEN + 9]);
    let cases = [
        (KeyRange::new(&[], None), &keys[..]),
        (KeyRange::new(&low, Some(&middle)), &keys[1..2]),
        (KeyRange::new(&[], Some(&low)), &keys[..1]),
        (KeyRange::new(&middle, Some(&high)), &keys[2..]),
        (KeyRange::new(&high, None), &[]),
        (KeyRange::with_prefix(&middle), &[]),
    ];
    check::<S>(&keys, 1, cases.map(|(range, inside)| (range, inside.to_vec())));
}

macro_rules! suite {
    ($($name:ident: $store:ty),*) => {$(
        mod $name {
            use super::*;
            suite!($store => two_tables_in_one_keyspace, empty_reversed_and_unbounded_ranges, a_store_with_no_keys,
                bounds_longer_than_any_key, keys_that_only_the_compact_format_has);
        }
    )*};
    ($store:ty => $($test:ident),*) => {$(
        #[test]
        fn $test() {
            $crate::suite::$test::<$store>();
        }
    )*};
}

pub(crate) use suite;
