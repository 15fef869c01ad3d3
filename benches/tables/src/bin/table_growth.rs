//! Times the calls that go through a whole table, at one size and at ten times that.

use schottky::Query;
use schottky_table::Row;
use serde::{Deserialize, Serialize};
use std::time::Instant;
use table_bench::{Contender, Issue, Ours, Result, issues, ours::ByCreated};

#[derive(Row, Serialize, Deserialize)]
#[table(name = "issues", key = Key(tenant, id), removed(ByStatus, ByEmail, ByCreated))]
#[index(ByTitle(title))]
struct Retitled {
    tenant: u32,
    id: u64,
    title: String,
    status: u8,
    created: i64,
    email: String,
}

fn seconds(work: impl FnOnce() -> Result) -> Result<f64> {
    let start = Instant::now();
    work().map(|()| start.elapsed().as_secs_f64())
}

fn times(rows: u64) -> Result<[f64; 3]> {
    let mut table = Ours::create()?;
    table.insert(&issues(rows))?;
    let older_half = Query::<ByCreated>::columns().created.within(..1_715_000_000);
    Ok([
        seconds(|| table.read()?.verify::<Issue>()?.is_sound().then_some(()).ok_or("not sound".into()))?,
        seconds(|| table.write(|tables| Ok(tables.delete_where(&older_half).map(drop)?)))?,
        seconds(|| table.write(|tables| Ok(tables.migrate::<Retitled>().map(drop)?)))?,
    ])
}

fn main() -> Result {
    println!("| Call | 100,000 rows, s | 1,000,000 rows, s | Ratio |\n|---|--:|--:|--:|");
    let calls = ["`verify`", "`delete_where`, of half", "`migrate` the rest: one new index, and three dropped"];
    for ((call, small), large) in calls.into_iter().zip(times(100_000)?).zip(times(1_000_000)?) {
        println!("| {call} | {small:.2} | {large:.2} | {:.1} |", large / small);
    }
    Ok(())
}
