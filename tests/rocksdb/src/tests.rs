//! The store suite on RocksDB, with a prefix extractor and without.

#[path = "../../tests/stores/ranges.rs"]
mod ranges;
mod recipe;
#[path = "../../tests/stores/suite.rs"]
mod suite;
#[path = "../../tests/stores/tables.rs"]
mod tables;

use rocksdb::{DB, Options, WriteBatch};
use schottky::{KeyRange, OrderedKey, Query, query::Direction};
use std::marker::PhantomData;
use suite::{Found, Read, Store, suite};
use tables::{classic, compact};
use tempfile::TempDir;

suite!(
    plain: Rocks<classic::Flight, false>,
    filtered_classic: Rocks<classic::Flight, true>,
    filtered_compact: Rocks<compact::Flight, true>
);

struct Rocks<K, const FILTERED: bool> {
    db: DB,
    _directory: TempDir,
    key: PhantomData<K>,
}

impl<K: OrderedKey, const FILTERED: bool> Store for Rocks<K, FILTERED> {
    fn open() -> Self {
        let mut options = if FILTERED { recipe::with_filters::<K>("first.1") } else { Options::default() };
        options.create_if_missing(true);
        options.set_disable_auto_compactions(true);
        let directory = TempDir::new().unwrap();
        Self { db: DB::open(&options, &directory).unwrap(), _directory: directory, key: PhantomData }
    }

    /// The first keys go to several files, so that each file's filter lacks some prefixes.
    fn insert(&mut self, keys: &[Vec<u8>]) {
        let is_new = self.db.latest_sequence_number() == 0;
        for chunk in keys.chunks(keys.len() / 5 + 1) {
            chunk.iter().for_each(|key| self.db.put(key, []).unwrap());
            if is_new {
                self.db.flush().unwrap();
            }
        }
    }

    fn scan(&self, range: &KeyRange, direction: Direction, limit: usize) -> Vec<Vec<u8>> {
        let view = recipe::View::<K>::new(&self.db);
        view.rows(range, direction).take(limit).map(|entry| entry.unwrap().0.into()).collect()
    }

    fn delete(&mut self, range: &KeyRange) {
        let mut batch = WriteBatch::default();
        match range.end() {
            Some(end) => batch.delete_range(range.start(), end),
            None => self.scan(range, Direction::Forward, usize::MAX).iter().for_each(|key| batch.delete(key)),
        }
        self.db.write(batch).unwrap();
    }

    fn query<Q>(&self, read: &Read<Q>) -> Found {
        read.from(&recipe::View::<K>::new(&self.db))
    }
}

#[derive(OrderedKey)]
#[key(compact)]
struct File {
    tenant: u32,
    #[key(desc)]
    id: u8,
}

fn each_tenant_has_its_own_rows<S: Store>() {
    let rows_of = |tenant| [255, 1, 0].map(|id| File { tenant, id }.to_vec());
    let tenants = [0, 1, 2, 239, 240, 256, u32::MAX];
    let mut store = S::open();
    store.insert(&tenants.map(rows_of).concat());
    for tenant in tenants {
        let range = File::prefix().tenant(tenant).range();
        assert_eq!(store.scan(&range, Direction::Forward, usize::MAX), rows_of(tenant));
        assert!(store.scan(&range, Direction::Backward, usize::MAX).iter().rev().eq(&rows_of(tenant)));

        let f = Query::<File>::columns();
        let query = f.tenant.is(tenant).and(!f.id.is(1));
        let read = |end| store.query(&Read { query: schottky::query::Selection::__selected(&query), ends: [end; 2], limit: usize::MAX });
        let [first, _, last] = rows_of(tenant).map(Some);
        assert_eq!(read(Direction::Forward), [first.clone(), last.clone()]);
        assert_eq!(read(Direction::Backward), [last, first]);
    }
    for direction in [Direction::Forward, Direction::Backward] {
        assert!(store.scan(&File::prefix().tenant(3).range(), direction, usize::MAX).is_empty());
        assert_eq!(store.scan(&File::prefix().tenant_in(3..300).range(), direction, usize::MAX).len(), 9);
    }
}

#[test]
fn a_scan_of_one_tenant_never_gives_a_row_of_another() {
    each_tenant_has_its_own_rows::<Rocks<File, false>>();
    each_tenant_has_its_own_rows::<Rocks<File, true>>();
}
