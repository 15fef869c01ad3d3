//! What is particular to one store's scans.

use crate::adapters::heed_env;
use heed::{
    CommitOrAbort, DatabaseFlags,
    types::{Bytes, Str},
};
use schottky::{Key, OrderedKey, Query, query::Store};

#[derive(OrderedKey)]
struct Seat {
    row: u16,
    number: u16,
}

fn seat(row: u16, number: u16) -> Key<Seat> {
    Key::from(&Seat { row, number })
}

fn seats() -> impl Iterator<Item = (u16, u16)> {
    (0..4).flat_map(|row| (0..100).map(move |number| (row, number)))
}

#[test]
fn a_scan_of_fjall_sees_none_of_the_writes_made_during_it() {
    let directory = tempfile::tempdir().unwrap();
    let database = fjall::SingleWriterTxDatabase::builder(&directory).open().unwrap();
    let keys = database.keyspace("keys", Default::default).unwrap();
    seats().for_each(|(row, number)| keys.insert(seat(row, number), []).unwrap());
    let mut rows = Vec::new();
    for entry in Query::<Seat>::columns().number.is(7).scan((&keys, &database.read_tx())).take(9) {
        let Seat { row, .. } = Seat::decode(&entry.unwrap().0).unwrap();
        keys.remove(seat(row + 1, 7)).unwrap();
        keys.insert(seat(row + 4, 7), []).unwrap();
        rows.push(row);
    }
    assert_eq!(rows, [0, 1, 2, 3]);
}

/// How many rows each kind of scan gives, and how many errors. Only seats 7 and 9 match, with long and short gaps between.
fn rows_and_errors<S: Store<Seat> + Copy>(store: S) -> [(usize, usize); 5] {
    fn count<T, E>(rows: impl Iterator<Item = Result<T, E>>) -> (usize, usize) {
        rows.fold((0, 0), |(rows, errors), row| if row.is_ok() { (rows + 1, errors) } else { (rows, errors + 1) })
    }
    let s = Query::<Seat>::columns();
    let query = s.number.any_of([7, 9]);
    let mut both_ends = query.scan(store);
    [
        count(query.scan(store)),
        count(query.scan(store).rev()),
        count((0..).map_while(|turn| if turn % 2 == 0 { both_ends.next() } else { both_ends.next_back() })),
        count(query.clone().distinct_on(s.row).scan(store).rev()),
        count(query.order_by(s.number).scan(store)),
    ]
}

const ALL_MATCHES: [(usize, usize); 5] = [(8, 0), (8, 0), (8, 0), (4, 0), (8, 0)];

#[test]
fn a_scan_of_fjall_loads_no_separated_value_of_a_miss() {
    let directory = tempfile::tempdir().unwrap();
    let database = fjall::Database::builder(&directory).cache_size(0).open().unwrap();
    let separation =
        fjall::KvSeparationOptions::default().separation_threshold(100).compression(fjall::CompressionType::None);
    let options = || fjall::KeyspaceCreateOptions::default().with_kv_separation(Some(separation));
    let keys = database.keyspace("keys", options).unwrap();
    for (row, number) in seats() {
        keys.insert(seat(row, number), vec![b'x'; if [7, 9].contains(&number) { 1 } else { 200 }]).unwrap();
    }
    keys.rotate_memtable_and_wait().unwrap();
    // Only the misses' values are in these files, so reading one is now an error.
    for file in std::fs::read_dir(keys.path().join("blobs")).unwrap() {
        std::fs::write(file.unwrap().path(), []).unwrap();
    }
    assert!(keys.get(seat(0, 0)).is_err());
    assert_eq!(rows_and_errors((&keys, &database.snapshot())), ALL_MATCHES);
}

/// Lends `check` a database of the seats, where only the values of seats 7 and 9 are text.
fn with_heed(flags: DatabaseFlags, check: impl FnOnce((&heed::Database<Bytes, Str>, &heed::RwTxn))) {
    let directory = tempfile::tempdir().unwrap();
    let env = heed_env(&directory, 1);
    let created = env.create_databases_and_commit(env.write_txn().unwrap(), |opener, transaction| {
        let mut options = opener.database_options().types::<Bytes, Bytes>();
        options.name("seats").flags(flags).create(transaction).map(CommitOrAbort::<_, ()>::Commit)
    });
    let (database, mut transaction) = (created.unwrap().unwrap_commit(), env.write_txn().unwrap());
    for (row, number) in seats() {
        let value = if [7, 9].contains(&number) { b"a" } else { b"\xff" };
        database.put(&mut transaction, seat(row, number).as_bytes(), value).unwrap();
    }
    check((&database.remap_data_type(), &transaction));
}

#[test]
fn a_scan_of_heed_decodes_no_value_of_a_miss() {
    with_heed(DatabaseFlags::empty(), |store| {
        assert_eq!(rows_and_errors(store), ALL_MATCHES);
        assert!(Query::<Seat>::columns().number.is(8).scan(store).next().unwrap().is_err());
    });
}

#[test]
fn a_scan_of_heed_refuses_duplicates_and_another_order() {
    for (flags, complaint) in [(DatabaseFlags::DUP_SORT, "`DUP_SORT`"), (DatabaseFlags::REVERSE_KEY, "sort as bytes")] {
        with_heed(flags, |store| {
            assert_eq!(rows_and_errors(store), [(0, 1); 5]);
            let error = Query::<Seat>::all().scan(store).next().unwrap().unwrap_err().to_string();
            assert!(error.contains(complaint), "{error}");
        });
    }
}
