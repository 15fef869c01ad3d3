//! The orders of the `service` example, beside a plain model of them.

use super::programs::{assert_refuses, example, output};
use std::{cmp::Reverse, collections::BTreeMap, path::Path, process::Command};

type Model = BTreeMap<usize, (&'static str, &'static str, usize)>;

fn orders(file: &Path, words: &str) -> Command {
    let mut command = example("service");
    command.arg(file).arg("orders").args(words.split_whitespace());
    command
}

/// The lines of all pages, each of which but the last is full.
fn paged(file: &Path, words: &str) -> Vec<String> {
    let (mut lines, mut cursor) = (Vec::new(), String::new());
    loop {
        let printed = output(&mut orders(file, &format!("{words} --limit 2 {cursor}")));
        let (page, more) = printed.split_once("more: ").unwrap_or((&printed, ""));
        lines.extend(page.lines().map(String::from));
        assert!(page.lines().count() <= 2 && (cursor.is_empty() || !page.is_empty()) && lines.len() < 100);
        if more.is_empty() {
            return lines;
        }
        assert_eq!(page.lines().count(), 2);
        cursor = more.into();
    }
}

fn lines<O: Ord>(model: &Model, rank: impl Fn(&'static str, &'static str, usize) -> Option<O>) -> Vec<String> {
    let ranked = model.iter().filter_map(|(id, &(customer, status, total))| {
        Some(((rank(customer, status, total)?, id), format!("{id} {customer} {status} {total}")))
    });
    BTreeMap::from_iter(ranked).into_values().collect()
}

#[test]
fn the_indexes_and_the_history_follow_every_update_and_delete() {
    let directory = tempfile::tempdir().unwrap();
    let file = &directory.path().join("shop.redb");
    let mut history = vec![Model::new()];
    for step in 0..36 {
        let (mut model, id) = (history[step].clone(), step * 5 % 9 * 100);
        let words = if step % 4 == 3 && model.remove(&id).is_some() {
            format!("delete {id}")
        } else {
            let (customer, status) = (["Åsa", "Bo", "Åsa", "Asar"][step % 4], ["open", "paid", "sent"][step / 2 % 3]);
            model.insert(id, (customer, status, step % 5 * 100));
            format!("put {id} {customer} {status} {}", step % 5 * 100)
        };
        assert_eq!(output(&mut orders(file, &words)), format!("version {}\n", step + 1));
        if step % 12 == 11 {
            let by_status = lines(&model, |_, status, total| {
                (status != "paid" && total >= 100).then_some((status, Reverse(total)))
            });
            assert_eq!(paged(file, "status sent,open,lost --min-total 100"), by_status);
            assert_eq!(paged(file, "customer ASA"), lines(&model, |customer, _, _| (customer == "Åsa").then_some(())));
        }
        history.push(model);
    }
    for (words, version) in [("list --as-of 0", 0), ("list --as-of 11", 11), ("list --as-of 12", 12), ("list", 36)] {
        assert_eq!(paged(file, words), lines(&history[version], |_, _, _| Some(())));
    }
}

#[test]
fn a_missing_order_and_a_foreign_cursor_are_refused() {
    let directory = tempfile::tempdir().unwrap();
    let file = &directory.path().join("shop.redb");
    for words in ["put 1 Bo open 5", "put 2 Bo open 5", "put 2 Bo open 5"] {
        output(&mut orders(file, words));
    }
    assert_eq!(paged(file, "status open"), ["1 Bo open 5", "2 Bo open 5"]);
    assert_refuses(&mut orders(file, "delete 3"), "there is no order 3");
    assert_refuses(&mut orders(file, "list --after xyz"), "not a cursor");
    let printed = output(&mut orders(file, "list --limit 1"));
    let cursor = printed.split_once("more: ").unwrap().1;
    assert_refuses(&mut orders(file, &format!("status open {cursor}")), "not a cursor of this listing");
}
