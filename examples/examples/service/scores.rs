//! An index whose key changes. It has its schema beside it, refuses to open after a breaking edit, and is rebuilt in one
//! transaction, so that a kill at any moment leaves the old index or the new one.

use anyhow::{Context, Result, bail, ensure};
use clap::Subcommand;
use redb::{ReadableTable, ReadableTableMetadata, WriteTransaction};
use schottky::{DecodeOwned, Key, OrderedKey};
use schottky_schema::redb::{open_table, rename_table};
use std::{
    fmt::Debug,
    io::{Write, stdout},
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

fn serve<K: DecodeOwned + Debug + 'static>(
    transaction: &WriteTransaction,
    command: Command,
    score: fn(u32, u32) -> K,
) -> Result<()> {
    let mut index = open_table::<K, (), _>(transaction, INDEX)?;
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
    let old = open_table::<OldScore, (), _>(transaction, INDEX)
        .context("only an index of the first release can be rebuilt")?;
    let mut new = open_table::<Score, (), _>(transaction, "scores.new")?;
    for entry in old.iter()? {
        let OldScore { points, player } = entry?.0.value().decode()?;
        let score = Score { points, player };
        ensure!(new.insert(Key::from(&score), ())?.is_none(), "two rows have the new key {score:?}");
        writeln!(stdout(), "copied {score:?}")?;
    }
    transaction.delete_table(old)?;
    drop(new);
    Ok(rename_table(transaction, "scores.new", INDEX)?)
}

#[derive(Clone, Copy, Subcommand)]
pub enum Command {
    /// Add this many made-up scores
    Add { count: usize },
    /// Print the scores in the index's order
    List,
    /// Turn the index of v1 into that of v2
    Rebuild,
}

pub fn first_release(transaction: &WriteTransaction, command: Command) -> Result<()> {
    serve(transaction, command, |points, player| OldScore { points, player })
}

pub fn second_release(transaction: &WriteTransaction, command: Command) -> Result<()> {
    match command {
        Command::Rebuild if open_table::<Score, (), _>(transaction, INDEX).is_err() => rebuild(transaction),
        _ => serve(transaction, command, |points, player| Score { points, player }),
    }
}
