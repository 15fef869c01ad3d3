//! Each kind of edit to a row type, against the rows that the first version stored.

use crate::{Map, refused, row};
use schottky::{OrderedKey, Query};
use schottky_table::{Change, ErrorKind, Migration, Row, TableKey, Tables};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, OrderedKey, Serialize, Deserialize)]
pub enum State {
    Active,
    Deleted,
}

row!(first: #[table(name = "t", key = Key(id))] #[index(ByCost(cost), filter = self.cost < 4)] #[index(ByState(state))]
    { id: u32, cost: u16, state: State, note: String });

/// Ten rows, of which the last two have the same note.
fn stored() -> Map {
    let mut tables = Tables::new(Map::new());
    assert_eq!(tables.migrate::<first::R>().unwrap().changes(), [Change::TableCreated]);
    for id in 0..10 {
        let state = if id == 7 { State::Deleted } else { State::Active };
        tables.insert(&first::R { id, cost: id as u16, state, note: format!("note {}", id.min(8)) }).unwrap();
    }
    tables.into_inner()
}

/// Migrates whole and a row at a time, which must come to the same.
#[track_caller]
fn migrated<R: Row>() -> (Tables<Map>, Migration) {
    let (mut whole, mut stepwise) = (Tables::new(stored()), stored());
    let migration = whole.migrate::<R>().unwrap();
    assert!(migration.is_done() && whole.verify::<R>().unwrap().is_sound());
    while !Tables::new(&mut stepwise).migrate_some::<R>(1).unwrap().is_done() {
        assert!(Tables::new(&stepwise).verify::<R>().unwrap().is_sound());
    }
    assert!(whole.migrate::<R>().unwrap().changes().is_empty());
    let whole = whole.into_inner();
    assert!(whole == stepwise);
    (Tables::new(whole), migration)
}

#[track_caller]
fn refuses<R: Row>(kind: ErrorKind, words: &[&str]) {
    let mut map = stored();
    refused(Tables::new(&mut map).migrate::<R>(), kind, words);
    assert!(map == stored());
    if kind != ErrorKind::Duplicate {
        refused(Tables::new(&mut map).migrate_some::<R>(100), kind, words);
        assert!(map == stored());
    }
}

fn count<K: TableKey>(tables: &Tables<Map>) -> usize {
    tables.count(&Query::<K>::all()).unwrap()
}

fn without_catalog(mut map: Map) -> Map {
    map.split_off(&vec![1])
}

fn holds(map: &Map, text: &str) -> bool {
    map.values().any(|value| value.windows(text.len()).any(|window| window == text.as_bytes()))
}

#[test]
fn spacing_paths_and_the_order_of_fields_are_no_change() {
    #[rustfmt::skip]
    row!(v: #[table(name = "t", key = Other(id))] #[index(ByState(state))] #[index(ByCost(cost), filter = self . cost<4)]
        { note: std::string::String, state: crate::migrations::State, id: u32, cost: u16 });
    let (tables, migration) = migrated::<v::R>();
    assert!(migration.changes().is_empty() && tables.into_inner() == stored());
}

#[test]
fn a_widened_filter_a_new_version_or_another_source_rebuilds_the_index() {
    row!(wide: #[table(name = "t", key = Key(id))] #[index(ByCost(cost), filter = self.cost < 8)] #[index(ByState(state), version = 2)]
        { id: u32, cost: u16, state: State, note: String });
    refused(
        Tables::new(stored()).count(&Query::<wide::ByCost>::all()),
        ErrorKind::NotMigrated,
        &["filter", "version", "migrate"],
    );
    let (tables, migration) = migrated::<wide::R>();
    assert_eq!((count::<wide::ByCost>(&tables), migration.changes().len()), (8, 2));
    assert_eq!(tables.into_inner().len(), stored().len() + 4);
}

