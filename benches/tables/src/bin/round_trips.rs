//! Counts the requests that calls make of an etcd server, which it starts on loopback, and times a backward read.

#[allow(dead_code)]
#[path = "../../../../examples/tests/large_stores/cluster.rs"]
mod cluster;

use cluster::Cluster;
use etcd_client::{GetOptions, SortOrder, SortTarget};
use schottky::{
    KeyRange, Query,
    query::{AsyncStore, Direction},
};
use schottky_table::AsyncTables;
use std::time::Instant;
use table_bench::{
    Issue, Result, issues,
    ours::{ByCreated, IssueKey},
};

const ROWS: u64 = 30_000;

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result {
    let cluster = Cluster::start(1).await;
    let (etcd, mut rows) = (cluster.etcd("bench/").await, issues(ROWS));
    let new = rows.pop().ok_or("there are no rows")?;
    for batch in rows.chunks(30) {
        let mut tables = AsyncTables::new(etcd.begin());
        tables.migrate_some::<Issue>(0).await?;
        for row in batch {
            tables.insert(row).await?;
        }
        tables.commit().await?;
    }

    println!("| Call on etcd, in a transaction of its own | Requests |\n|---|--:|");
    let mut counted = cluster.requests();
    let mut report = |call: &str| {
        let before = std::mem::replace(&mut counted, cluster.requests());
        println!("| {call} | {} |", counted - before);
    };
    let moved = Issue { email: "moved".into(), created: 0, ..new.clone() };
    let closed = Issue { status: 9, ..moved.clone() };
    for (call, row) in [
        ("`put` of a new row", &new),
        ("`put` that changes every index", &moved),
        ("`put` that changes no unique index", &closed),
    ] {
        let mut tables = AsyncTables::new(etcd.begin());
        tables.put(row).await?;
        tables.commit().await?;
        report(call);
    }
    AsyncTables::new(etcd.begin()).get(&IssueKey { tenant: new.tenant, id: new.id }).await?;
    report("`get`");
    let all = Query::<ByCreated>::all();
    let first = AsyncTables::new(etcd.begin()).page(&all, None, 20).await?;
    report("the first `page` of 20");
    let second = AsyncTables::new(etcd.begin()).page(&all, first.next.as_deref(), 20).await?;
    report("the next");
    AsyncTables::new(etcd.begin()).page(&all, second.previous.as_deref(), 20).await?;
    report("the previous");
    let far = AsyncTables::new(etcd.begin()).page(&all, None, 20_000).await?;
    let far = AsyncTables::new(etcd.begin()).page(&all, far.next.as_deref(), 20).await?;
    let before = cluster.requests();
    AsyncTables::new(etcd.begin()).page(&all, far.previous.as_deref(), 20).await?;
    println!("| the previous, 20,000 rows in | {} |", cluster.requests() - before);

    // The rows have the prefix 1.
    let (mut client, range) = (cluster.members[0].client().await, KeyRange::with_prefix(&[1]));
    let descending = GetOptions::new().with_prefix().with_limit(20).with_sort(SortTarget::Key, SortOrder::Descend);
    let mut ratios = Vec::new();
    for _ in 0..11 {
        let start = Instant::now();
        let theirs = client.get("bench/\u{1}", Some(descending.clone())).await?;
        let (plain, start) = (start.elapsed(), Instant::now());
        let ours = AsyncStore::<()>::read(&&etcd.begin(), &range, Direction::Backward, 20).await?;
        ratios.push((plain.div_duration_f64(start.elapsed()), plain));
        assert!(theirs.kvs().iter().map(|row| row.value()).eq(ours.rows.iter().map(|row| &row.1[..])));
    }
    ratios.sort_by(|a, b| a.0.total_cmp(&b.0));
    println!(
        "\nThe last 20 of {ROWS} rows: one descending request takes {:.0?}, {:.1} times as long as ours.",
        ratios[5].1, ratios[5].0
    );
    Ok(())
}
