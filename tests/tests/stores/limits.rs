//! The stores' limits that `docs/stores.md` warns of, and the ranges that keep within them.

use crate::{
    adapters::{Fjall, Heed},
    ranges::{AWKWARD_KEYS, awkward_ranges},
    suite::Store,
};
use schottky::{Key, KeyRange};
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
fn fjall_panics_on_an_empty_or_long_key() {
    let store = Fjall::<false>::open();
    for len in [0, 65_536] {
        let write = || store.database.batch().insert(&store.keyspace, vec![7; len], []);
        assert!(catch_unwind(AssertUnwindSafe(write)).is_err(), "{len}");
    }
}

#[test]
fn fjall_never_opens_again_after_an_empty_key_is_inserted() {
    let directory = tempfile::tempdir().unwrap();
    let open = || fjall::Database::builder(&directory).open().unwrap();
    let insert = |key: &[u8]| open().keyspace("keys", Default::default).unwrap().insert(key, []).unwrap();
    insert(b"a");
    assert!(catch_unwind(|| drop(open())).is_ok());
    assert!(catch_unwind(|| insert(b"")).is_err());
    assert!(catch_unwind(|| drop(open())).is_err());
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
