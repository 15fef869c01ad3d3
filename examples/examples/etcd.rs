//! Loads flights into an etcd cluster, streams the query of the `flights` example, and removes them again.
//!
//! `cargo run --release --example etcd --features etcd -- [FILE] --endpoints URLS --origin JFK,LGA --min-delay 60`

use anyhow::{Context, Result};
use clap::Parser;
use futures_util::TryStreamExt;
use indicatif::{ProgressBar, ProgressStyle};
use schottky::{KeyBatch, OrderedKey, Query, query::Direction, stores::etcd::Etcd, types::Timestamp};
use schottky_examples::{Report, Row, Search, csv};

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
async fn main() -> Result<()> {
    let Arguments { search, endpoints } = Arguments::parse();
    let keys = csv::sorted_keys(search.file.as_deref(), |Row { origin, dep_delay, time_hour, carrier, flight }| {
        Flight { origin, dep_delay, time_hour, carrier, flight }
    })?;
    let prefix = format!("schottky-flights/{:016x}/", fastrand::u64(..));
    let etcd = Etcd::new(&etcd_client::Client::connect(&endpoints, None).await?, &prefix);

    let searched = async {
        write(&etcd, &keys, Some(Vec::new()), "loading").await?;
        print(&etcd, &search).await
    };
    let (searched, removed) = (searched.await, write(&etcd, &keys, None, "removing").await);
    searched.and(removed.with_context(|| format!("cannot remove the flights under {prefix}")))
}

async fn print(etcd: &Etcd, search: &Search) -> Result<()> {
    let f = Query::<Flight>::columns();
    let mut query = f.origin.any_of(&search.origin).and(f.dep_delay.within(search.min_delay..));
    if let Some(carrier) = &search.carrier {
        query = query.and(f.carrier.is(carrier));
    }
    let (transaction, mut report) = (etcd.begin(), Report::new(search));
    let mut rows = query.stream(&transaction, Direction::Forward);
    while let Some((key, _)) = rows.try_next().await? {
        let Flight { origin, dep_delay, time_hour, carrier, flight } = Flight::decode(&key)?;
        report.add(Row { origin, dep_delay, time_hour, carrier, flight })?;
    }
    report.print()
}

/// Gives each key this value, or deletes it for `None`, in transactions of the most that etcd takes.
async fn write(etcd: &Etcd, keys: &KeyBatch, value: Option<Vec<u8>>, doing: &'static str) -> Result<()> {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {human_pos}/{human_len} flights, {eta} left")?;
    let bar = ProgressBar::new(keys.len() as u64).with_style(style).with_message(doing);
    for batch in Vec::from_iter(keys).chunks(128) {
        etcd.begin().commit(batch.iter().map(|key| (key.to_vec(), value.clone())).collect()).await?;
        bar.inc(batch.len() as u64);
    }
    bar.finish_and_clear();
    Ok(())
}
