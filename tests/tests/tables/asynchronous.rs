//! `AsyncTables`, on a store in memory.

use crate::{
    issues::{ByLabel, ByStatus, Issue, IssueKey, Status, filled, ids, issue},
    memory_store::{Memory, Transaction},
    refused, row,
};
use futures_util::TryStreamExt;
use schottky::Query;
use schottky_table::{
    AsyncTables, Error, ErrorKind, retry,
    stores::{AsyncWriteStore, Room},
    suite::Suite,
};
use std::sync::Arc;

const SMALL: Room = Room { reads: 128, writes: 128, bytes: 100_000 };

fn suite(memory: &Memory) -> Suite<'_> {
    Suite::asynchronous(|| async { Ok(memory.begin()) })
}

fn holding(rows: u64, limit: Room) -> Memory {
    let memory = Memory { limit, ..Memory::new() };
    memory.state.lock().unwrap().map = Arc::new(filled(rows));
    memory
}

#[tokio::test]
async fn a_store_with_limits_and_short_replies_passes_the_suite() {
    for memory in [Memory { limit: SMALL, ..Memory::new() }, Memory { longest_reply: 2, ..Memory::new() }] {
        suite(&memory).one_writer().await;
        suite(&memory).overlapping_transactions().await;
        suite(&memory).race(|| {}).await;
    }
}

#[tokio::test]
#[should_panic(expected = "Migrate")]
async fn snapshot_isolation_alone_fails_the_suite() {
    suite(&Memory { checks_reads: false, ..Memory::new() }).overlapping_transactions().await;
}

/// Every call, in generic code, in a task that may move between threads.
fn spawn_every_call<S: AsyncWriteStore + 'static>(
    begin: impl Fn() -> S + Send + Sync + 'static,
) -> tokio::task::JoinHandle<Result<Vec<u64>, Error>> {
    tokio::spawn(async move {
        let every_call = || async {
            let (mut tables, query) = (AsyncTables::new(begin()), Query::<ByLabel>::all());
            tables.migrate::<Issue>().await?;
            tables.insert(&issue(1)).await?;
            tables.put(&issue(2)).await?;
            tables.start_rebuild::<Issue>().await?;
            tables.migrate_some::<Issue>(1).await?;
            tables.rebuild::<Issue>().await?;
            assert!(
                tables.get(&IssueKey { tenant: 1, id: 1 }).await?.is_some()
                    && tables.verify::<Issue>().await?.is_sound()
            );
            assert_eq!(tables.count(&query).await?, tables.page(&query, None, 9).await?.rows.len());
            assert_eq!((tables.table_names().await?.len(), tables.key_schemas().await?.len()), (1, 8));
            let rows: Vec<_> = tables.find_rev(&query).await?.try_collect().await?;
            tables.find(&query).await?.try_next().await?;
            tables.delete(&IssueKey { tenant: 1, id: 1 }).await?;
            assert!(tables.delete_where(&query).await? == 1 && tables.drop_table("issues").await?);
            tables.commit().await.map(|()| ids(rows))
        };
        retry(every_call).await
    })
}

#[tokio::test]
async fn every_future_is_send() {
    let memory = Memory::new();
    assert_eq!(spawn_every_call(move || memory.begin()).await.unwrap().unwrap(), [2, 1]);
}

#[tokio::test]
async fn retry_repeats_a_conflict_and_nothing_else() {
    let memory = holding(1, Room::UNLIMITED);
    let add_one = || async {
        let mut tables = AsyncTables::new(memory.begin());
        let row = tables.get(&IssueKey { tenant: 1, id: 0 }).await?.unwrap();
        tables.put(&Issue { owner: row.owner + 1, ..row }).await?;
        tables.commit().await
    };
    futures_util::future::try_join_all((0..6).map(|_| retry(add_one))).await.unwrap();
    assert_eq!(AsyncTables::new(memory.begin()).get(&IssueKey { tenant: 1, id: 0 }).await.unwrap().unwrap().owner, 6);

    let mut attempts = 0;
    let unknown = retry(|| {
        attempts += 1;
        async { Err::<(), _>(Error::store_as(ErrorKind::CommitUnknown, "no answer")) }
    });
    refused(unknown.await, ErrorKind::CommitUnknown, &[]);
    assert_eq!(attempts, 1);
}

