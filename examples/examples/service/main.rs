//! An issue tracker on tables. Its second release adds an index to the rows that its first has stored.
//!
//! ```sh
//! service() { cargo run -q --release --example service --features service -- issues.redb "$@"; }
//! service seed 1000000
//! service owned 7                  # refused: the index is new
//! service migrate                  # kill it, and run it again
//! service owned 7 --limit 3
//! service open 2000000 "It crashes" --slug crash --labels bug,ui
//! service newest open,doing
//! ```
//!
//! With `--store fjall` it runs on fjall, and with the features `etcd` and `slatedb` on those.

#[cfg(any(feature = "etcd", feature = "slatedb"))]
mod asynchronous;
mod blocking;
mod issue;
mod request;
mod stores;

use anyhow::{Context, Result, bail};
use clap::Parser;
use indicatif::{ProgressBar, ProgressStyle};
use request::{Command, Reply, Request};
use std::io::{Write, stdout};

/// Keeps issues.
#[derive(Parser)]
struct Arguments {
    /// A file for redb, a folder for fjall or SlateDB, or etcd's client URLs with commas between
    place: String,
    #[arg(long, global = true, value_enum, default_value = "redb")]
    store: stores::Store,
    #[arg(long, global = true, default_value_t = 1)]
    tenant: u32,
    /// Where a list starts: a `next` or a `previous` that it has printed
    #[arg(long, global = true, allow_hyphen_values = true)]
    cursor: Option<String>,
    /// The most issues in a list
    #[arg(long, global = true, default_value_t = 20)]
    limit: usize,
    /// How many rows `seed` and `migrate` take in a transaction
    #[arg(long, global = true)]
    batch: Option<std::num::NonZeroUsize>,
    #[command(subcommand)]
    command: Command,
}

fn main() -> Result<()> {
    let Arguments { place, store, tenant, cursor, limit, batch, command } = Arguments::parse();
    let (serve, usual_batch) = store.open(&place).with_context(|| format!("cannot open {place}"))?;
    let mut request = Request {
        command: Command::Count,
        tenant,
        cursor,
        limit,
        done: 0,
        batch: batch.map_or(usual_batch, usize::from),
    };
    let rows = match command {
        Command::Seed { count } => count,
        // There is nothing to count before the table is made.
        Command::Migrate => {
            if let Ok(Reply::Count(rows)) = serve(&request) {
                rows as u64
            } else {
                0
            }
        }
        _ => 0,
    };
    request.command = command;

    let style = ProgressStyle::with_template("{wide_bar} {human_pos}/{human_len} rows, {eta} left")?;
    let (bar, mut out) = (ProgressBar::new(rows).with_style(style), stdout().lock());
    loop {
        match serve(&request)? {
            Reply::Unfinished(done) if bar.is_hidden() => {
                request.done = done;
                writeln!(out, "{done} of {rows} rows")?;
            }
            Reply::Unfinished(done) => {
                request.done = done;
                bar.set_position(done);
            }
            Reply::Done => break,
            Reply::Count(count) => break writeln!(out, "{count}")?,
            Reply::Failed(message) => bail!(message),
            Reply::Page(page) => {
                for issue in page.rows {
                    writeln!(
                        out,
                        "{:>7}  {:<5}  {:?}  {:?}",
                        issue.id,
                        format!("{:?}", issue.status),
                        issue.title,
                        issue.labels
                    )?;
                }
                let cursors = [("previous", page.previous), ("next", page.next)];
                break cursors.iter().try_for_each(|(name, cursor)| {
                    cursor.iter().try_for_each(|text| writeln!(out, "{name}: {text}"))
                })?;
            }
        }
    }
    bar.finish_and_clear();
    Ok(())
}
