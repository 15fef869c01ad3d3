//! One suite for every store. What a range should hold comes from plain comparisons, never from the range.

use crate::{
    ranges::{AWKWARD_KEYS, awkward_ranges},
    tables::{Cases, Questions, classic, compact, compact_extremes, raw_questions},
};
use schottky::{
    __private::Selected,
    KeyRange, OrderedKey, Query,
    query::{self, Direction, Selection},
};

pub trait Store {
    /// The store's longest key, or a long one if it has no limit to speak of.
    const MAX_KEY_LEN: usize = 70_000;
    const TAKES_THE_EMPTY_KEY: bool = true;

    fn open() -> Self;
    fn insert(&mut self, keys: &[Vec<u8>]);
    fn scan(&self, range: &KeyRange, direction: Direction, limit: usize) -> Vec<Vec<u8>>;
    fn delete(&mut self, range: &KeyRange);
    /// Gives `read` the table in each of the forms that the store has, which must all agree.
    fn query<K: 'static>(&self, read: &Read<K>) -> Found;
}

/// The keys of a scan, with `None` for an error.
pub type Found = Vec<Option<Vec<u8>>>;

/// A scan of a query, which takes its rows from the two `ends` in turn.
pub struct Read<K> {
    pub query: Selected<K>,
    pub ends: [Direction; 2],
    pub limit: usize,
}

impl<K> Read<K> {
    pub fn from<S: query::Store<K>>(&self, store: S) -> Found {
        let mut scan = self.query.scan(store);
        let rows = self.ends.iter().cycle().map_while(|end| end.next_of(&mut scan)).take(self.limit);
        rows.map(|row| row.ok().map(|row| S::with_key(&row, <[u8]>::to_vec))).collect()
    }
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
        for (direction, expected) in [(Direction::Forward, &inside), (Direction::Backward, &reversed)] {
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
        assert!(store.scan(&range, Direction::Backward, 1).is_empty());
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

/// Scans each query both ways, whole and in pages, and from both ends at once.
fn check_queries<S: Store, K: 'static>(Questions { keys, queries }: Questions<K>) {
    use Direction::{Backward, Forward};
    let storable = |keys: Vec<Vec<u8>>| keys.into_iter().filter(|key| S::TAKES_THE_EMPTY_KEY || !key.is_empty());
    let mut store = S::open();
    store.insert(&Vec::from_iter(storable(keys)));
    for (case, (query, expected)) in queries.into_iter().enumerate() {
        let expected = Vec::from_iter(storable(expected).map(Some));
        for ends in [[Forward, Forward], [Backward, Backward], [Forward, Backward]] {
            let mut rest = expected.iter().cloned();
            let expected: Found = ends.iter().cycle().map_while(|end| end.next_of(&mut rest)).collect();
            let mut read = Read { query: query.clone(), ends, limit: usize::MAX };
            assert!(store.query(&read) == expected, "case {case}: {ends:?}");
            if ends[0] == ends[1] {
                read.limit = expected.len() / 9 + 1;
                for page in expected.chunks(read.limit) {
                    assert!(store.query(&read) == page, "case {case}: {ends:?} pages");
                    let last = page.last().unwrap().as_ref().unwrap();
                    read.query = if ends[0] == Forward { query.after(last) } else { query.before(last) };
                }
                assert!(store.query(&read).is_empty(), "case {case}: {ends:?} past the last page");
            }
        }
    }
}

pub fn queries_in_format_1<S: Store>() {
    check_queries::<S, _>(classic::questions());
    check_queries::<S, _>(classic::sibling_questions());
}

pub fn queries_in_the_compact_format<S: Store>() {
    check_queries::<S, _>(compact::questions());
    check_queries::<S, _>(compact::sibling_questions());
    check_queries::<S, _>(raw_questions());
}

pub fn a_damaged_key_is_one_error_and_the_scan_goes_on<S: Store>() {
    let [first, cut, last] = ["A", "B", "C"].map(|origin| compact::Flight::from((origin, Some(1), 7)).to_vec());
    let mut store = S::open();
    store.insert(&[first.clone(), cut[..cut.len() - 1].into(), last.clone()]);
    let query = Query::<compact::Flight>::columns().number.within(..).__selected();
    let read = |end| store.query(&Read { query: query.clone(), ends: [end; 2], limit: usize::MAX });
    let expected = [Some(first), None, Some(last)];
    assert_eq!(read(Direction::Forward), expected);
    assert!(read(Direction::Backward).iter().rev().eq(&expected));
}

macro_rules! suite {
    ($($name:ident: $store:ty),*) => {$(
        mod $name {
            use super::*;
            suite!($store => two_tables_in_one_keyspace, empty_reversed_and_unbounded_ranges, a_store_with_no_keys,
                bounds_longer_than_any_key, keys_that_only_the_compact_format_has, queries_in_format_1,
                queries_in_the_compact_format, a_damaged_key_is_one_error_and_the_scan_goes_on);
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
