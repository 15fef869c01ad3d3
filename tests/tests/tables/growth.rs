//! At ten times the rows, the calls that go through them all read ten times as much, in the same memory.

use crate::{
    Map,
    issues::{ByLabel, Issue, filled, ids, issue},
};
use schottky::{KeyRange, Query, query::Direction};
use schottky_table::{
    Error, Tables,
    stores::{Pairs, ReadStore, WriteStore},
};
use std::cell::Cell;

/// A map that counts its reads, and whose own allocations are not counted.
struct Counting(Map, Cell<usize>);

impl ReadStore for Counting {
    type Bytes<'s> = &'s Vec<u8>;

    fn max_key_len(&self) -> usize {
        usize::MAX
    }

    fn get(&self, key: &[u8]) -> Result<Option<&Vec<u8>>, Error> {
        self.1.update(|reads| reads + 1);
        Ok(self.0.get(key))
    }

    fn range(&self, range: &KeyRange, direction: Direction) -> Result<Pairs<'_, &Vec<u8>>, Error> {
        Ok(Box::new(ReadStore::range(&self.0, range, direction)?.inspect(|_| self.1.update(|reads| reads + 1))))
    }
}

impl WriteStore for Counting {
    fn write(&mut self, key: &[u8], value: Option<&[u8]>) -> Result<(), Error> {
        allocation_counter::opt_out(|| self.0.write(key, value).unwrap());
        Ok(())
    }
}

#[test]
fn a_row_with_many_matching_entries_is_not_read_for_each() {
    let mut store = Counting(filled(0), Cell::new(0));
    let labels: Vec<_> = (0..1000).map(|label| label.to_string()).collect();
    (0..3).for_each(|id| Tables::new(&mut store).insert(&Issue { labels: labels.clone(), ..issue(id) }).unwrap());
    store.1.take();
    let (tables, some) = (Tables::new(&store), Query::<ByLabel>::columns().labels.within("1"..));
    assert_eq!(ids(tables.find(&some).unwrap().map(Result::unwrap)), [0, 1, 2]);
    assert_eq!(ids(tables.find(&some).unwrap().rev().map(Result::unwrap)), [2, 1, 0]);
    let reads = store.1.take();
    assert!(reads < 2 * 3000 + 100, "{reads} reads");
}

#[test]
fn migrate_verify_and_delete_where_grow_with_the_rows() {
    let calls: [fn(&mut Tables<&mut Counting>); 3] = [
        |tables| assert!(tables.rebuild::<Issue>().unwrap().is_done()),
        |tables| assert!(tables.verify::<Issue>().unwrap().is_sound()),
        |tables| assert!(tables.delete_where(&Query::<ByLabel>::all()).unwrap() >= 400),
    ];
    let [small, large] = [600, 6000].map(|rows| {
        let mut store = Counting(filled(rows), Cell::new(0));
        calls.map(|call| (allocation_counter::measure(|| call(&mut Tables::new(&mut store))).bytes_max, store.1.take()))
    });
    for ((small_memory, small_reads), (large_memory, large_reads)) in small.into_iter().zip(large) {
        assert!(large_reads <= 12 * small_reads, "{small_reads} reads, and then {large_reads}");
        assert!(large_memory <= small_memory * 5 / 4, "{small_memory} bytes, and then {large_memory}");
    }
}