// A type of its own, since a type's last catalog is remembered for the whole process.
row!(counted: #[table(name = "t", key = Key(id))] #[index(A(a), unique)] #[index(B(b), unique)] #[index(C(c))] #[index(D(c, a))]
    { id: u32, a: u32, b: u32, c: u32 });

#[tokio::test]
async fn a_put_takes_three_round_trips_and_so_does_a_page() -> Result<(), Error> {
    let memory = Memory::new();
    let mut tables = AsyncTables::new(memory.begin());
    tables.migrate::<counted::R>().await?;
    for id in 0..100 {
        tables.insert(&counted::R { id, a: id, b: id, c: 1 }).await?;
    }
    tables.commit().await?;
    let cost = || {
        let mut state = memory.state.lock().unwrap();
        (std::mem::take(&mut state.round_trips), std::mem::take(&mut state.keys_written))
    };
    cost();
    for (row, expected) in [
        ((500, 500, 500, 1), (3, 5)),
        ((500, 501, 501, 2), (3, 9)),
        ((500, 501, 501, 3), (2, 5)),
        ((500, 501, 501, 3), (2, 1)),
    ] {
        let mut tables = AsyncTables::new(memory.begin());
        tables.put(&counted::R { id: row.0, a: row.1, b: row.2, c: row.3 }).await?;
        tables.commit().await?;
        assert_eq!(cost(), expected, "{row:?}");
    }
    let (query, mut cursor) = (Query::<counted::C>::columns().c.is(1), None);
    for goes_on in [true, true, false, false] {
        let page = AsyncTables::new(memory.begin()).page(&query, cursor.as_deref(), 20).await?;
        assert_eq!((page.rows.len(), cost()), (20, (3, 0)));
        cursor = if goes_on { page.next } else { page.previous };
    }
    Ok(())
}

#[tokio::test]
async fn a_call_past_the_stores_limit_is_refused_and_leaves_the_others() -> Result<(), Error> {
    let memory = holding(200, SMALL);
    let mut tables = AsyncTables::new(memory.begin());
    tables.put(&Issue { status: Status::Done, ..issue(0) }).await?;
    refused(
        tables.put(&Issue { labels: (0..200).map(|label| label.to_string()).collect(), ..issue(1) }).await,
        ErrorKind::TooLarge,
        &[],
    );
    refused(tables.put(&Issue { title: "x".repeat(200_000), ..issue(1) }).await, ErrorKind::TooLarge, &[]);
    tables.commit().await?;
    assert_eq!(memory.state.lock().unwrap().keys_written, 4);

    refused(AsyncTables::new(memory.begin()).delete_where(&Query::<ByStatus>::all()).await, ErrorKind::TooLarge, &[]);
    refused(AsyncTables::new(memory.begin()).rebuild::<Issue>().await, ErrorKind::TooLarge, &["migrate_some"]);
    Ok(())
}

