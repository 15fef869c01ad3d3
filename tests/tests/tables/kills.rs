//! A process that is killed at random while it writes and migrates. It is this test program, run again.

use crate::{
    issues::{Issue, IssueKey, issue},
    stores::DATA,
};
use schottky::Query;
use schottky_table::{Tables, stores::WriteStore};
use std::{
    collections::BTreeMap,
    env,
    io::{BufRead, BufReader},
    path::Path,
    process::{Command, Stdio},
    thread,
    time::Duration,
};

const ROWS: u64 = 40;

/// What the transaction of this number does to rows. The row after the last holds that number.
fn changes(number: u64) -> impl Iterator<Item = (u64, Option<Issue>)> {
    let row = move |id, shape: u64| Issue { id, created: number as i64, email: issue(id).email, ..issue(shape) };
    let changes = (0..3)
        .map(move |nth| (number * 7 + nth * 11) % ROWS)
        .map(move |id| (id, (!(number + id).is_multiple_of(5)).then(|| row(id, number))));
    changes.chain([(ROWS, Some(row(ROWS, 0)))])
}

/// Makes the next transaction's changes and a step of a rebuild, and gives its number.
fn step(store: impl WriteStore) -> u64 {
    let mut tables = Tables::new(store);
    if tables.migrate_some::<Issue>(9).unwrap().is_done() {
        tables.start_rebuild::<Issue>().unwrap();
    }
    let number = tables.get(&IssueKey { tenant: 1, id: ROWS }).unwrap().map_or(0, |last| last.created as u64 + 1);
    for (id, row) in changes(number) {
        match row {
            Some(row) => tables.put(&row).unwrap(),
            None => tables.delete(&IssueKey { tenant: 1, id }).unwrap(),
        };
    }
    number
}

fn check(store: impl WriteStore, acknowledged: u64) {
    let tables = Tables::new(store);
    let report = tables.verify::<Issue>().unwrap();
    assert!(report.is_sound(), "{report}");
    let rows: Vec<_> = tables.find(&Query::<IssueKey>::all()).unwrap().map(Result::unwrap).collect();
    let last = rows.last().unwrap().created as u64;
    assert!([acknowledged, acknowledged + 1].contains(&last));
    assert!(BTreeMap::from_iter((0..=last).flat_map(changes)).into_values().flatten().eq(rows));
}

/// Opens the store, and either checks it or writes until it is killed.
fn open(store: &str, path: &Path, acknowledged: Option<u64>) {
    // The bound is for a writer whose parent has died.
    let transactions = 0..10_000;
    if store == "redb" {
        let database = redb::Database::create(path).unwrap();
        for _ in transactions {
            let transaction = database.begin_write().unwrap();
            if let Some(acknowledged) = acknowledged {
                return check(transaction.open_table(DATA).unwrap(), acknowledged);
            }
            let number = step(transaction.open_table(DATA).unwrap());
            transaction.commit().unwrap();
            println!("\ncommitted {number}");
        }
    } else {
        let database = fjall::SingleWriterTxDatabase::builder(path).open().unwrap();
        let keyspace = database.keyspace("data", fjall::KeyspaceCreateOptions::default).unwrap();
        for _ in transactions {
            let mut transaction = database.write_tx();
            if let Some(acknowledged) = acknowledged {
                return check((&keyspace, &mut transaction), acknowledged);
            }
            let number = step((&keyspace, &mut transaction));
            transaction.commit().unwrap();
            println!("\ncommitted {number}");
        }
    }
}

fn survives_kills(store: &str) {
    if let Some(path) = env::var_os("SCHOTTKY_WRITE_UNTIL_KILLED") {
        return open(store, path.as_ref(), None);
    }
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join(store);
    for kill in 0..12 {
        let mut writer = Command::new(env::current_exe().unwrap());
        writer.args(["--exact", "--nocapture", &format!("kills::{store}")]).env("SCHOTTKY_WRITE_UNTIL_KILLED", &path);
        let mut writer = writer.stdout(Stdio::piped()).spawn().unwrap();
        let lines = BufReader::new(writer.stdout.take().unwrap()).lines();
        let mut numbers = lines.filter_map(|line| line.unwrap().strip_prefix("committed ")?.parse::<u64>().ok());
        let seen = numbers.nth(kill * 5 % 7).unwrap();
        thread::sleep(Duration::from_micros(kill as u64 * 1700 % 9000));
        writer.kill().unwrap();
        writer.wait().unwrap();
        open(store, &path, Some(numbers.last().unwrap_or(seen)));
    }
}

#[test]
fn redb() {
    survives_kills("redb");
}

#[test]
fn fjall() {
    survives_kills("fjall");
}
