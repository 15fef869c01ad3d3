//! The suites of queries and of tables on RocksDB, with a prefix extractor and without.

use crate::{
    suite::{Found, Read, Store, suite},
    tables::{classic, compact},
    users::{ByTeam, User, UserKey},
};
use rocksdb::{
    BlockBasedOptions, DB, OptimisticTransactionDB, Options, SliceTransform, TransactionDB, TransactionDBOptions,
    WriteBatch, WriteOptions,
};
use schottky::{KeyRange, OrderedKey, Query, query::Direction, stores::rocksdb_range};
use schottky_table::{
    Tables,
    stores::rocksdb::{Database, Transaction},
    suite::{Suite, finish},
};
use std::marker::PhantomData;
use tempfile::TempDir;

/// Bloom filters on the first field of `K`. RocksDB also asks about bounds, which may not hold a whole field.
fn with_filters<K: OrderedKey>() -> Options {
    let (mut table, mut options) = (BlockBasedOptions::default(), Options::default());
    table.set_bloom_filter(10.0, false);
    options.set_block_based_table_factory(&table);
    options.set_prefix_extractor(SliceTransform::create(
        "first field",
        |key| &key[..K::prefix_len(key, 1).unwrap_or(key.len())],
        Some(|key| K::prefix_len(key, 1).is_ok()),
    ));
    options
}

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
        let mut options = if FILTERED { with_filters::<K>() } else { Options::default() };
        options.create_if_missing(true);
        options.set_disable_auto_compactions(true);
        let directory = TempDir::new().unwrap();
        Self {
            db: DB::open_cf_with_opts(&options, &directory, [("default", options.clone())]).unwrap(),
            _directory: directory,
            key: PhantomData,
        }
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
        let (mode, options) = rocksdb_range(range, direction);
        self.db.iterator_opt(mode, options).take(limit).map(|entry| entry.unwrap().0.into()).collect()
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
        let (snapshot, family) = (self.db.snapshot(), self.db.cf_handle("default").unwrap());
        let found = read.from(&snapshot);
        assert!(found == read.from((family, &snapshot)));
        found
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
        let read = |end| {
            store.query(&Read {
                query: schottky::query::Selection::__selected(&query),
                ends: [end; 2],
                limit: usize::MAX,
            })
        };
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

fn passes_the_suite_of_tables(database: &(impl Database + Sync)) {
    let suite = Suite::blocking(|work| {
        let mut transaction = Transaction::begin_with(database, &WriteOptions::new());
        work.run(&mut transaction)?;
        transaction.commit()
    });
    finish(suite.overlapping_transactions());
    finish(suite.race(|| {}));
    finish(suite.one_writer());
}

#[test]
fn tables_with_optimistic_transactions() {
    let directory = TempDir::new().unwrap();
    let database: OptimisticTransactionDB = OptimisticTransactionDB::open_default(&directory).unwrap();
    passes_the_suite_of_tables(&database);

    let mut transaction = Transaction::begin(&database);
    Tables::new(&mut transaction).migrate::<User>().unwrap();
    Tables::new(&mut transaction).insert(&User { id: 1, team: 7 }).unwrap();
    transaction.commit().unwrap();
    assert_eq!(Tables::new(&database.snapshot()).page(&Query::<ByTeam>::all(), None, 9).unwrap().rows[0].team, 7);
}

#[test]
fn tables_with_locks() {
    let (directory, mut options, mut locks) =
        (TempDir::new().unwrap(), Options::default(), TransactionDBOptions::new());
    options.create_if_missing(true);
    locks.set_txn_lock_timeout(100);
    let database: TransactionDB = TransactionDB::open(&options, &locks, &directory).unwrap();
    passes_the_suite_of_tables(&database);

    // The row is written, and its entry then waits in vain for a lock.
    let mut setup = Transaction::begin(&database);
    Tables::new(&mut setup).migrate::<User>().unwrap();
    let prefix = Tables::new(&setup).key_schemas().unwrap()[2].key_type().prefix().to_vec();
    setup.commit().unwrap();
    let (holder, mut writer) = (database.transaction(), Transaction::begin(&database));
    holder.put([prefix, ByTeam { team: 7, id: 1 }.to_vec()].concat(), []).unwrap();
    assert!(Tables::new(&mut writer).insert(&User { id: 1, team: 7 }).is_err() && writer.commit().is_err());
    assert!(Tables::new(&database.snapshot()).get(&UserKey { id: 1 }).unwrap().is_none());
}
