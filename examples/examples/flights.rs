//! Indexes flights in redb, and prints the worst delays from an airport.
//!
//! `cargo run --release --example flights -- [FILE] --origin JFK --min-delay 60 --index flights.redb`

use anyhow::{Context, Result};
use clap::Parser;
use redb::{Database, ReadableDatabase, backends::InMemoryBackend};
use schottky::{OrderedKey, Query, types::Timestamp};
use schottky_examples::{Report, Row, Search, csv};
use schottky_schema::redb::{BytesOf, open_table};
use std::path::{Path, PathBuf};

/// The whole row is in the key, so the index needs no values.
#[derive(OrderedKey)]
#[key(compact)]
struct Flight {
    origin: String,
    /// The worst first, and the cancelled flights, which have none, last.
    #[key(desc, nulls_last)]
    dep_delay: Option<i32>,
    time_hour: Timestamp,
    carrier: String,
    flight: u32,
}

fn find(database: &Database, search: &Search) -> Result<Report> {
    // The compiler checks the fields and their types.
    let f = Query::<Flight>::columns();
    let mut query =
        f.origin.any_of(search.origin.iter().map(String::as_str)).and(f.dep_delay.within(search.min_delay..));
    if let Some(carrier) = &search.carrier {
        query = query.and(f.carrier.is(carrier));
    }

    let table = open_table::<BytesOf<Flight>, (), _>(&database.begin_read()?, "flights")?;
    let mut report = Report::new(search);
    for entry in query.scan(&table) {
        let Flight { origin, dep_delay, time_hour, carrier, flight } = Flight::decode(entry?.0.value())?;
        report.add(Row { origin, dep_delay, time_hour, carrier, flight })?;
    }
    Ok(report)
}

/// Makes the index anew from `file`. With no file, it keeps the index that is there, or else takes the sample.
fn load(database: &Database, file: Option<&Path>) -> Result<()> {
    // One transaction, so that a failure leaves the old index whole.
    let transaction = database.begin_write()?;
    let is_new = transaction.list_tables()?.next().is_none();
    // Edit `Flight`, and this refuses a file whose keys it would misread.
    let mut table = open_table::<BytesOf<Flight>, (), _>(&transaction, "flights")?;

    if file.is_some() || is_new {
        let keys = csv::sorted_keys(file, |Row { origin, dep_delay, time_hour, carrier, flight }| Flight {
            origin,
            dep_delay,
            time_hour,
            carrier,
            flight,
        })?;
        table.retain(|_, ()| false)?;
        for key in &keys {
            table.insert(key, ())?;
        }
        let mean = keys.iter().map(<[u8]>::len).sum::<usize>() as f64 / keys.len().max(1) as f64;
        eprintln!("Indexed {} flights. A key took {mean:.1} bytes on average.", keys.len());
    }
    drop(table);
    Ok(transaction.commit()?)
}

/// Finds the worst departure delays from an airport.
#[derive(Parser)]
struct Arguments {
    #[command(flatten)]
    search: Search,
    /// Keep the index in this redb file. Later runs search it as it is, unless they are given a FILE to replace it
    #[arg(long, value_name = "PATH")]
    index: Option<PathBuf>,
}

fn main() -> Result<()> {
    let Arguments { search, index } = Arguments::parse();
    let database = match index {
        Some(path) => Database::create(&path).with_context(|| format!("cannot open {}", path.display()))?,
        None => Database::builder().create_with_backend(InMemoryBackend::new())?,
    };
    load(&database, search.file.as_deref())?;
    find(&database, &search)?.print()
}
