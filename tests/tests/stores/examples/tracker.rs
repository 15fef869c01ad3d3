//! What the `service` example must do on every store.

use super::programs::{assert_refuses, example, output};
use std::process::Command;

pub fn service(store: &[&str], words: &str) -> Command {
    let mut command = example("service");
    command.args(store).args(words.split(' '));
    command
}

/// The ids of a list, and its cursor of this name.
fn list(store: &[&str], words: &str, cursor: &str) -> (Vec<u64>, Option<String>) {
    let printed = output(&mut service(store, words));
    let ids = printed.lines().filter_map(|line| line.split_whitespace().next()?.parse().ok()).collect();
    (ids, printed.lines().find_map(|line| Some(line.strip_prefix(cursor)?.strip_prefix(": ")?.into())))
}

/// `store` is the arguments that open an empty one.
pub fn check(store: &[&str]) {
    let run = |words| output(&mut service(store, words));
    run("seed 60");
    assert_refuses(&mut service(store, "owned 7"), "the index `ActiveByOwner` is new");
    run("migrate --batch 25");
    assert_refuses(&mut service(store, "seed 1"), "lacks the stored index `ActiveByOwner`");

    run("open 100 Crash --owner 7 --slug crash --labels bug,ui");
    assert_refuses(&mut service(store, "open 101 Again --slug crash"), "`BySlug`");
    run("move 57 done");
    assert_eq!(list(store, "owned 7", "next"), (vec![100, 7], None));
    assert_eq!(list(store, "labelled ui,bug --limit 99", "next").0.len(), 37);

    let (first, next) = list(store, "newest open,doing --limit 3", "next");
    let (second, previous) =
        list(store, &format!("newest open,doing --limit 3 --cursor {}", next.unwrap()), "previous");
    assert_eq!([&first, &second], [&[100, 58, 55], &[54, 52, 51]]);
    assert_eq!(
        list(store, &format!("newest open,doing --limit 3 --cursor {}", previous.unwrap()), "previous"),
        (first, None)
    );
    assert_eq!([run("purge"), run("verify")], ["21\n", "40\n"]);
}
