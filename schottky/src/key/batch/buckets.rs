//! Dealing a large batch into buckets, each of which can then be sorted within the cache, and on a core of its own.
//!
//! A sample of the keys gives the bounds of the buckets. The keys in one bucket share the first bytes of its bounds, so
//! the bytes that a sort [`Entry`] holds can start after those, and few keys have to be fetched again from memory.

use super::sort::{Entry, Keys, sort};
use alloc::{vec, vec::Vec};
use core::{array, hint::select_unpredictable as select, mem};

/// Up to this many entries fit the cache as they are.
const SMALL: usize = 1 << 15;
const BUCKETS: usize = 1 << 10;
/// How many keys one task deals.
const CHUNK: usize = 1 << 17;

/// Runs tasks that are independent of each other.
pub(super) trait Workers {
    fn each<T: Send>(tasks: Vec<T>, run: impl Fn(T) + Send + Sync);
}

pub(super) enum ThisThread {}

impl Workers for ThisThread {
    fn each<T: Send>(tasks: Vec<T>, run: impl Fn(T) + Send + Sync) {
        tasks.into_iter().for_each(run);
    }
}

struct Bounds {
    /// How many bytes all the keys start with. A key's *head* is the eight after those.
    shared: usize,
    /// The least head of each bucket, ascending. A head goes to the last bucket that could take it.
    least: Vec<u64>,
}

impl Bounds {
    #[inline]
    fn sample(keys: Keys<'_>) -> Self {
        const PER_BOUND: usize = 8;
        let (len, mut shared) = (keys.ends.len(), keys.get(0));
        for key in (1..len).map(|index| keys.get(index)) {
            if shared.is_empty() {
                break;
            } else if !key.starts_with(shared) {
                shared = &shared[..shared.iter().zip(key).take_while(|(a, b)| a == b).count()];
            }
        }
        let mut bounds = Self { shared: shared.len(), least: vec![0] };
        let mut sample: Vec<_> =
            (0..len).step_by(len / (BUCKETS * PER_BOUND) + 1).map(|at| bounds.head(keys, at)).collect();
        sample.sort_unstable();
        // A head that is sampled as a bound twice is a common one, and gets a bucket to itself.
        for same in sample.into_iter().skip(PER_BOUND).step_by(PER_BOUND).collect::<Vec<_>>().chunk_by(u64::eq) {
            bounds.least.extend([same[0], same[0].saturating_add(1)].iter().take(same.len()));
        }
        bounds.least.resize(BUCKETS, u64::MAX);
        bounds
    }

    #[inline(always)]
    fn head(&self, keys: Keys<'_>, index: usize) -> u64 {
        (keys.window(index, self.shared) >> 64) as u64
    }

    /// How many bytes the keys of a bucket share, once they are padded with zeros.
    #[inline]
    fn depth(&self, bucket: usize) -> usize {
        let greatest = self.least.get(bucket + 1).map_or(u64::MAX, |next| next.wrapping_sub(1));
        self.shared + (self.least[bucket] ^ greatest).leading_zeros() as usize / 8
    }

    /// Finds the buckets of the keys from `first` on. Several searches go in step, so that their loads overlap.
    #[inline]
    fn classify(&self, keys: Keys<'_>, first: usize, buckets: &mut [u16], counts: &mut [usize]) {
        const AT_ONCE: usize = 8;
        let least = &self.least[..BUCKETS];
        for (buckets, first) in buckets.chunks_mut(AT_ONCE).zip((first..).step_by(AT_ONCE)) {
            let heads: [_; AT_ONCE] = array::from_fn(|at| self.head(keys, first + at.min(buckets.len() - 1)));
            let mut found = [0; AT_ONCE];
            for level in (0..BUCKETS.ilog2()).rev() {
                for (found, head) in found.iter_mut().zip(heads) {
                    let middle = *found + (1 << level);
                    *found = select(least[middle % BUCKETS] <= head, middle, *found);
                }
            }
            for (bucket, found) in buckets.iter_mut().zip(found) {
                *bucket = found as u16;
                counts[found] += 1;
            }
        }
    }
}

/// Fills `order`, which has an entry for each key, in the order of the keys.
pub(super) fn sort_all<W: Workers>(keys: Keys<'_>, order: &mut [Entry]) {
    if order.len() <= SMALL {
        order.iter_mut().enumerate().for_each(|(index, entry)| *entry = Entry::new(keys, index, 0));
        return sort(keys, order, 0);
    }
    let bounds = Bounds::sample(keys);
    let depths: Vec<_> = (0..BUCKETS).map(|bucket| bounds.depth(bucket)).collect();
    let (mut buckets, mut counts) = (vec![0; order.len()], vec![vec![0; BUCKETS]; order.len().div_ceil(CHUNK)]);
    W::each(buckets.chunks_mut(CHUNK).zip(&mut counts).enumerate().collect(), |(chunk, (buckets, counts))| {
        bounds.classify(keys, chunk * CHUNK, buckets, counts);
    });

    // Each chunk has its own stretch of each bucket.
    let mut rest = &mut *order;
    let mut places: Vec<_> = counts.iter().map(|_| Vec::with_capacity(BUCKETS)).collect();
    for bucket in 0..BUCKETS {
        for (places, counts) in places.iter_mut().zip(&counts) {
            places.push(take_front(&mut rest, counts[bucket]).iter_mut());
        }
    }
    W::each(buckets.chunks(CHUNK).zip(places).enumerate().collect(), |(chunk, (buckets, mut places))| {
        for (index, bucket) in (chunk * CHUNK..).zip(buckets.iter().copied().map(usize::from)) {
            *places[bucket].next().expect("each key was counted") = Entry::new(keys, index, depths[bucket]);
        }
    });

    let mut rest = order;
    let runs = (0..BUCKETS).map(|bucket| take_front(&mut rest, counts.iter().map(|counts| counts[bucket]).sum()));
    W::each(runs.zip(depths).collect(), |(run, depth)| sort(keys, run, depth));
}

#[inline]
fn take_front<'a>(entries: &mut &'a mut [Entry], len: usize) -> &'a mut [Entry] {
    let (front, rest) = mem::take(entries).split_at_mut(len);
    *entries = rest;
    front
}
