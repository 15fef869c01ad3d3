//! What a transaction has read, and the commit that holds only if that is unchanged.

use super::{Error, MAX_OPERATIONS, MAX_REQUEST_BYTES, OPERATION_BYTES, Transaction};
use crate::KeyRange;
use alloc::{collections::BTreeMap, vec::Vec};
use etcd_client::{Compare, CompareOp, KeyValue, Txn, TxnOp};

/// Past this many separate reads, a compaction ends the transaction, so that a long one takes bounded memory.
const MAX_SPANS: usize = 1 << 14;

/// The keys here are as stored, with the prefix.
pub(super) struct Reads {
    /// The revision of each key's last change, or 0 if it was absent. A comparison of a range cannot see that a key has gone,
    /// so the keys that were found in ranges are here too. Neither grows once there are too many to compare.
    keys: BTreeMap<Vec<u8>, i64>,
    ranges: Vec<KeyRange>,
    /// What their comparisons take in a request.
    bytes: usize,
    /// All that was read, as ranges and how many keys each had.
    pub spans: Option<Vec<(KeyRange, usize)>>,
    pub largest_row: usize,
}

impl Default for Reads {
    fn default() -> Self {
        Self { keys: BTreeMap::new(), ranges: Vec::new(), bytes: 0, spans: Some(Vec::new()), largest_row: 0 }
    }
}

impl Reads {
    /// `None` if there are too many already.
    fn comparisons_left(&self) -> Option<usize> {
        MAX_OPERATIONS.checked_sub(self.keys.len() + self.ranges.len())
    }

    fn compare_key(&mut self, key: &[u8], revision: i64) {
        if self.comparisons_left().is_some() && self.keys.insert(key.into(), revision).is_none() {
            self.bytes += key.len() + OPERATION_BYTES;
        }
    }

    fn add_span(&mut self, range: KeyRange, count: usize) {
        let Some(spans) = &mut self.spans else { return };
        let joined = |below: &KeyRange, above: &KeyRange| {
            (below.end() == Some(above.start())).then(|| KeyRange::new(below.start(), above.end()))
        };
        match spans
            .last_mut()
            .and_then(|last| Some((joined(&last.0, &range).or_else(|| joined(&range, &last.0))?, last)))
        {
            Some((both, last)) => *last = (both, last.1 + count),
            None => spans.push((range, count)),
        }
        self.spans.take_if(|spans| spans.len() > MAX_SPANS);
    }

    pub fn note_key(&mut self, key: Vec<u8>, revision: i64) {
        self.compare_key(&key, revision);
        self.add_span(KeyRange::new(&key, Some(&[&key, &[0][..]].concat())), usize::from(revision != 0));
    }

    /// `rows` are all that `range` has.
    pub fn note_range(&mut self, range: KeyRange, rows: &[KeyValue], is_tracked: bool) {
        self.largest_row =
            rows.iter().map(|row| row.key().len() + row.value().len()).fold(self.largest_row, usize::max);
        if is_tracked && self.comparisons_left().is_some() {
            self.bytes += range.start().len() + range.end().map_or(1, <[u8]>::len) + OPERATION_BYTES;
            self.ranges.push(range.clone());
            rows.iter().for_each(|row| self.compare_key(row.key(), row.mod_revision()));
        }
        self.add_span(range, rows.len());
    }
}

impl Transaction {
    /// How many more keys it can read, and how many keys and bytes it can then write.
    #[doc(hidden)]
    pub fn __room(&self) -> [usize; 3] {
        let reads = self.reads();
        let framing = MAX_OPERATIONS * (self.etcd.prefix.len() + OPERATION_BYTES);
        reads
            .comparisons_left()
            .map_or([0; 3], |left| [left, MAX_OPERATIONS, MAX_REQUEST_BYTES.saturating_sub(reads.bytes + framing)])
    }

    /// Gives each key its value, or deletes it for `None`, if nothing that the transaction read has changed.
    ///
    /// # Errors
    /// [`Error::Conflict`] if something has. [`Error::TooLarge`] past 128 writes or 1.5 MiB, or if it has read more than 128
    /// keys and ranges. After [`Error::CommitUnknown`], or if this future is dropped, it may have committed.
    pub async fn commit(self, writes: BTreeMap<Vec<u8>, Option<Vec<u8>>>) -> Result<(), Error> {
        let [_, most_writes, most_bytes] = self.__room();
        let bytes: usize = writes.iter().map(|(key, value)| key.len() + value.as_ref().map_or(0, Vec::len)).sum();
        if writes.is_empty() {
            return Ok(());
        } else if writes.len() > most_writes || bytes > most_bytes {
            return Err(Error::TooLarge);
        }
        let revision = *self.revision.lock().await;
        let Reads { keys, ranges, .. } = core::mem::take(&mut *self.reads());
        let same_keys = keys.into_iter().map(|(key, changed)| Compare::mod_revision(key, CompareOp::Equal, changed));
        let none_newer =
            |(key, end): (&[u8], &[u8])| Compare::mod_revision(key, CompareOp::Less, revision + 1).with_range(end);
        let comparisons: Vec<_> =
            same_keys.chain(ranges.iter().filter_map(KeyRange::etcd_bounds).map(none_newer)).collect();
        let write = |(key, value): (Vec<u8>, Option<Vec<u8>>)| match value {
            Some(value) => TxnOp::put(self.etcd.key(&key), value, None),
            None => TxnOp::delete(self.etcd.key(&key), None),
        };
        let request = Txn::new().when(comparisons).and_then(writes.into_iter().map(write).collect::<Vec<_>>());
        if self.etcd.send(request, true).await?.succeeded() { Ok(()) } else { Err(Error::Conflict) }
    }
}
