//! One suite for every store. What a range should hold comes from plain comparisons, never from the range.

use crate::ranges::{AWKWARD_KEYS, awkward_ranges};
use schottky::{KeyRange, OrderedKey};
use std::cmp::Reverse;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Direction {
    Forward,
    Reverse,
}

pub trait Store {
    /// The store's longest key, or a long one if it has no limit to speak of.
    const MAX_KEY_LEN: usize = 70_000;

    fn open() -> Self;
    fn insert(&mut self, keys: &[Vec<u8>]);
    fn scan(&self, range: &KeyRange, direction: Direction, limit: usize) -> Vec<Vec<u8>>;
    fn delete(&mut self, range: &KeyRange);
}

#[derive(OrderedKey)]
#[key(prefix = b"f")]
pub struct Flight {
    origin: &'static str,
    #[key(desc, nulls_last)]
    delay: Option<i32>,
    number: u16,
}

/// Its literal is the very end of the flights' range.
#[derive(OrderedKey)]
#[key(prefix = b"g")]
struct Gate(u8);

/// In the order declared above, and enough to fill several pages of a tree.
fn flights() -> Vec<Flight> {
    let origins = ["", "EWR", "JF", "JFK", "JFK\0", "JFKX", "LGA"];
    let delays = [None, Some(i32::MIN), Some(-1), Some(0), Some(59), Some(60), Some(255), Some(i32::MAX)];
    let mut flights: Vec<_> = (0..560)
        .map(|index| Flight { origin: origins[index % 7], delay: delays[index % 8], number: index as u16 })
        .collect();
    flights.sort_by_key(|flight| (flight.origin, Reverse(flight.delay), flight.number));
    flights
}

fn flights_where(wanted: fn(&Flight) -> bool) -> Vec<Vec<u8>> {
    flights().iter().filter(|flight| wanted(flight)).map(Flight::to_vec).collect()
}

fn gates() -> Vec<Vec<u8>> {
    [0, 1, 255].map(|number| Gate(number).to_vec()).into()
}

#[expect(clippy::reversed_empty_ranges)]
fn queries() -> Vec<(KeyRange, Vec<Vec<u8>>)> {
    let jfk = || Flight::prefix().origin("JFK");
    vec![
        (Flight::prefix().range(), flights_where(|_| true)),
        (jfk().range(), flights_where(|row| row.origin == "JFK")),
        (jfk().delay(None).range(), flights_where(|row| row.origin == "JFK" && row.delay.is_none())),
        (jfk().delay_in(60..).range(), flights_where(|row| row.origin == "JFK" && row.delay >= Some(60))),
        (jfk().delay_in(..).range(), flights_where(|row| row.origin == "JFK" && row.delay.is_some())),
        (Flight::prefix().origin_starts_with("JFK").range(), flights_where(|row| row.origin.starts_with("JFK"))),
        (Flight::prefix().origin_in(.."JF").range(), flights_where(|row| row.origin < "JF")),
        (Flight::prefix().origin("SFO").range(), vec![]),
        (jfk().delay_in(60..60).range(), vec![]),
        (jfk().delay_in(60..0).range(), vec![]),
        (Gate::prefix().range(), gates()),
        (Gate::prefix()._0(255).range(), vec![Gate(255).to_vec()]),
    ]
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
    check::<S>(&[flights_where(|_| true), gates()].concat(), 7, queries());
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
                bounds_longer_than_any_key);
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
