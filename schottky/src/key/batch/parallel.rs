//! Encoding and sorting a batch on rayon's threads.

use super::{KeyBatch, buckets::Workers, sort::Entry};
use crate::OrderedKey;
use alloc::vec::Vec;
use rayon::prelude::*;

enum Pool {}

impl Workers for Pool {
    fn each<T: Send>(tasks: Vec<T>, run: impl Fn(T) + Send + Sync) {
        tasks.into_par_iter().with_max_len(1).for_each(run);
    }
}

impl KeyBatch {
    /// [`sort`](Self::sort) on rayon's threads, with the same result. A batch can also be collected, or extended, from a
    /// parallel iterator, and then holds the keys in that iterator's order.
    ///
    /// ```
    /// use rayon::prelude::*;
    /// use schottky::{KeyBatch, OrderedKey};
    ///
    /// #[derive(OrderedKey)]
    /// struct Score(#[key(desc)] u32);
    ///
    /// let mut batch: KeyBatch = [5, 9, 7].into_par_iter().map(Score).collect();
    /// batch.par_sort();
    /// assert!(batch.indexed().map(|(row, _key)| row).eq([1, 2, 0]));
    /// ```
    pub fn par_sort(&mut self) {
        self.sort_on::<Pool>();
    }
}

/// The bytes and the ends of some of the keys.
type Part = (Vec<u8>, Vec<usize>);

impl<K: OrderedKey + Send> ParallelExtend<K> for KeyBatch {
    fn par_extend<I: IntoParallelIterator<Item = K>>(&mut self, keys: I) {
        let encode = |(mut bytes, mut ends): Part, key: K| {
            key.append_to(&mut bytes);
            ends.push(bytes.len());
            (bytes, ends)
        };
        let parts: Vec<Part> = keys.into_par_iter().fold(Part::default, encode).collect();
        let Self { bytes, ends, order } = self;
        let (mut start, len) = (bytes.len(), ends.len() + parts.iter().map(|part| part.1.len()).sum::<usize>());
        bytes.reserve(parts.iter().map(|part| part.0.len()).sum());
        ends.reserve(len - ends.len());
        rayon::scope(|scope| {
            scope.spawn(|_| parts.iter().for_each(|part| bytes.extend_from_slice(&part.0)));
            scope.spawn(|_| order.par_extend((order.len()..len).into_par_iter().map(Entry::unsorted)));
            for (part_bytes, part_ends) in &parts {
                ends.extend(part_ends.iter().map(|end| start + end));
                start += part_bytes.len();
            }
        });
    }
}

impl<K: OrderedKey + Send> FromParallelIterator<K> for KeyBatch {
    fn from_par_iter<I: IntoParallelIterator<Item = K>>(keys: I) -> Self {
        let mut batch = Self::new();
        batch.par_extend(keys);
        batch
    }
}
