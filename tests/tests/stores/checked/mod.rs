//! Typed tables check their schemas when they are opened. One suite, for redb and heed.

mod in_heed;
mod in_redb;

use schottky::{Key, OrderedKey};

#[derive(OrderedKey)]
struct Visit {
    user: u64,
    time: u64,
}

#[derive(OrderedKey)]
struct Swapped {
    time: u64,
    user: u64,
}

#[derive(OrderedKey)]
enum Door {
    Open,
}

#[derive(OrderedKey)]
enum WiderDoor {
    Open,
    Shut,
}

fn visit() -> Key<Visit> {
    Key::from(&Visit { user: 7, time: 100 })
}

/// A count of rows, or the message of a refusal.
type Opened = Result<u64, String>;

trait Checked {
    fn new() -> Self;
    /// Opens a table in a write transaction, adds `keys`, and commits.
    fn write<K: OrderedKey + 'static>(&self, name: &str, keys: &[Key<K>]) -> Opened;
    fn read<K: OrderedKey + 'static>(&self, name: &str) -> Opened;
    /// Writes as a release did, with no record.
    fn write_unrecorded(&self, name: &str, keys: &[&[u8]]);
    fn set_record(&self, name: &str, record: &str);
    fn clear(&self, name: &str);
    fn rename(&self, from: &str, to: &str) -> Result<(), String>;
    fn adopt<K: OrderedKey + 'static>(&self, name: &str);
}

#[track_caller]
fn assert_refused<T>(opened: Result<T, impl ToString>, complaint: &str) {
    let message = opened.err().expect("a refusal").to_string();
    assert!(message.contains(complaint), "{message}");
}

const EDITED: &str = "was written with another key";

fn swapped_fields_are_refused<S: Checked>() {
    let store = S::new();
    assert_eq!(store.write("visits", &[visit()]), Ok(1));
    assert_refused(store.read::<Swapped>("visits"), "table `visits` was written with another key");
    assert_refused(store.write::<Swapped>("visits", &[]), EDITED);
    assert_eq!((store.read::<Visit>("visits"), store.write::<Swapped>("other", &[])), (Ok(1), Ok(0)));
}

fn only_a_write_records_a_safe_edit<S: Checked>() {
    let store = S::new();
    store.write("doors", &[Key::from(&Door::Open)]).unwrap();
    assert_eq!((store.read::<WiderDoor>("doors"), store.read::<Door>("doors")), (Ok(1), Ok(1)));
    assert_eq!(store.write("doors", &[Key::from(&WiderDoor::Shut)]), Ok(2));
    assert_refused(store.read::<Door>("doors"), "Shut");
}

fn an_empty_table_takes_any_schema<S: Checked>() {
    let store = S::new();
    store.write("table", &[visit()]).unwrap();
    store.clear("table");
    assert_eq!((store.write("table", &[Key::from(&Door::Open)]), store.read::<Door>("table")), (Ok(1), Ok(1)));
    assert_refused(store.read::<Visit>("table"), EDITED);
}

fn a_table_with_no_record_is_adopted_if_all_its_keys_decode<S: Checked>() {
    let store = S::new();
    store.write_unrecorded("visits", &[visit().as_bytes()]);
    assert_eq!(store.read::<Visit>("visits"), Ok(1));
    assert_refused(store.write::<Door>("visits", &[]), "has no record of its schema");
    assert_eq!(store.write::<Visit>("visits", &[]), Ok(1));
    assert_refused(store.read::<Swapped>("visits"), EDITED);

    store.write_unrecorded("damaged", &[visit().as_bytes(), b"\xff"]);
    assert_refused(store.write::<Visit>("damaged", &[]), "in the key ff");
    store.adopt::<Visit>("damaged");
    assert_eq!(store.write::<Visit>("damaged", &[]), Ok(2));
    assert_refused(store.read::<Swapped>("damaged"), EDITED);
}

fn a_record_moves_with_its_table<S: Checked>() {
    let store = S::new();
    store.write("index", &[visit()]).unwrap();
    store.write("new", &[1, 2].map(|time| Key::from(&Swapped { time, user: 7 }))).unwrap();
    assert!(store.rename("new", "index").is_err() && store.rename("missing", "other").is_err());
    store.clear("index");
    store.rename("new", "index").unwrap();
    assert_eq!(store.read::<Swapped>("index"), Ok(2));
    assert_refused(store.read::<Visit>("index"), EDITED);

    // A table with no record does not inherit that of its new name.
    store.clear("index");
    store.write_unrecorded("old", &[visit().as_bytes()]);
    store.rename("old", "index").unwrap();
    assert_eq!(store.write::<Visit>("index", &[]), Ok(1));
}

fn a_record_that_is_not_understood_is_refused<S: Checked>() {
    let store = S::new();
    store.write("visits", &[visit()]).unwrap();
    let file = schottky_schema::Schema::of::<Visit>().to_json();
    // Users' files hold this form.
    store.set_record("visits", &format!(r#"{{ "key": [{file}], "value": [] }}"#));
    assert_eq!(store.read::<Visit>("visits"), Ok(1));
    for (record, complaint) in [
        ("{", "in the record of its schema"),
        (r#"{"key":[{}],"value":[]}"#, "in the record of its schema"),
        (&format!(r#"{{"key":[{file}],"value":[],"more":[]}}"#), "not `key` and `value`"),
        (&format!(r#"{{"key":[{file}],"value":[{file}]}}"#), "in its value was 1, and is now 0"),
    ] {
        store.set_record("visits", record);
        assert_refused(store.read::<Visit>("visits"), complaint);
        assert_refused(store.write::<Visit>("visits", &[]), complaint);
    }
}

fn a_name_that_cannot_be_used_is_an_error<S: Checked>() {
    for name in ["", "schottky.schemas"] {
        assert_refused(S::new().write(name, &[visit()]), "cannot have this name");
    }
}

macro_rules! suite {
    ($store:ty) => {
        suite!($store => swapped_fields_are_refused, only_a_write_records_a_safe_edit, an_empty_table_takes_any_schema,
            a_table_with_no_record_is_adopted_if_all_its_keys_decode, a_record_moves_with_its_table,
            a_record_that_is_not_understood_is_refused, a_name_that_cannot_be_used_is_an_error);
    };
    ($store:ty => $($test:ident),*) => {$(
        #[test]
        fn $test() {
            super::$test::<$store>();
        }
    )*};
}

use suite;
