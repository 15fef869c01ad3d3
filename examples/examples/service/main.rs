//! Two parts of a service on redb, with no byte handled by hand.
//!
//! `orders.rs` keeps a table and two indexes in step, reads as of a version, filters with IN, and pages with a cursor:
//!
//! ```sh
//! cargo run --example service -- shop.redb orders put 1 Åsa open 250      # version 1
//! cargo run --example service -- shop.redb orders put 2 Bo open 90        # version 2
//! cargo run --example service -- shop.redb orders put 1 Åsa paid 250      # version 3
//! cargo run --example service -- shop.redb orders status open,paid --limit 1
//! cargo run --example service -- shop.redb orders customer asa
//! cargo run --example service -- shop.redb orders list --as-of 1
//! ```
//!
//! `scores.rs` plays two releases, between which a key changes:
//!
//! ```sh
//! cargo run --example service -- scores.redb v1 add 20
//! cargo run --example service -- scores.redb v2 list      # refused
//! cargo run --example service -- scores.redb v2 rebuild
//! cargo run --example service -- scores.redb v2 list
//! ```

mod orders;
mod scores;

use anyhow::{Context, Result};
use clap::{Parser, Subcommand};
use redb::Database;
use std::{
    io::{Write, stdout},
    path::PathBuf,
};

/// Keeps orders, or scores, in a redb file.
#[derive(Parser)]
struct Arguments {
    /// The database, which `put` and `add` create
    file: PathBuf,
    #[command(subcommand)]
    part: Part,
}

#[derive(Subcommand)]
enum Part {
    /// Orders, with their history and two indexes
    #[command(subcommand)]
    Orders(orders::Command),
    /// Scores, as the first release keeps them
    #[command(subcommand)]
    V1(scores::Command),
    /// Scores, as the second release keeps them
    #[command(subcommand)]
    V2(scores::Command),
}

fn main() -> Result<()> {
    use {orders::Command::Put, scores::Command::Add};
    let Arguments { file, part } = Arguments::parse();
    let database = match part {
        Part::Orders(Put { .. }) | Part::V1(Add { .. }) | Part::V2(Add { .. }) => Database::create(&file),
        _ => Database::open(&file),
    };
    let database = database.with_context(|| format!("cannot open {}", file.display()))?;
    // The checks, the keys and the schemas share one transaction. Until it commits, the file means what it did.
    let transaction = database.begin_write()?;
    let mut version = None;
    match part {
        Part::Orders(command) => version = orders::serve(&transaction, command)?,
        Part::V1(command) => scores::first_release(&transaction, command)?,
        Part::V2(command) => scores::second_release(&transaction, command)?,
    }
    transaction.commit()?;
    Ok(version.map_or(Ok(()), |version| writeln!(stdout(), "version {version}"))?)
}
