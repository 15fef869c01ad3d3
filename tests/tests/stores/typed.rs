//! Keys and ranges that know their type.

use crate::{
    adapters::{Heed, Redb},
    ranges::awkward_ranges,
    suite::Store,
};
use redb::ReadableTable;
use schottky::{__private::StoredKey, ErrorKind, Key, OrderedKey, TypedRange};
use schottky_schema::redb::open_table;
use std::collections::HashSet;

/// It has neither `Ord`, `Hash` nor `Clone`.
#[derive(OrderedKey, Debug, PartialEq)]
struct Lap {
    #[key(desc)]
    speed: f32,
}

fn lap(speed: f32) -> Key<Lap> {
    Key::from(&Lap { speed })
}

#[test]
fn a_key_compares_and_hashes_as_its_bytes() {
    assert!(lap(2.0) < lap(1.0));
    let set = HashSet::from([lap(f32::NAN), lap(f32::NAN).clone(), lap(1.0)]);
    assert_eq!(set.len(), 2);
    assert!(set.contains(&Key::from_bytes(Lap { speed: 1.0 }.to_vec())));
}

#[test]
fn a_typed_range_is_the_untyped_one() {
    assert_eq!(Lap::prefix().speed(1.0).typed_range().to_untyped(), Lap::prefix().speed(1.0).range());
    for (range, _) in awkward_ranges() {
        let typed = TypedRange::from_untyped(&range);
        assert_eq!(typed.to_untyped(), range);
        assert_eq!(typed.after(&lap(1.0)).to_untyped(), range.after(lap(1.0).as_bytes()));
        assert_eq!(typed.before(&lap(1.0)).to_untyped(), range.before(lap(1.0).as_bytes()));
    }
}

/// A sound key on each side of one that is cut short.
fn damaged_laps() -> [Key<Lap>; 3] {
    [lap(3.0), Key::from_bytes(&lap(2.0).as_bytes()[..3]), lap(1.0)]
}

fn assert_damage_is_an_error(keys: impl Iterator<Item = Key<Lap>>) {
    let decoded: Vec<_> = keys.map(|key| key.decode().map_err(|error| error.kind())).collect();
    assert_eq!(decoded, [Ok(Lap { speed: 3.0 }), Err(ErrorKind::Truncated), Ok(Lap { speed: 1.0 })]);
}

#[test]
fn a_damaged_key_in_redb_is_an_error() {
    let store = Redb::open();
    let transaction = store.0.begin_write().unwrap();
    let mut table = open_table::<Lap, (), _>(&transaction, "laps").unwrap();
    for key in damaged_laps() {
        table.insert(key, ()).unwrap();
    }
    let entries = table.range(Lap::prefix().speed_in(0.0..).typed_range().bounds()).unwrap();
    assert_damage_is_an_error(entries.map(|entry| entry.unwrap().0.value()));
}

#[test]
fn a_damaged_key_in_heed_is_an_error() {
    let store = Heed::open();
    let (table, mut transaction) = (store.table.remap_key_type::<StoredKey<Lap>>(), store.env.write_txn().unwrap());
    for key in damaged_laps() {
        table.put(&mut transaction, &key, &()).unwrap();
    }
    let entries = table.range(&transaction, &Lap::prefix().speed_in(0.0..).typed_range()).unwrap();
    assert_damage_is_an_error(entries.map(|entry| entry.unwrap().0));
}

#[test]
fn a_redb_table_outlives_a_rename_and_takes_keys_that_borrow() {
    #[derive(OrderedKey)]
    struct Old {
        path: String,
    }
    #[derive(OrderedKey)]
    struct File<'a> {
        path: &'a str,
    }

    let store = Redb::open();
    let transaction = store.0.begin_write().unwrap();
    open_table::<Old, u8, _>(&transaction, "files").unwrap().insert(Key::from(&Old { path: "a".into() }), 1).unwrap();
    transaction.commit().unwrap();

    let transaction = store.0.begin_write().unwrap();
    let mut table = open_table::<File<'static>, u8, _>(&transaction, "files").unwrap();
    let path = String::from("b");
    table.insert(Key::from(&File { path: &path }), 2).unwrap();
    let entries = table.range(File::prefix().path_in(..=path.as_str()).typed_range().bounds()).unwrap();
    assert!(entries.map(|entry| entry.unwrap().1.value()).eq([1, 2]));
}
