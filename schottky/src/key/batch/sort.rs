//! Sorting keys by the few bytes of each that its entry holds, which leaves the keys themselves out of the cache.

/// The keys of a batch, in the order of pushing.
#[derive(Clone, Copy)]
pub(super) struct Keys<'a> {
    pub bytes: &'a [u8],
    pub ends: &'a [usize],
}

impl<'a> Keys<'a> {
    #[inline]
    fn start(self, index: usize) -> usize {
        index.checked_sub(1).map_or(0, |before| self.ends[before])
    }

    #[inline]
    pub fn get(self, index: usize) -> &'a [u8] {
        &self.bytes[self.start(index)..self.ends[index]]
    }

    /// Sixteen bytes of a key from `depth` on, with zeros for those past its end.
    #[inline(always)]
    pub fn window(self, index: usize, depth: usize) -> u128 {
        /// The first `len` bytes, for each `len`.
        static MASKS: [u128; 17] = {
            let (mut masks, mut len) = ([u128::MAX; 17], 0);
            while len < 16 {
                masks[len] = !(u128::MAX >> (8 * len));
                len += 1;
            }
            masks
        };
        let start = self.start(index) + depth;
        let rest = self.bytes.get(start..).unwrap_or_default();
        // Reading on into the next key spares a branch on this one's length.
        let window = rest.first_chunk().copied().unwrap_or_else(|| padded(rest));
        u128::from_be_bytes(window) & MASKS[self.ends[index].saturating_sub(start).min(16)]
    }
}

#[cold]
fn padded(short: &[u8]) -> [u8; 16] {
    let mut window = [0; 16];
    window[..short.len()].copy_from_slice(short);
    window
}

/// A *digit*, the part of a key that is being sorted on, above the key's index.
#[derive(Clone, Copy, Default)]
pub(super) struct Entry(u128);

const DIGIT_LEN: usize = 11;
const INDEX_MASK: u128 = u128::MAX >> (8 * DIGIT_LEN);

impl Entry {
    /// An entry with no digit yet.
    #[inline]
    pub fn unsorted(index: usize) -> Self {
        assert!(index as u128 <= INDEX_MASK, "a batch holds at most 2^40 keys");
        Self(index as u128)
    }

    /// The entry of a key that has been pushed, with its digit from `depth` on.
    #[inline(always)]
    pub fn new(keys: Keys<'_>, index: usize, depth: usize) -> Self {
        Self(keys.window(index, depth) & !INDEX_MASK | index as u128)
    }

    #[inline]
    pub fn index(self) -> usize {
        (self.0 & INDEX_MASK) as usize
    }

    #[inline]
    fn digit(&self) -> u128 {
        self.0 | INDEX_MASK
    }
}

/// Sorts entries whose keys, padded with zeros, agree up to `depth`, and whose digits start there.
#[inline]
pub(super) fn sort(keys: Keys<'_>, entries: &mut [Entry], depth: usize) {
    /// Up to this many keys are quicker to compare whole.
    const FEW: usize = 4;
    // A stack, since keys can be too long to recurse on.
    let mut runs = alloc::vec::Vec::new();
    let mut next = Some((entries, depth));
    while let Some((run, depth)) = next {
        run.sort_unstable_by_key(Entry::digit);
        let depth = depth + DIGIT_LEN;
        for ties in run.chunk_by_mut(|a, b| a.digit() == b.digit()).filter(|ties| ties.len() > 1) {
            if ties.len() <= FEW {
                ties.sort_unstable_by_key(|entry| (keys.get(entry.index()), entry.index()));
                continue;
            }
            let mut longest = 0;
            for entry in ties.iter_mut() {
                longest = longest.max(keys.get(entry.index()).len());
                *entry = Entry::new(keys, entry.index(), depth);
            }
            if longest > depth {
                runs.push((ties, depth));
            } else {
                // They differ only in how many zeros they end with.
                ties.sort_unstable_by_key(|entry| (keys.get(entry.index()).len(), entry.index()));
            }
        }
        next = runs.pop();
    }
}
