//! Many keys in one buffer, for bulk loading.

mod buckets;
#[cfg(feature = "rayon")]
mod parallel;
mod sort;

use crate::OrderedKey;
use alloc::vec::Vec;
use buckets::{ThisThread, Workers};
use core::fmt;
use sort::{Entry, Keys};

/// Keys, back to back in one buffer, that can be sorted. Ordered stores load sorted keys much faster.
///
/// It allocates nothing per key, and keeps 24 bytes for each beside the key itself. A large sort takes two more while
/// it runs.
///
/// ```
/// use schottky::{KeyBatch, OrderedKey};
///
/// #[derive(OrderedKey)]
/// struct Score(#[key(desc)] u32);
///
/// let players = ["Ann", "Bo", "Cy"];
/// let mut batch: KeyBatch = [5, 9, 7].into_iter().map(Score).collect();
/// batch.sort();
/// let ranking: Vec<_> = batch.indexed().map(|(row, _key)| players[row]).collect();
/// assert_eq!(ranking, ["Bo", "Cy", "Ann"]);
/// ```
#[derive(Clone, Default)]
pub struct KeyBatch {
    bytes: Vec<u8>,
    /// Where each key ends, in the order of pushing.
    ends: Vec<usize>,
    order: Vec<Entry>,
}

impl KeyBatch {
    /// An empty batch.
    #[must_use]
    pub const fn new() -> Self {
        Self { bytes: Vec::new(), ends: Vec::new(), order: Vec::new() }
    }

    /// An empty batch with room for `keys` keys that take `bytes` bytes in all.
    #[must_use]
    pub fn with_capacity(keys: usize, bytes: usize) -> Self {
        Self { bytes: Vec::with_capacity(bytes), ends: Vec::with_capacity(keys), order: Vec::with_capacity(keys) }
    }

    /// Encodes a key onto the end.
    ///
    /// ```
    /// use schottky::{KeyBatch, OrderedKey};
    ///
    /// #[derive(OrderedKey)]
    /// #[key(compact)]
    /// struct Seat(u8);
    ///
    /// let mut batch = KeyBatch::new();
    /// batch.push(&Seat(7));
    /// assert_eq!(batch.get(0), Some(&[7][..]));
    /// ```
    ///
    /// # Panics
    /// If the key holds more than 128 recursive values inside one another. For an error instead, give the result of
    /// [`try_to_vec`](crate::try_to_vec) to [`push_bytes`](Self::push_bytes). `extend` and `collect` panic likewise.
    #[inline]
    pub fn push<K: OrderedKey>(&mut self, key: &K) {
        key.append_to(&mut self.bytes);
        self.end_key();
    }

    /// Adds a key that is already encoded.
    ///
    /// ```
    /// let mut batch = schottky::KeyBatch::new();
    /// [b"b", b"a"].into_iter().for_each(|key| batch.push_bytes(key));
    /// assert!(batch.iter().eq([b"b", b"a"]));
    /// ```
    #[inline]
    pub fn push_bytes(&mut self, key: &[u8]) {
        self.bytes.extend_from_slice(key);
        self.end_key();
    }

    #[inline]
    fn end_key(&mut self) {
        self.order.push(Entry::unsorted(self.ends.len()));
        self.ends.push(self.bytes.len());
    }

    /// Puts the keys in byte order. Equal keys are all kept, in the order in which they were pushed.
    ///
    /// ```
    /// let mut batch = schottky::KeyBatch::new();
    /// [b"b", b"a"].into_iter().for_each(|key| batch.push_bytes(key));
    /// batch.sort();
    /// assert!(batch.iter().eq([b"a", b"b"]));
    /// ```
    #[inline] // So that only the programs that sort spend time compiling it.
    pub fn sort(&mut self) {
        self.sort_on::<ThisThread>();
    }

    fn sort_on<W: Workers>(&mut self) {
        buckets::sort_all::<W>(Keys { bytes: &self.bytes, ends: &self.ends }, &mut self.order);
    }

    /// The keys: sorted after [`sort`](Self::sort), and until then as they were pushed.
    #[inline]
    pub fn iter(&self) -> KeyBatchIter<'_> {
        KeyBatchIter { batch: self, entries: self.order.iter() }
    }

    /// The keys of [`iter`](Self::iter), each with the number of keys that were pushed before it, by which to find its row.
    ///
    /// ```
    /// let mut batch = schottky::KeyBatch::new();
    /// [b"b", b"a"].into_iter().for_each(|key| batch.push_bytes(key));
    /// batch.sort();
    /// assert_eq!(batch.indexed().next(), Some((1, &b"a"[..])));
    /// ```
    pub fn indexed(&self) -> impl DoubleEndedIterator<Item = (usize, &[u8])> + ExactSizeIterator + Clone {
        self.order.iter().map(|entry| entry.index()).zip(self)
    }

    /// The key at this place of [`iter`](Self::iter).
    #[must_use]
    pub fn get(&self, place: usize) -> Option<&[u8]> {
        self.order.get(place).map(|entry| self.key(entry))
    }

    #[inline]
    fn key(&self, entry: &Entry) -> &[u8] {
        Keys { bytes: &self.bytes, ends: &self.ends }.get(entry.index())
    }

    /// How many keys there are.
    #[must_use]
    pub fn len(&self) -> usize {
        self.order.len()
    }

    /// Whether there are none.
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.order.is_empty()
    }

    /// Removes every key, and keeps the memory.
    pub fn clear(&mut self) {
        self.bytes.clear();
        self.ends.clear();
        self.order.clear();
    }
}

impl<K: OrderedKey> Extend<K> for KeyBatch {
    fn extend<I: IntoIterator<Item = K>>(&mut self, keys: I) {
        let keys = keys.into_iter();
        self.ends.reserve(keys.size_hint().0);
        self.order.reserve(keys.size_hint().0);
        keys.for_each(|key| self.push(&key));
    }
}

impl<K: OrderedKey> FromIterator<K> for KeyBatch {
    fn from_iter<I: IntoIterator<Item = K>>(keys: I) -> Self {
        let mut batch = Self::new();
        batch.extend(keys);
        batch
    }
}

impl fmt::Debug for KeyBatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self).finish()
    }
}

impl<'a> IntoIterator for &'a KeyBatch {
    type Item = &'a [u8];
    type IntoIter = KeyBatchIter<'a>;

    fn into_iter(self) -> KeyBatchIter<'a> {
        self.iter()
    }
}

/// The iterator of [`KeyBatch::iter`].
#[derive(Clone)]
pub struct KeyBatchIter<'a> {
    batch: &'a KeyBatch,
    entries: core::slice::Iter<'a, Entry>,
}

impl<'a> Iterator for KeyBatchIter<'a> {
    type Item = &'a [u8];

    #[inline]
    fn next(&mut self) -> Option<&'a [u8]> {
        self.entries.next().map(|entry| self.batch.key(entry))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.entries.size_hint()
    }
}

impl DoubleEndedIterator for KeyBatchIter<'_> {
    #[inline]
    fn next_back(&mut self) -> Option<Self::Item> {
        self.entries.next_back().map(|entry| self.batch.key(entry))
    }
}

impl ExactSizeIterator for KeyBatchIter<'_> {}

impl fmt::Debug for KeyBatchIter<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.clone()).finish()
    }
}
