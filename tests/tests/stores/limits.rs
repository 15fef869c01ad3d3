//! The stores' limits, and the keys and ranges that keep within them.

use crate::{
    adapters::{Fjall, Heed},
    ranges::{AWKWARD_KEYS, awkward_ranges},
    suite::Store,
};
use schottky::{ErrorKind, Key, KeyRange, stores::fjall_key};
use std::panic::{AssertUnwindSafe, catch_unwind};

#[test]
fn heed_refuses_an_empty_or_long_key_with_an_error() {
    let store = Heed::open();
    assert_eq!(store.env.max_key_size(), Heed::MAX_KEY_LEN);
    for len in [0, Heed::MAX_KEY_LEN + 1] {
        let result = store.table.put(&mut store.env.write_txn().unwrap(), &Key::from_bytes(vec![7; len]), &());
        assert!(matches!(result, Err(heed::Error::Mdb(heed::MdbError::BadValSize))), "{len}: {result:?}");
    }
}

#[test]
fn an_empty_or_long_key_is_stopped_before_fjall_journals_it() {
    let directory = tempfile::tempdir().unwrap();
    let with_keys = |work: &dyn Fn(&fjall::Keyspace)| {
        let database = fjall::Database::builder(&directory).open().unwrap();
        work(&database.keyspace("keys", Default::default).unwrap());
    };
    let key = |len| Key::<()>::from_bytes(vec![7; len]);
    with_keys(&|keys| {
        for len in [0, 65_536] {
            assert_eq!(fjall_key(key(len)).unwrap_err().kind(), ErrorKind::KeyLength);
            assert!(catch_unwind(AssertUnwindSafe(|| keys.insert(key(len), []))).is_err(), "{len}");
            assert!(catch_unwind(AssertUnwindSafe(|| keys.remove(key(len)))).is_err(), "{len}");
        }
        [1, 65_535].into_iter().for_each(|len| keys.insert(key(len), []).unwrap());
    });
    with_keys(&|keys| assert_eq!(keys.len().unwrap(), 2));
}

#[test]
fn fjall_panics_on_a_long_bound_that_is_not_shortened() {
    let store = Fjall::<false>::open();
    let range = KeyRange::new(&[], None).after(&[7; 65_535]);
    assert!(catch_unwind(AssertUnwindSafe(|| store.keyspace.range::<&[u8], _>(range.bounds()).count())).is_err());
}

#[test]
fn a_shortened_range_holds_the_same_short_keys() {
    for (range, inside) in awkward_ranges() {
        for max_len in 0..4 {
            let short = range.shortened(max_len);
            assert!(short.is_empty() || short.start().len().max(short.end().map_or(0, <[u8]>::len)) <= max_len);
            for key in AWKWARD_KEYS.into_iter().filter(|key| key.len() <= max_len) {
                assert_eq!(short.contains(key), inside.contains(&key.to_vec()), "{range:?}, {max_len}, {key:?}");
            }
        }
        assert_eq!(range.shortened(usize::MAX), range);
    }
}
