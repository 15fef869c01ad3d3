//! Stored rows and entries that are wrong.

use crate::{
    Map,
    issues::{ByDue, ByEmail, ByLabel, ByStatus, Issue, IssueKey, filled, issue},
    refused,
};
use schottky::{OrderedKey, Query};
use schottky_table::{ErrorKind, Tables};

/// The prefixes of a new table count from 1.
fn stored(number: u8, key: &impl OrderedKey) -> Vec<u8> {
    [vec![number + 1], key.to_vec()].concat()
}

fn key(id: u64) -> IssueKey {
    IssueKey { tenant: 1, id }
}

fn problems(map: &Map) -> Vec<String> {
    let report = Tables::new(map).verify::<Issue>().unwrap();
    assert_eq!(report.is_sound(), report.problems().is_empty());
    report
        .problems()
        .iter()
        .map(|problem| format!("{} {}", problem.index().unwrap(), IssueKey::decode(&problem.row_keys()[0]).unwrap().id))
        .collect()
}

#[test]
fn a_row_that_does_not_decode_is_an_error_in_its_place_and_can_be_deleted() {
    let mut map = filled(5);
    map.get_mut(&stored(0, &key(2))).unwrap().truncate(9);
    assert_eq!(problems(&map), ["IssueKey 2"]);
    let before = map.clone();
    let mut tables = Tables::new(&mut map);
    assert!(tables.find(&Query::<ByDue>::all()).unwrap().map(|row| row.ok().map(|row| row.id)).eq([
        Some(4),
        None,
        Some(0),
        Some(1),
        Some(3)
    ]));
    refused(tables.get(&key(2)), ErrorKind::Damaged, &["id: 2", "does not decode"]);
    refused(tables.put(&issue(2)), ErrorKind::Damaged, &[]);
    refused(tables.page(&Query::<IssueKey>::all(), None, 3), ErrorKind::Damaged, &[]);
    assert!(tables.page(&Query::<IssueKey>::all(), None, 2).unwrap().next.is_some());
    refused(tables.delete_where(&Query::<IssueKey>::all()), ErrorKind::Damaged, &[]);
    refused(tables.rebuild::<Issue>(), ErrorKind::Incompatible, &["id: 2"]);
    assert!(map == before);

    let mut without = filled(5);
    Tables::new(&mut without).delete(&key(2)).unwrap();
    assert_eq!(Tables::new(&mut map).delete(&key(2)).unwrap(), None);
    assert!(map == without);
}

#[test]
fn a_damaged_row_past_the_first_batch_stops_a_delete_before_it_starts() {
    let mut map = filled(600);
    map.insert(stored(0, &key(599)), vec![]);
    let before = map.clone();
    refused(Tables::new(&mut map).delete_where(&Query::<IssueKey>::all()), ErrorKind::Damaged, &["id: 599"]);
    assert!(map == before);
}

#[test]
fn count_reads_rows_only_where_the_index_cannot_settle_it() {
    let mut map = filled(6);
    map.range_mut(vec![1]..vec![2]).for_each(|(_, row)| row.clear());
    let (tables, l) = (Tables::new(&map), Query::<ByLabel>::columns());
    assert_eq!(tables.count(&Query::<IssueKey>::all()).unwrap(), 6);
    assert_eq!(tables.count(&Query::<ByStatus>::all()).unwrap(), 6);
    assert_eq!(tables.count(&Query::<ByEmail>::all()).unwrap(), 5);
    assert_eq!(tables.count(&l.labels.is("bug")).unwrap(), 4);
    refused(tables.count(&l.labels.any_of(["bug", "ui"])), ErrorKind::Damaged, &[]);
}

#[test]
fn verify_names_each_entry_that_is_missing_or_stray_and_rebuild_mends_them() {
    let mut map = filled(5);
    map.remove(&stored(2, &ByDue { due: Some(-2), tenant: 1, id: 2 })).unwrap();
    map.insert(stored(2, &ByDue { due: Some(7), tenant: 1, id: 3 }), vec![]);
    map.insert(stored(4, &ByLabel { tenant: 1, labels: "ui".into(), id: 9 }), vec![]);
    assert_eq!(problems(&map), ["ByDue 2", "ByDue 3", "ByLabel 9"]);

    let mut tables = Tables::new(&mut map);
    refused(
        tables.page(&Query::<ByDue>::columns().due.is(Some(7)), None, 9),
        ErrorKind::Damaged,
        &["id: 3", "do not give"],
    );
    refused(tables.page(&Query::<ByLabel>::all(), None, 9), ErrorKind::Damaged, &["id: 9", "is not there"]);
    tables.rebuild::<Issue>().unwrap();
    assert!(problems(&map).is_empty() && map.len() == filled(5).len());
}

#[test]
fn a_unique_entry_is_removed_only_if_it_names_the_row() {
    let (mut map, entry) = (filled(3), stored(3, &ByEmail { tenant: 1, email: issue(1).email.unwrap() }));
    map.insert(entry.clone(), key(2).to_vec());
    Tables::new(&mut map).delete(&key(1)).unwrap();
    assert_eq!(map[&entry], key(2).to_vec());
}

#[test]
fn a_row_under_another_rows_key_and_a_cut_entry_are_errors() {
    let mut map = filled(3);
    map.insert(stored(0, &key(1)), map[&stored(0, &key(2))].clone());
    map.insert(vec![2, 1], vec![]);
    let tables = Tables::new(&map);
    refused(tables.get(&key(1)), ErrorKind::Damaged, &["another primary key"]);
    refused(tables.count(&Query::<ByStatus>::all()), ErrorKind::Damaged, &["`ByStatus`"]);
    assert_eq!(tables.verify::<Issue>().unwrap().problems().len(), 2);
}
