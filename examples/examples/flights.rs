//! Indexes flights in redb, and prints the worst delays from one airport.
//!
//! `cargo run --release --example flights -- [FILE] --origin JFK --min-delay 60`
//!
//! The key and the query are in `examples/src/lib.rs`, since the `etcd` example uses them too.

use clap::Parser;
use redb::{Database, ReadableDatabase, ReadableTable, TableDefinition, backends::InMemoryBackend};
use schottky_examples::{Query, Report, csv};

const FLIGHTS: TableDefinition<&[u8], ()> = TableDefinition::new("flights");

fn main() -> anyhow::Result<()> {
    let query = Query::parse();
    let database = Database::builder().create_with_backend(InMemoryBackend::new())?;

    let transaction = database.begin_write()?;
    let mut table = transaction.open_table(FLIGHTS)?;
    for key in &csv::sorted_keys(query.file.as_deref())? {
        table.insert(key, ())?;
    }
    drop(table);
    transaction.commit()?;

    let table = database.begin_read()?.open_table(FLIGHTS)?;
    let mut report = Report::default();
    for entry in table.range(query.range().bounds())? {
        report.add(entry?.0.value())?;
    }
    report.finish(&query)
}
