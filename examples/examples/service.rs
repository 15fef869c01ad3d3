//! The life of a service whose key changes: it stores its schema beside its index, refuses to open after a breaking
//! edit, and rebuilds in one transaction, so that a kill at any moment leaves the old index or the new one.
//!
//! One program plays both releases:
//!
//! ```sh
//! cargo run --example service -- scores.redb v1 add 20
//! cargo run --example service -- scores.redb v2 list      # refused
//! cargo run --example service -- scores.redb v2 rebuild
//! cargo run --example service -- scores.redb v2 list
//! ```

use anyhow::{Context, Result, bail, ensure};
use clap::{Parser, Subcommand, ValueEnum};
use redb::{Database, ReadableTable, ReadableTableMetadata, TableDefinition, WriteTransaction};
use schottky::{DecodeOwned, Key, OrderedKey};
use schottky_examples::schemas::{check, guard, record};
use std::{
    fmt::Debug,
    io::{Write, stdout},
    path::PathBuf,
};

/// The key of the first release.
#[derive(OrderedKey, Debug)]
struct OldScore {
    points: u32,
    player: u32,
}

/// The second wants the best first. The old keys would still decode, to the wrong points.
#[derive(OrderedKey, Debug)]
struct Score {
    #[key(desc)]
    points: u32,
    player: u32,
}

const INDEX: &str = "scores";

fn table<K>(name: &str) -> TableDefinition<'_, Key<K>, ()> {
    TableDefinition::new(name)
}

fn serve<K: DecodeOwned + Debug + 'static>(
    transaction: &WriteTransaction,
    command: Command,
    score: fn(u32, u32) -> K,
) -> Result<()> {
    guard::<K>(transaction, INDEX)?;
    let mut index = transaction.open_table(table::<K>(INDEX))?;
    match command {
        Command::Add { count } => {
            for player in (u32::try_from(index.len()?)?..u32::MAX).take(count) {
                index.insert(Key::from(&score(player % 1000 * 37 % 1000, player)), ())?;
            }
        }
        Command::List => {
            for entry in index.iter()? {
                writeln!(stdout(), "{:?}", entry?.0.value().decode()?)?;
            }
        }
        Command::Rebuild => bail!("there is nothing to rebuild: the index suits this release"),
    }
    Ok(())
}

fn rebuild(transaction: &WriteTransaction) -> Result<()> {
    check::<OldScore>(transaction, INDEX).context("only an index of the first release can be rebuilt")?;
    let old = transaction.open_table(table::<OldScore>(INDEX))?;
    let mut new = transaction.open_table(table::<Score>("scores.new"))?;
    for entry in old.iter()? {
        let OldScore { points, player } = entry?.0.value().decode()?;
        let score = Score { points, player };
        ensure!(new.insert(Key::from(&score), ())?.is_none(), "two rows have the new key {score:?}");
        writeln!(stdout(), "copied {score:?}")?;
    }
    transaction.delete_table(old)?;
    transaction.rename_table(new, table::<Score>(INDEX))?;
    record::<Score>(transaction, INDEX)
}

/// Keeps scores in a redb file, as either of two releases of one service.
#[derive(Parser)]
struct Arguments {
    /// The database, which `add` creates
    file: PathBuf,
    /// The release to act as
    release: Release,
    #[command(subcommand)]
    command: Command,
}

#[derive(Clone, Copy, ValueEnum)]
enum Release {
    V1,
    V2,
}

#[derive(Clone, Copy, Subcommand)]
enum Command {
    /// Add this many made-up scores
    Add { count: usize },
    /// Print the scores in the index's order
    List,
    /// Turn the index of v1 into that of v2
    Rebuild,
}

fn main() -> Result<()> {
    let Arguments { file, release, command } = Arguments::parse();
    let database = if let Command::Add { .. } = command { Database::create(&file) } else { Database::open(&file) };
    let database = database.with_context(|| format!("cannot open {}", file.display()))?;
    // The check, the keys and the schema share one transaction. Until it commits, the file means what it did.
    let transaction = database.begin_write()?;
    match (release, command) {
        (Release::V1, _) => serve(&transaction, command, |points, player| OldScore { points, player })?,
        (Release::V2, Command::Rebuild) if check::<Score>(&transaction, INDEX).is_err() => rebuild(&transaction)?,
        (Release::V2, _) => serve(&transaction, command, |points, player| Score { points, player })?,
    }
    Ok(transaction.commit()?)
}
