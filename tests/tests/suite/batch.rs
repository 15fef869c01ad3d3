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

/// Enough keys to be dealt into buckets: common and rare ones, with and without a shared front, and the extremes.
#[test]
fn a_large_batch_sorts_stably_on_one_thread_and_on_all() {
    for (len, front) in [(33_000, &b"a shared front"[..]), (135_000, b"")] {
        let key = |row: u64| {
            let noise = row.wrapping_mul(0x9e37_79b9_7f4a_7c15);
            let common = vec![[0, 7, 0xff][row as usize % 3]; (noise >> 40) as usize % 24];
            [front, &common, &noise.to_be_bytes()[..(noise >> 50) as usize % 4]].concat()
        };
        let mut model: Vec<_> = (0..len).map(key).enumerate().collect();
        let mut batch = KeyBatch::new();
        model.iter().for_each(|(_, key)| batch.push_bytes(key));
        let mut parallel = batch.clone();
        batch.sort();
        parallel.par_sort();
        model.sort_by(|a, b| a.1.cmp(&b.1));
        assert!(batch.indexed().eq(model.iter().map(|(row, key)| (*row, &key[..]))));
        assert!(parallel.indexed().eq(batch.indexed()));
    }
}

#[test]
fn a_parallel_iterator_extends_a_batch_in_its_own_order() {
    use rayon::prelude::*;

    #[derive(schottky::OrderedKey)]
    struct Name(String);

    let name = |row: u32| Name(row.to_string());
    let mut batch: KeyBatch = (0..1000).into_par_iter().map(name).collect();
    batch.par_extend((1000..2000).into_par_iter().filter(|row| *row < 1500).map(name));
    assert!(batch.indexed().eq((0..1500).map(name).collect::<KeyBatch>().indexed()));
}
