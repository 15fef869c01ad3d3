//! The keys and bounds to which stores give meanings of their own.

use schottky::KeyRange;

/// In order. `[1]` is both bounds of an empty range.
pub const AWKWARD_KEYS: [&[u8]; 8] = [&[0], &[0, 0], &[1], &[1, 0], &[1, 0xff], &[3], &[0xff], &[0xff, 0xff]];

/// Every range between awkward bounds, equal and reversed ones too, with the keys that a plain comparison puts in it.
pub fn awkward_ranges() -> impl Iterator<Item = (KeyRange, Vec<Vec<u8>>)> {
    let bounds = || AWKWARD_KEYS.into_iter().chain([&[][..], &[2], &[0xff; 3]]);
    bounds().flat_map(move |start| {
        bounds().map(Some).chain([None]).map(move |end| {
            let inside = AWKWARD_KEYS.into_iter().filter(|&key| start <= key && end.is_none_or(|end| key < end));
            (KeyRange::new(start, end), inside.map(Vec::from).collect())
        })
    })
}