#[tokio::test]
async fn a_build_takes_large_rows_a_few_at_a_time_and_says_if_one_cannot_fit() -> Result<(), Error> {
    row!(plain: #[table(name = "t", key = Key(id))] { id: u32, tags: Vec<u32>, text: String });
    row!(tagged: #[table(name = "t", key = Key(id))] #[index(ByTag(#[each] tags), unique)] { id: u32, tags: Vec<u32>, text: String, new: Option<u8> });
    let memory = Memory { limit: SMALL, ..Memory::new() };
    for (id, tags) in [1, 100, 1, 100, 1, 1, 1, 1, 119].into_iter().enumerate() {
        let (id, mut tables) = (id as u32, AsyncTables::new(memory.begin()));
        tables.migrate::<plain::R>().await?;
        tables
            .insert(&plain::R {
                id,
                tags: (0..tags).map(|tag| 1000 * id + tag).collect(),
                text: "x".repeat(if tags == 119 { 99_000 } else { 60_000 }),
            })
            .await?;
        tables.commit().await?;
    }
    let step = async || {
        let mut tables = AsyncTables::new(memory.begin());
        let migration = tables.migrate_some::<tagged::R>(1000).await?;
        tables.commit().await.map(|()| migration)
    };
    while step().await?.rows_done() < 9 + 8 {}
    refused(step().await, ErrorKind::TooLarge, &["next row"]);
    Ok(())
}

async fn in_one<T>(
    memory: &Memory,
    calls: impl AsyncFnOnce(&mut AsyncTables<Transaction>) -> Result<T, Error>,
) -> Result<T, Error> {
    let mut tables = AsyncTables::new(memory.begin());
    let outcome = calls(&mut tables).await?;
    tables.commit().await.map(|()| outcome)
}

#[tokio::test]
async fn a_row_cannot_grow_past_what_a_transaction_can_delete_or_index() -> Result<(), Error> {
    row!(one: #[table(name = "t", key = Key(id))] #[index(A(#[each] tags), unique)] { id: u32, tags: Vec<u32> });
    row!(two: #[table(name = "t", key = Key(id))] #[index(A(#[each] tags), unique)] #[index(B(id))] { id: u32, tags: Vec<u32> });
    let memory = Memory { limit: SMALL, ..Memory::new() };
    let put = async |tags| {
        in_one(&memory, async |tables| tables.put(&one::R { id: 7, tags: (0..tags).collect() }).await).await
    };
    in_one(&memory, async |tables| tables.migrate::<one::R>().await).await?;
    put(70).await?;
    refused(put(120).await, ErrorKind::TooLarge, &["id: 7", "121 keys", "120"]);
    put(119).await?;
    refused(
        in_one(&memory, async |tables| tables.migrate_some::<two::R>(9).await).await,
        ErrorKind::TooLarge,
        &["id: 7"],
    );
    in_one(&memory, async |tables| tables.start_rebuild::<one::R>().await).await?;
    while !in_one(&memory, async |tables| tables.migrate_some::<one::R>(99).await).await?.is_done() {}
    assert!(in_one(&memory, async |tables| tables.delete(&one::Key { id: 7 }).await).await?.is_some());
    Ok(())
}

#[tokio::test]
async fn a_large_table_takes_a_small_delete_and_a_respelled_primary_key() -> Result<(), Error> {
    row!(first: #[table(name = "t", key = Key(id))] #[index(Pair(a, b))] { id: u32, a: u32, b: u32 });
    row!(respelled: #[table(name = "t", key = Key(id: u32 = self.id))] #[index(Pair(a, b))] { id: u32, a: u32, b: u32 });
    let mut tables = schottky_table::Tables::new(crate::Map::new());
    tables.migrate::<first::R>()?;
    (0..300).try_for_each(|id| tables.insert(&first::R { id, a: id % 2, b: id }))?;
    let memory = Memory { limit: SMALL, ..Memory::new() };
    memory.state.lock().unwrap().map = Arc::new(tables.into_inner());

    let one_row = Query::<first::Pair>::columns().b.is(1);
    assert_eq!(in_one(&memory, async |tables| tables.delete_where(&one_row).await).await?, 1);
    while !in_one(&memory, async |tables| tables.migrate_some::<respelled::R>(500).await).await?.is_done() {}
    assert_eq!(AsyncTables::new(memory.begin()).count(&Query::<respelled::Pair>::all()).await?, 299);
    Ok(())
}

#[tokio::test]
async fn a_store_with_no_limit_at_all_rebuilds_at_once() -> Result<(), Error> {
    let memory = Memory { longest_key: usize::MAX, ..holding(300, Room::UNLIMITED) };
    assert!(in_one(&memory, async |tables| tables.rebuild::<Issue>().await).await?.is_done());
    Ok(())
}
