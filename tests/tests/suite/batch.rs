//! `KeyBatch` against the standard library's stable sort.

use proptest::prelude::*;
use schottky::KeyBatch;
use schottky_tests::seeded;

/// Keys with long shared fronts, of every length around a digit's, that often differ only by trailing zeros.
fn key() -> impl Strategy<Value = Vec<u8>> {
    (0..24_usize, prop::sample::select(vec![0, 7]), prop::collection::vec(prop::sample::select(vec![0, 8, 0xff]), 0..3))
        .prop_map(|(len, filler, end)| [vec![filler; len], end].concat())
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn sorting_is_stable_and_can_be_repeated(keys in prop::collection::vec(key(), 0..400)) {
        let (mut batch, mut model) = (KeyBatch::with_capacity(3, 3), Vec::new());
        for chunk in keys.chunks(150) {
            for key in chunk {
                model.push((model.len(), &key[..]));
                batch.push_bytes(key);
            }
            prop_assert!(batch.indexed().eq(model.iter().copied()));
            batch.sort();
            model.sort_by_key(|&(_, key)| key);
            prop_assert!(batch.indexed().rev().eq(model.iter().copied().rev()));
        }
        prop_assert_eq!((batch.len(), batch.is_empty(), batch.get(1)), (keys.len(), keys.is_empty(), model.get(1).map(|row| row.1)));
        batch.clear();
        batch.push_bytes(&[1]);
        prop_assert_eq!(format!("{batch:?} {:?}", batch.iter()), "[[1]] [[1]]");
    }
}

#[test]
fn long_equal_keys_need_no_deep_stack() {
    let mut batch = KeyBatch::new();
    for last in (0..8).rev() {
        batch.push_bytes(&[vec![0; 300_000], vec![last]].concat());
    }
    batch.sort();
    assert!(batch.iter().map(|key| key[300_000]).eq(0..8));
}
