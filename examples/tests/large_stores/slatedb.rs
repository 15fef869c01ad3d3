//! Streams and tables on SlateDB.

use crate::{
    streams, tracker,
    users::{ByTeam, User, UserKey},
};
use schottky::Query;
use schottky_table::{AsyncTables, stores::slatedb::Transaction, suite::Suite};
use slatedb::{
    Db, Settings, WriteBatch,
    config::{FlushOptions, FlushType},
    object_store::memory::InMemory,
};
use std::{sync::Arc, time::Duration};

/// With no `flush_interval`, nothing reaches the object store until it is flushed.
async fn open(objects: &Arc<InMemory>, flush_interval: Option<Duration>) -> Db {
    Db::builder("db", objects.clone())
        .with_settings(Settings { flush_interval, ..Settings::default() })
        .build()
        .await
        .unwrap()
}

#[tokio::test]
async fn queries_give_their_rows_both_ways_from_files_and_from_memory() {
    streams::check_all(async |keys| {
        let db = open(&Arc::default(), None).await;
        for half in [0, 1] {
            db.flush_with_options(FlushOptions { flush_type: FlushType::MemTable }).await.unwrap();
            let mut batch = WriteBatch::new();
            keys.iter().skip(half).step_by(2).for_each(|key| batch.put(key, []));
            db.write(batch).await.unwrap();
        }
        db.snapshot().unwrap()
    })
    .await;
}

#[tokio::test]
async fn tables_pass_the_suite() {
    let db = open(&Arc::default(), Some(Duration::from_millis(1))).await;
    let suite = Suite::asynchronous(|| async { Transaction::begin(&db) });
    suite.overlapping_transactions().await;
    suite.race(|| {}).await;
    let db = open(&Arc::default(), None).await;
    Suite::asynchronous(|| async { Ok(Transaction::begin(&db)?.without_waiting()) }).one_writer().await;
}

#[test]
fn the_tracker_runs_on_a_local_object_store() {
    tracker::check(&["--store", "slatedb", tempfile::tempdir().unwrap().path().to_str().unwrap()]);
}

fn begin(db: &Db) -> AsyncTables<Transaction> {
    AsyncTables::new(Transaction::begin(db).unwrap())
}

#[tokio::test]
async fn a_commit_returns_only_once_it_is_in_the_object_store() {
    let objects = Arc::default();
    let db = open(&objects, None).await;
    let mut tables = begin(&db);
    tables.migrate::<User>().await.unwrap();
    tables.insert(&User { id: 1, team: 7 }).await.unwrap();
    let mut commit = tokio::spawn(tables.commit());
    while db.scan(..).await.unwrap().next().await.unwrap().is_none() {
        tokio::task::yield_now().await;
    }
    assert!(tokio::time::timeout(Duration::from_millis(200), &mut commit).await.is_err());
    db.flush().await.unwrap();
    commit.await.unwrap().unwrap();

    let reopened = AsyncTables::new(open(&objects, None).await.snapshot().unwrap());
    assert_eq!(reopened.page(&Query::<ByTeam>::all(), None, 9).await.unwrap().rows[0].team, 7);
}

#[tokio::test]
async fn a_step_of_a_build_does_not_conflict_with_a_write_ahead_of_it() {
    let db = open(&Arc::default(), Some(Duration::from_millis(1))).await;
    let mut tables = begin(&db);
    tables.migrate::<User>().await.unwrap();
    for id in 0..9 {
        tables.insert(&User { id, team: 7 }).await.unwrap();
    }
    tables.start_rebuild::<User>().await.unwrap();
    tables.commit().await.unwrap();

    let (mut building, mut writing) = (begin(&db), begin(&db));
    assert_eq!(building.migrate_some::<User>(3).await.unwrap().rows_done(), 3);
    writing.delete(&UserKey { id: 7 }).await.unwrap();
    assert!(writing.commit().await.is_ok() && building.commit().await.is_ok());
}
