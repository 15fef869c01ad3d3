//! Loads flights into an etcd cluster, pages through the query of the `flights` example, and removes them again.
//!
//! `cargo run --release --example etcd --features etcd -- [FILE] --endpoints URLS --origin JFK,LGA --min-delay 60`
//!
//! The batches, the pages and the retries are in `examples/src/etcd.rs`.

use anyhow::Context;
use clap::Parser;
use indicatif::{ProgressBar, ProgressStyle};
use schottky::{OrderedKey, Query, types::Timestamp};
use schottky_examples::{Report, Row, Search, csv, etcd::Index};

#[derive(OrderedKey)]
#[key(compact)]
struct Flight {
    origin: String,
    #[key(desc, nulls_last)]
    dep_delay: Option<i32>,
    time_hour: Timestamp,
    carrier: String,
    flight: u32,
}

/// Finds the worst departure delays from an airport, in an etcd cluster.
#[derive(Parser)]
struct Arguments {
    #[command(flatten)]
    search: Search,
    /// The client URLs of the cluster's members, with commas between
    #[arg(long, required = true, value_name = "URLS", value_delimiter = ',')]
    endpoints: Vec<String>,
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> anyhow::Result<()> {
    let Arguments { search, endpoints } = Arguments::parse();
    let keys = csv::sorted_keys(search.file.as_deref(), |Row { origin, dep_delay, time_hour, carrier, flight }| {
        Flight { origin, dep_delay, time_hour, carrier, flight }
    })?;
    let mut index = Index::create(&endpoints).await?;

    let style = ProgressStyle::with_template("{msg} {wide_bar} {human_pos}/{human_len} flights, {eta} left")?;
    let bar = |message| ProgressBar::new(keys.len() as u64).with_style(style.clone()).with_message(message);
    let loading = bar("loading");
    index.load(&keys, |count| loading.inc(count as u64)).await?;
    loading.finish_and_clear();

    let mut report = Report::new(&search);
    let f = Query::<Flight>::columns();
    let mut query =
        f.origin.any_of(search.origin.iter().map(String::as_str)).and(f.dep_delay.within(search.min_delay..));
    if let Some(carrier) = &search.carrier {
        query = query.and(f.carrier.is(carrier));
    }
    let add = |key: &[u8]| {
        let Flight { origin, dep_delay, time_hour, carrier, flight } = Flight::decode(key)?;
        report.add(Row { origin, dep_delay, time_hour, carrier, flight })
    };
    index.scan(&query, add).await?;
    report.print()?;

    let removing = bar("removing");
    let removed = index.unload(&keys, |count| removing.inc(count as u64)).await;
    removed.context("cannot remove the flights, which expire within an hour")
}
