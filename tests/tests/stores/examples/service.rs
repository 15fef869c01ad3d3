//! The `service` example, on the blocking stores.

use super::{
    programs::{assert_refuses, output},
    tracker::{check, service},
};
use std::{
    io::{BufRead, BufReader},
    process::Stdio,
};

fn on_each_store(test: impl Fn(&[&str])) {
    for store in ["redb", "fjall"] {
        test(&["--store", store, tempfile::tempdir().unwrap().path().join(store).to_str().unwrap()]);
    }
}

#[test]
fn it_keeps_and_lists_issues() {
    on_each_store(check);
}

#[test]
fn a_migration_that_is_killed_goes_on_where_it_was() {
    let rows_done = |line: &str| line.split(' ').next().unwrap().parse::<u64>().unwrap();
    on_each_store(|store| {
        output(&mut service(store, "seed 5000"));
        // It prints a line for each row, and cannot get further ahead of its reader than a pipe holds.
        let mut migration = service(store, "migrate --batch 1").stdout(Stdio::piped()).spawn().unwrap();
        let mut progress = BufReader::new(migration.stdout.take().unwrap()).lines();
        let seen = rows_done(&progress.nth(20).unwrap().unwrap());
        migration.kill().unwrap();
        migration.wait().unwrap();

        assert_refuses(&mut service(store, "owned 7"), "still being built");
        assert_eq!(output(&mut service(store, "verify")), "5000\n");
        assert!(rows_done(&output(&mut service(store, "migrate --batch 100"))) >= seen + 100);
        assert_eq!(output(&mut service(store, "owned 7 --limit 100")).lines().count(), 67);
    });
}
