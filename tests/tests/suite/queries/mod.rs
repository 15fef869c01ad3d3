//! Queries.

mod calls;
mod costs;
mod model;
mod random;
mod remote;
mod safety;

use schottky::{
    Error, KeyRange,
    query::{Direction, ScanError, Store},
};
use std::{
    cell::{Cell, RefCell},
    collections::{BTreeSet, btree_set},
};

/// A store that counts what it is asked, and fails at the read numbered `fails_at`.
#[derive(Default)]
struct Counting<const STEPS: usize> {
    keys: BTreeSet<Vec<u8>>,
    opens: Cell<usize>,
    ranges: RefCell<Vec<KeyRange>>,
    reads: Cell<usize>,
    fails_at: Option<usize>,
}

impl<const STEPS: usize> Counting<STEPS> {
    fn new(keys: impl IntoIterator<Item = Vec<u8>>) -> Self {
        Self { keys: keys.into_iter().collect(), ..Self::default() }
    }

    /// The opens and the reads since the last call.
    fn work(&self) -> (usize, usize) {
        (self.opens.take(), self.reads.take())
    }

    fn count(&self, counter: &Cell<usize>) -> Result<(), ScanError<&'static str>> {
        counter.set(counter.get() + 1);
        if self.fails_at == Some(self.opens.get() + self.reads.get()) { Err(ScanError::Store("disk")) } else { Ok(()) }
    }
}

impl<'s, K, const STEPS: usize> Store<K> for &'s Counting<STEPS> {
    type Row = &'s Vec<u8>;
    type Cursor = (btree_set::Range<'s, Vec<u8>>, Direction);
    type Error = ScanError<&'static str>;
    const STEPS_PER_SEEK: usize = STEPS;

    fn open(&self, range: &KeyRange, direction: Direction) -> Result<Self::Cursor, Self::Error> {
        assert!(!range.is_empty());
        self.ranges.borrow_mut().push(range.clone());
        self.count(&self.opens).map(|()| (self.keys.range::<[u8], _>(range.bounds()), direction))
    }

    fn next(&self, (rows, opened): &mut Self::Cursor, direction: Direction) -> Option<Result<Self::Row, Self::Error>> {
        assert_eq!(*opened, direction);
        self.count(&self.reads).map(|()| direction.next_of(rows)).transpose()
    }

    fn with_key<R>(row: &Self::Row, read: impl FnOnce(&[u8]) -> R) -> R {
        read(row)
    }
}

fn damage_of<T>(item: Result<T, ScanError<&'static str>>) -> Result<T, Error> {
    item.map_err(|error| if let ScanError::Key(error) = error { error } else { panic!("{error}") })
}