#[test]
fn fields_that_swap_their_serde_names_rebuild_what_reads_them() {
    row!(a: #[table(name = "t", key = Key(id))] #[index(ByFrom(from))] { id: u8, from: u8, to: u8 });
    row!(b: #[table(name = "t", key = Key(id))] #[index(ByFrom(from))] { id: u8, #[serde(rename = "to")] from: u8, #[serde(rename = "from")] to: u8 });
    row!(c: #[table(name = "t", key = Key(id))] #[index(ByFrom(from))] { #[serde(rename = "to")] id: u8, from: u8, #[serde(rename = "id")] to: u8 });
    let mut tables = Tables::new(Map::new());
    tables.migrate::<a::R>().unwrap();
    tables.insert(&a::R { id: 1, from: 2, to: 3 }).unwrap();
    refused(tables.migrate_some::<c::R>(0), ErrorKind::Incompatible, &["another primary key", "copy the rows"]);
    tables.migrate::<b::R>().unwrap();
    assert_eq!(tables.count(&Query::<b::ByFrom>::columns().from.is(3)).unwrap(), 1);
}

#[test]
fn a_safe_edit_of_a_key_rewrites_no_key() {
    #[derive(Clone, Copy, Debug, PartialEq, OrderedKey, Serialize, Deserialize)]
    pub enum State {
        Active,
        #[key(was = "Deleted")]
        #[serde(alias = "Deleted")]
        Removed,
        Archived,
    }
    #[derive(Row, Serialize, Deserialize)]
    #[table(name = "t", key = Key(#[key(was = "id")] number))]
    #[index(ByCost(cost), filter = self.cost < 4)]
    #[index(ByState(state))]
    struct Edited {
        #[serde(rename = "id")]
        number: u64,
        cost: u16,
        state: State,
        note: String,
    }
    let (tables, migration) = migrated::<Edited>();
    assert!(
        migration
            .changes()
            .iter()
            .all(|change| matches!(change, Change::KeyEdited { .. } | Change::FieldRetyped { .. }))
    );
    assert_eq!(tables.find(&Query::<ByState>::all()).unwrap().last().unwrap().unwrap().state, State::Removed);
    let map = tables.into_inner();
    assert!(!holds(&without_catalog(map.clone()), "Deleted"), "the alias could not be removed");
    assert!(without_catalog(map).keys().eq(without_catalog(stored()).keys()));
}

#[test]
fn an_index_is_built_again_if_its_field_may_be_read_as_another_value() {
    fn shout<'de, D: serde::Deserializer<'de>>(input: D) -> Result<String, D::Error> {
        String::deserialize(input).map(|text| text.to_uppercase())
    }
    #[derive(Clone, Debug, PartialEq, OrderedKey, Serialize, Deserialize)]
    #[key(transparent)]
    pub struct Shouted(#[serde(deserialize_with = "shout")] String);

    macro_rules! rebuilds {
        ($expected:literal, $(#[$serde:meta])* $field:ident: $ty:ty) => {{
            #[derive(Row, Serialize, Deserialize)]
            #[table(name = "t", key = Key(id))]
            #[index(ByText(#[key(was = "old")] $field))]
            struct After { id: u8, $(#[$serde])* $field: $ty }

            let mut tables = Tables::new(Map::new());
            tables.migrate::<before::R>().unwrap();
            tables.insert(&before::R { id: 1, old: "quiet".into() }).unwrap();
            let migration = tables.migrate::<After>().unwrap();
            assert_eq!(migration.changes().iter().any(|change| matches!(change, Change::IndexRebuilt { .. })), $expected);
            assert!(tables.verify::<After>().unwrap().is_sound());
        }};
    }
    row!(before: #[table(name = "t", key = Key(id))] #[index(ByText(old))] { id: u8, old: String });
    rebuilds!(true, #[serde(rename = "old")] text: Shouted);
    rebuilds!(true, #[serde(alias = "old")] text: Shouted);
    rebuilds!(true, #[serde(rename = "old", deserialize_with = "shout")] text: String);
    rebuilds!(false, #[serde(alias = "old")] text: Box<str>);
}

#[test]
fn an_enum_may_have_another_name_but_not_lack_a_stored_variant() {
    #[derive(Clone, Copy, Debug, PartialEq, OrderedKey, Serialize, Deserialize)]
    pub enum Phase {
        Active,
        Deleted,
        Archived,
    }
    #[derive(Row, Serialize, Deserialize)]
    #[table(name = "t", key = Key(id))]
    #[index(ByCost(cost), filter = self.cost < 4)]
    #[index(ByState(state))]
    struct Newer {
        id: u32,
        cost: u16,
        state: Phase,
        note: String,
    }
    let (mut tables, migration) = migrated::<Newer>();
    assert!(!migration.changes().iter().any(|change| matches!(change, Change::IndexRebuilt { .. })));
    tables.insert(&Newer { id: 99, cost: 0, state: Phase::Archived, note: String::new() }).unwrap();
    refused(tables.migrate_some::<first::R>(1), ErrorKind::Incompatible, &["id: 99", "Archived"]);
    assert_eq!(count::<ByState>(&tables), 11);
}

#[test]
fn a_rename_inside_a_keys_field_reaches_the_rows_or_is_refused() {
    macro_rules! version {
        ($module:ident, $($field:tt)*) => {
            mod $module {
                use super::*;

                #[derive(Debug, PartialEq, OrderedKey, Serialize, Deserialize)]
                pub struct Address { #[key(nulls_last)] $($field)*: Option<u32> }

                #[derive(Row, Serialize, Deserialize)]
                #[table(name = "t", key = Key(id))]
                #[index(ByHome(home))]
                pub struct R { pub id: u8, pub home: Address }
            }
        };
    }
    version!(old, pub zip);
    version!(undeclared, pub code);
    version!(no_alias, #[key(was = "zip")] pub code);
    version!(declared, #[key(was = "zip")] #[serde(alias = "zip")] pub code);

    let mut tables = Tables::new(Map::new());
    tables.migrate::<old::R>().unwrap();
    tables.insert(&old::R { id: 1, home: old::Address { zip: Some(7) } }).unwrap();
    refused(tables.migrate::<undeclared::R>(), ErrorKind::Incompatible, &["`home.zip`", "alias"]);
    refused(tables.migrate_some::<no_alias::R>(9), ErrorKind::Incompatible, &["`home.zip`", "alias"]);
    tables.migrate::<declared::R>().unwrap();
    assert_eq!(tables.get(&undeclared::Key { id: 1 }).unwrap().unwrap().home.code, Some(7));
    assert!(tables.verify::<undeclared::R>().unwrap().is_sound());
}

#[test]
fn a_fields_name_is_free_again_only_once_no_row_has_it() {
    row!(renamed: #[table(name = "t", key = Key(id), removed(ByCost, ByState, cost, state))] { id: u32, #[serde(alias = "note")] memo: Option<String> });
    row!(stripped: #[table(name = "t", key = Key(id), removed(ByCost, ByState, cost, state, note))] { id: u32, memo: Option<String> });
    row!(reusing: #[table(name = "t", key = Key(id), removed(cost, state))] { id: u32, memo: Option<String>, note: Option<String> });
    fn reuse_after<R: Row>(memo: Option<&str>) {
        let mut tables = Tables::new(stored());
        tables.migrate_some::<R>(15).unwrap();
        refused(tables.migrate::<reusing::R>(), ErrorKind::Incompatible, &["`note`", "finish the migration"]);
        tables.migrate::<R>().and_then(|_| tables.migrate::<reusing::R>()).unwrap();
        let last = tables.get(&reusing::Key { id: 9 }).unwrap().unwrap();
        assert_eq!((last.memo.as_deref(), last.note), (memo, None));
    }
    reuse_after::<renamed::R>(Some("note 8"));
    reuse_after::<stripped::R>(None);
}

#[test]
fn an_edit_of_the_primary_keys_bytes_is_refused() {
    macro_rules! keyed {
        ($module:ident, $($key:tt)*) => {
            row!($module: #[table(name = "t", key = Key($($key)*), removed(ByCost, ByState))] { id: u32, cost: u16, state: State, note: String });
            refuses::<$module::R>(ErrorKind::Incompatible, &["primary key", "copy the rows"]);
        };
    }
    keyed!(
        down,
        #[key(desc)]
        id
    );
    keyed!(longer, id, cost);
    keyed!(other, cost);
    keyed!(computed, id: u32 = self.id / 8 * 8 + self.id % 8 + self.id / 9);
}

#[test]
fn what_is_stored_is_deleted_only_if_it_is_declared_removed() {
    row!(lacking: #[table(name = "t", key = Key(id))] #[index(ByState(state))] { id: u32, cost: u16, state: State });
    refuses::<lacking::R>(ErrorKind::Incompatible, &["field `note`", "index `ByCost`", "removed("]);
    row!(v: #[serde(deny_unknown_fields)] #[table(name = "t", key = Key(id), removed(note, ByCost))] #[index(ByState(state))]
        { id: u32, cost: u16, state: State });
    let (mut tables, migration) = migrated::<v::R>();
    assert_eq!((migration.rows_done(), migration.passes()), (20, 2));
    refused(tables.migrate::<first::R>(), ErrorKind::Incompatible, &["missing field `note`"]);
    let map = tables.into_inner();
    assert!(!holds(&map, "note") && map.len() == stored().len() - 4);
}

#[test]
fn a_renamed_field_needs_its_alias_only_until_the_rows_are_migrated() {
    row!(undeclared: #[table(name = "t", key = Key(id), removed(ByCost, ByState))] { id: u32, cost: u16, state: State, memo: Option<String> });
    refuses::<undeclared::R>(ErrorKind::Incompatible, &["field `note`", "alias"]);
    refused(Tables::new(stored()).get(&undeclared::Key { id: 1 }), ErrorKind::NotMigrated, &["`memo`"]);

    row!(v: #[table(name = "t", key = Key(id), removed(ByCost, ByState))] { id: u32, cost: u16, state: State, #[serde(alias = "note")] memo: Option<String> });
    let mut half = Tables::new(stored());
    half.migrate_some::<v::R>(15).unwrap();
    refused(half.migrate::<undeclared::R>(), ErrorKind::Incompatible, &["`note`"]);
    let (tables, _) = migrated::<v::R>();
    assert_eq!(tables.get(&undeclared::Key { id: 1 }).unwrap().unwrap().memo.unwrap(), "note 1");
}

#[test]
fn a_new_fields_default_is_stored_once_so_that_its_index_stays_right() {
    fn next_serial() -> u64 {
        static NEXT: std::sync::atomic::AtomicU64 = std::sync::atomic::AtomicU64::new(0);
        NEXT.fetch_add(1, std::sync::atomic::Ordering::Relaxed)
    }
    #[derive(Row, Serialize, Deserialize)]
    #[table(name = "t", key = Key(id), removed(ByCost, ByState, cost, state, note))]
    #[index(BySerial(serial), unique)]
    struct Numbered {
        id: u32,
        #[serde(default = "next_serial")]
        serial: u64,
    }
    let mut tables = Tables::new(stored());
    tables.migrate::<Numbered>().unwrap();
    assert!(tables.verify::<Numbered>().unwrap().is_sound() && count::<BySerial>(&tables) == 10);
}

#[test]
fn rows_that_no_longer_decode_are_refused() {
    row!(added: #[table(name = "t", key = Key(id), removed(ByCost, ByState, note))] { id: u32, cost: u16, state: State, owner: u8 });
    refuses::<added::R>(ErrorKind::Incompatible, &["Key { id: 0 }", "missing field `owner`", "serde(default)"]);
    row!(retyped: #[table(name = "t", key = Key(id), removed(ByCost, ByState))] #[index(ById(id))] { id: u32, cost: u16, state: State, note: u8 });
    refuses::<retyped::R>(ErrorKind::Incompatible, &["does not decode"]);

    #[derive(OrderedKey, Serialize, Deserialize)]
    enum State {
        Active,
        #[key(was = "Deleted")]
        Removed,
    }
    #[derive(Row, Serialize, Deserialize)]
    #[table(name = "t", key = Key(id), removed(ByCost))]
    #[index(ByState(state))]
    struct NoAlias {
        id: u32,
        cost: u16,
        state: State,
        note: String,
    }
    refuses::<NoAlias>(ErrorKind::Incompatible, &["Key { id: 7 }", "Deleted"]);
}

row!(unique: #[table(name = "t", key = Key(id), removed(ByCost, ByState, cost))] #[index(ByNote(note), unique)] #[index(ById(id))]
    { id: u32, state: State, note: String });

#[test]
fn a_unique_index_over_duplicates_names_both_and_waits_until_they_are_mended() {
    refuses::<unique::R>(ErrorKind::Duplicate, &["`ByNote`", "id: 8", "id: 9"]);
    for (rows, mended) in [(1, 8), (1, 9), (100, 8), (100, 9)] {
        let mut tables = Tables::new(stored());
        let stop = std::iter::repeat_with(|| tables.migrate_some::<unique::R>(rows))
            .find(|step| !step.as_ref().is_ok_and(|step| !step.is_done()));
        refused(stop.unwrap(), ErrorKind::Duplicate, &["id: 8", "id: 9"]);
        refused(tables.migrate_some::<unique::R>(rows), ErrorKind::Duplicate, &[]);
        refused(tables.get(&unique::ByNote { note: "note 1".into() }), ErrorKind::Unfinished, &["`ByNote`"]);

        tables.put(&unique::R { id: mended, state: State::Active, note: "mended".into() }).unwrap();
        while !tables.migrate_some::<unique::R>(rows).unwrap().is_done() {}
        assert_eq!(tables.get(&unique::ByNote { note: "note 8".into() }).unwrap().unwrap().id, 17 - mended);
        assert!(tables.verify::<unique::R>().unwrap().is_sound());
    }
}

#[test]
fn an_older_program_reads_what_it_knows_and_writes_nothing() {
    row!(v: #[table(name = "t", key = Key(id))] #[index(ByCost(cost))] #[index(ByState(state))] #[index(ByNote(note))]
        { id: u32, cost: u16, state: State, note: String, extra: Option<u8> });
    let (mut tables, _) = migrated::<v::R>();
    let row = tables.get(&first::Key { id: 1 }).unwrap().unwrap();
    assert_eq!(count::<first::ByState>(&tables), 10);
    refused(tables.count(&Query::<first::ByCost>::all()), ErrorKind::NotMigrated, &[]);
    refused(tables.put(&row), ErrorKind::NotMigrated, &["`ByNote`", "`extra`"]);
    refused(tables.delete(&first::Key { id: 99 }), ErrorKind::NotMigrated, &[]);
    refused(tables.delete_where(&Query::<first::Key>::all()), ErrorKind::NotMigrated, &[]);
    refused(tables.migrate::<first::R>(), ErrorKind::Incompatible, &["older program"]);
}

#[test]
fn a_renamed_table_keeps_its_rows_and_its_old_name_is_not_taken_by_mistake() {
    row!(v: #[table(name = "u", was = "s", was = "t", key = Key(id))] #[index(ByCost(cost), filter = self.cost < 4)] #[index(ByState(state))]
        { id: u32, cost: u16, state: State, note: String });
    let (mut tables, migration) = migrated::<v::R>();
    assert_eq!(migration.changes(), [Change::TableRenamed { from: "t".into() }]);
    assert_eq!((tables.table_names().unwrap(), count::<v::Key>(&tables)), (vec!["u".into()], 10));
    refused(tables.get(&first::Key { id: 1 }), ErrorKind::NotMigrated, &["renamed to `u`"]);
    refused(tables.migrate::<first::R>(), ErrorKind::Incompatible, &["renamed to `u`"]);

    tables.drop_table("u").unwrap();
    assert_eq!(tables.migrate::<v::R>().unwrap().changes(), [Change::TableCreated]);
    let mut tables = migrated::<v::R>().0;
    tables.drop_table("t").unwrap();
    tables.migrate::<first::R>().unwrap();
    assert_eq!((count::<first::Key>(&tables), count::<v::Key>(&tables)), (0, 10));
    refused(tables.migrate::<v::R>(), ErrorKind::Incompatible, &["both `u` and `t`"]);
}

#[test]
fn a_store_that_holds_other_keys_is_refused() {
    for key in [&b""[..], b"\0", b"\0\0", b"\0\x01t\0", b"\x04", b"user/1", b"\xff"] {
        for mut map in [Map::new(), stored()] {
            map.insert(key.into(), b"theirs".into());
            let before = map.clone();
            let error = Tables::new(&mut map).migrate::<first::R>().unwrap_err();
            let is_in_our_record = key == b"\0\x01t\0" && map.len() > 1;
            assert_eq!(
                error.kind(),
                if is_in_our_record { ErrorKind::Damaged } else { ErrorKind::ForeignKeys },
                "{key:?}"
            );
            assert!(map == before);
        }
    }
}

#[test]
fn prefixes_stay_apart_after_hundreds_of_builds() {
    let mut tables = Tables::new(stored());
    for _ in 0..150 {
        tables.rebuild::<first::R>().unwrap();
    }
    assert!(tables.verify::<first::R>().unwrap().is_sound());
    assert_eq!(tables.into_inner().len(), stored().len());
}
