//! The suite on each blocking store.

use crate::{
    Map,
    issues::{ByDue, Issue, IssueKey, issue},
    refused,
};
use fjall::{KeyspaceCreateOptions, OptimisticTxDatabase, SingleWriterTxDatabase};
use heed::{CommitOrAbort, DatabaseFlags, EnvOpenOptions, types::Bytes};
use redb::{ReadableDatabase, TableDefinition, backends::InMemoryBackend};
use schottky::Query;
use schottky_table::{
    Error, ErrorKind, Tables,
    stores::ReadStore,
    suite::{Suite, finish},
};
use std::sync::Mutex;

pub const DATA: TableDefinition<&[u8], &[u8]> = TableDefinition::new("data");

fn seed() -> u64 {
    let proptest::test_runner::RngSeed::Fixed(seed) = schottky_tests::seeded(1).rng_seed else { unreachable!() };
    seed
}

fn with_one_writer(suite: &Suite<'_>) {
    finish(suite.one_writer());
    finish(suite.random_calls(seed(), 300));
}

fn write_one(store: impl schottky_table::stores::WriteStore) {
    let mut tables = Tables::new(store);
    tables.migrate::<Issue>().unwrap();
    tables.insert(&issue(1)).unwrap();
}

fn reads_one(store: impl ReadStore) {
    let tables = Tables::new(store);
    assert_eq!(tables.get(&IssueKey { tenant: 1, id: 1 }).unwrap(), Some(issue(1)));
    assert_eq!(tables.find(&Query::<ByDue>::all()).unwrap().next_back().unwrap().unwrap(), issue(1));
}

#[test]
fn a_map() {
    let map = Mutex::new(Map::new());
    let suite = Suite::blocking(|work| {
        let mut committed = map.lock().unwrap();
        let mut transaction = committed.clone();
        work.run(&mut transaction).map(|()| *committed = transaction)
    });
    with_one_writer(&suite);
    (0..4).for_each(|more| finish(suite.random_calls(seed().wrapping_add(more) ^ 0x55, 500)));
}

#[test]
fn redb() {
    let database = redb::Database::builder().create_with_backend(InMemoryBackend::new()).unwrap();
    with_one_writer(&Suite::blocking(|work| {
        let transaction = database.begin_write().unwrap();
        work.run(transaction.open_table(DATA).unwrap())?;
        transaction.commit().map_err(Error::store)
    }));
    let transaction = database.begin_write().unwrap();
    write_one(transaction.open_table(DATA).unwrap());
    transaction.commit().unwrap();
    reads_one(database.begin_read().unwrap().open_table(DATA).unwrap());
}

fn with_heed(flags: DatabaseFlags, test: impl FnOnce(&heed::Env, heed::Database<'_, Bytes, Bytes>)) {
    let directory = tempfile::tempdir().unwrap();
    #[allow(unsafe_code)]
    // SAFETY: nothing else changes the files in this directory, and no test relies on what a crash would leave.
    let env =
        unsafe { EnvOpenOptions::new().map_size(1 << 28).max_dbs(1).flags(heed::EnvFlags::NO_SYNC).open(&directory) }
            .unwrap();
    let created = env.create_databases_and_commit(env.write_txn().unwrap(), |opener, transaction| {
        opener
            .database_options()
            .types()
            .name("data")
            .flags(flags)
            .create(transaction)
            .map(CommitOrAbort::<_, ()>::Commit)
    });
    test(&env, created.unwrap().unwrap_commit());
}

#[test]
fn heed() {
    with_heed(DatabaseFlags::empty(), |env, database| {
        with_one_writer(&Suite::blocking(|work| {
            let mut transaction = env.write_txn().unwrap();
            work.run((&database, &mut transaction))?;
            transaction.commit().map_err(Error::store)
        }));
        let mut transaction = env.write_txn().unwrap();
        write_one((&database, &mut transaction));
        transaction.commit().unwrap();
        reads_one((&database, &env.read_txn().unwrap()));
    });
}

#[test]
fn a_heed_database_that_keeps_duplicates_or_sorts_otherwise_is_refused() {
    for flags in [DatabaseFlags::DUP_SORT, DatabaseFlags::REVERSE_KEY] {
        with_heed(flags, |env, database| {
            let mut transaction = env.write_txn().unwrap();
            refused(
                Tables::new((&database, &mut transaction)).migrate::<Issue>(),
                ErrorKind::Store,
                &["one value for each key"],
            );
            assert!(database.is_empty(&transaction).unwrap());
        });
    }
}

#[test]
fn fjall_with_one_writer() {
    let directory = tempfile::tempdir().unwrap();
    let database = SingleWriterTxDatabase::builder(&directory).open().unwrap();
    let keyspace = database.keyspace("data", KeyspaceCreateOptions::default).unwrap();
    let suite = Suite::blocking(|work| {
        let mut transaction = database.write_tx();
        work.run((&keyspace, &mut transaction))?;
        transaction.commit().map_err(Error::store)
    });
    finish(suite.random_calls(seed(), 300));
    finish(suite.race(|| {}));
    let mut transaction = database.write_tx();
    write_one((&keyspace, &mut transaction));
    transaction.commit().unwrap();
    reads_one((&keyspace, &database.read_tx()));
}

/// Each test gets a new database, since scans slow down among the tombstones of an earlier one.
fn with_optimistic_fjall(test: impl FnOnce(Suite<'_>)) {
    let directory = tempfile::tempdir().unwrap();
    let database = OptimisticTxDatabase::builder(&directory).open().unwrap();
    let keyspace = database.keyspace("data", KeyspaceCreateOptions::default).unwrap();
    test(Suite::blocking(|work| {
        let mut transaction = database.write_tx().unwrap();
        work.run((&keyspace, &mut transaction))?;
        transaction.commit().map_err(Error::store)?.map_err(|conflict| Error::store_as(ErrorKind::Conflict, conflict))
    }));
}

#[test]
fn fjall_with_several_writers() {
    with_optimistic_fjall(|suite| finish(suite.overlapping_transactions()));
    with_optimistic_fjall(|suite| finish(suite.race(|| {})));
    with_optimistic_fjall(|suite| finish(suite.random_calls(seed(), 300)));
    with_optimistic_fjall(|suite| finish(suite.failures()));
    with_optimistic_fjall(|suite| finish(suite.limits()));
}

#[test]
fn a_step_of_a_build_on_fjall_does_not_conflict_with_a_write_ahead_of_it() {
    let directory = tempfile::tempdir().unwrap();
    let database = OptimisticTxDatabase::builder(&directory).open().unwrap();
    let keyspace = database.keyspace("data", KeyspaceCreateOptions::default).unwrap();
    let mut transaction = database.write_tx().unwrap();
    write_one((&keyspace, &mut transaction));
    let mut tables = Tables::new((&keyspace, &mut transaction));
    (2..9).for_each(|id| tables.insert(&issue(id)).unwrap());
    tables.start_rebuild::<Issue>().unwrap();
    transaction.commit().unwrap().unwrap();

    let [mut building, mut writing] = [(); 2].map(|()| database.write_tx().unwrap());
    assert_eq!(Tables::new((&keyspace, &mut building)).migrate_some::<Issue>(3).unwrap().rows_done(), 3);
    Tables::new((&keyspace, &mut writing)).delete(&IssueKey { tenant: 1, id: 7 }).unwrap();
    assert!(writing.commit().unwrap().is_ok() && building.commit().unwrap().is_ok());
}
