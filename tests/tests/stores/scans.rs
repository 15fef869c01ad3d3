//! What is particular to one store's scans.

use schottky::{Key, OrderedKey, Query};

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
