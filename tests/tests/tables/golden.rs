//! The layout of a stored table, which no release may change.

use crate::{
    Map,
    issues::{ByLabel, Issue, filled, ids, issue},
    row,
};
use schottky::Query;
use schottky_table::Tables;

row!(notes: #[table(name = "notes", key = Key(id))] #[index(ById(#[key(desc)] id))] { id: u32, text: String, old: bool });
row!(memos: #[table(name = "memos", was = "notes", key = Key(id), removed(old, ById))] #[index(ByText(text), unique)] { id: u32, text: String });

/// A table with each kind of index, and a renamed one whose migration is unfinished.
fn written() -> Map {
    let mut tables = Tables::new(filled(6));
    tables.migrate::<notes::R>().unwrap();
    (0..3).for_each(|id| tables.insert(&notes::R { id, text: format!("text {id}"), old: true }).unwrap());
    assert!(!tables.migrate_some::<memos::R>(4).unwrap().is_done());
    tables.into_inner()
}

fn golden() -> Map {
    let pair = |line: &str| {
        line.split_once(':').map(|(key, value)| (hex::decode(key).unwrap(), hex::decode(value).unwrap())).unwrap()
    };
    include_str!("../../golden/tables.txt").lines().map(pair).collect()
}

#[test]
fn the_same_calls_store_the_same_bytes() {
    let text: String =
        written().iter().map(|(key, value)| format!("{}:{}\n", hex::encode(key), hex::encode(value))).collect();
    assert!(written() == golden(), "the layout has changed, and is now:\n{text}");
}

#[test]
fn the_stored_tables_open_as_they_are_and_their_migration_goes_on() {
    let mut map = golden();
    assert!(Tables::new(&mut map).migrate::<Issue>().unwrap().changes().is_empty() && map == golden());
    let mut tables = Tables::new(map);
    assert!(tables.verify::<Issue>().unwrap().is_sound());
    let labelled = Query::<ByLabel>::all();
    assert!(tables.find(&labelled).unwrap().map(Result::unwrap).eq([1, 2, 4, 5].map(issue)));
    assert_eq!(ids(tables.page(&labelled, Some("NGKZSwIBYnVnAAI"), 9).unwrap().rows), [4, 5]);

    assert_eq!(tables.migrate::<memos::R>().unwrap().rows_done(), 6);
    assert_eq!(tables.get(&memos::ByText { text: "text 2".into() }).unwrap().unwrap().id, 2);
}

#[test]
fn a_later_layout_is_refused() {
    let mut map = golden();
    map.range_mut(..vec![1]).for_each(|(_, record)| record[1] = 2);
    let mut tables = Tables::new(map);
    crate::refused(tables.put(&issue(1)), schottky_table::ErrorKind::Incompatible, &["later release"]);
    crate::refused(tables.migrate::<Issue>(), schottky_table::ErrorKind::Incompatible, &["later release"]);
}
