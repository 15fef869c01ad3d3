//! Reads at a transaction's revision. Each is a `Txn` of gets, which is one round trip.

use super::{Error, MAX_OPERATIONS, MAX_REQUEST_BYTES, OPERATION_BYTES, Transaction};
use crate::{
    KeyRange,
    query::{Chunk, Direction},
};
use alloc::{boxed::Box, vec::Vec};
use core::slice::from_ref;
use etcd_client::{GetOptions, GetResponse, KeyValue, SortOrder, SortTarget, Txn, TxnOp, TxnOpResponse};

/// With rows as large as the server takes, this many stay under the 2 GiB that it will send.
const MAX_ROWS: usize = 1024;

/// Fewer rows are asked for once they prove large, to keep a reply near this size.
const REPLY_BYTES: usize = 4 << 20;

/// A key without the prefix, and its value.
type Row = (Vec<u8>, Vec<u8>);

/// A get of a stored range, or of one key if `options` has no range.
pub(super) type Get = (Vec<u8>, GetOptions);

/// `None` if the range holds no key that etcd can store.
pub(super) fn get_of(range: &KeyRange) -> Option<Get> {
    range.etcd_bounds().map(|(key, end)| (key.into(), GetOptions::new().with_range(end)))
}

impl Transaction {
    /// The answers to `gets` at `revision`, or at the latest for 0, and the cluster's revision. The caller holds the lock.
    async fn ask_at(&self, gets: &[Get], revision: i64) -> Result<(Vec<GetResponse>, i64), Error> {
        let at_revision = |(key, options): &Get| TxnOp::get(&key[..], Some(options.clone().with_revision(revision)));
        let request = Txn::new().and_then(gets.iter().map(at_revision).collect::<Vec<_>>());
        let response = self.etcd.send(request, false).await?;
        let get = |answer| if let TxnOpResponse::Get(answer) = answer { Some(answer) } else { None };
        let answers: Vec<_> = response.op_responses().into_iter().filter_map(get).collect();
        match response.header() {
            Some(header) if answers.len() == gets.len() => Ok((answers, header.revision())),
            _ => Err(Error::Client(Box::new(etcd_client::Error::Internal(
                "the reply does not answer the request".into(),
            )))),
        }
    }

    /// The answers to `gets` at the transaction's `revision`, which this sets, or moves if it has been compacted.
    pub(super) async fn ask(&self, gets: &[Get], revision: &mut i64) -> Result<Vec<GetResponse>, Error> {
        let (answers, latest) = match self.ask_at(gets, *revision).await {
            Err(Error::Compacted) => {
                *revision = self.latest_if_unchanged(*revision).await?;
                self.ask_at(gets, *revision).await?
            }
            other => other?,
        };
        if *revision == 0 {
            *revision = latest;
        }
        Ok(answers)
    }

    /// The latest revision, if each range that has been read has as many keys there, and none that is newer than `old`.
    async fn latest_if_unchanged(&self, old: i64) -> Result<i64, Error> {
        let spans = self.reads().spans.clone().ok_or(Error::Compacted)?;
        let spans: Vec<_> = spans.iter().filter_map(|(range, count)| Some((get_of(range)?, *count))).collect();
        let latest = self.ask_at(&[(self.etcd.key(&[0]), GetOptions::new().with_count_only())], 0).await?.1;
        for batch in spans.chunks(MAX_OPERATIONS) {
            // An answer's count is that of the whole range, before the filter.
            let newer = |((key, options), _): &(Get, usize)| {
                (key.clone(), options.clone().with_min_mod_revision(old + 1).with_keys_only().with_limit(1))
            };
            let gets: Vec<_> = batch.iter().map(newer).collect();
            let answers = self.ask_at(&gets, latest).await?.0;
            if answers
                .iter()
                .zip(batch)
                .any(|(answer, (_, count))| answer.count() != *count as i64 || !answer.kvs().is_empty())
            {
                return Err(Error::Compacted);
            }
        }
        Ok(latest)
    }

    /// The value of each key, in one round trip for each 128.
    ///
    /// # Errors
    /// If the cluster fails, or the revision is lost.
    pub async fn get(&self, keys: &[&[u8]]) -> Result<Vec<Option<Vec<u8>>>, Error> {
        let longest = self.etcd.prefix.len() + keys.iter().map(|key| key.len()).max().unwrap_or(0) + OPERATION_BYTES;
        let (mut revision, mut values) = (self.revision.lock().await, Vec::new());
        for batch in keys.chunks((MAX_REQUEST_BYTES / longest).clamp(1, MAX_OPERATIONS)) {
            let gets: Vec<_> = batch.iter().map(|key| (self.etcd.key(key), GetOptions::new())).collect();
            let answers = self.ask(&gets, &mut revision).await?;
            for ((key, _), mut answer) in gets.into_iter().zip(answers) {
                let row = answer.take_kvs().pop();
                self.reads().note_key(key, row.as_ref().map_or(0, KeyValue::mod_revision));
                values.push(row.map(|row| row.into_key_value().1));
            }
        }
        Ok(values)
    }

    /// The limit to ask for in each of so many ranges.
    fn limit(&self, wanted: usize, ranges: usize) -> usize {
        wanted.min(MAX_ROWS.min(REPLY_BYTES / self.reads().largest_row.max(1)) / ranges).max(1)
    }

    /// Up to `limit` rows from one end of each stored range, in one request.
    async fn rows(
        &self,
        ranges: &[KeyRange],
        direction: Direction,
        limit: usize,
        revision: &mut i64,
    ) -> Result<Vec<Chunk<KeyValue>>, Error> {
        let get = |(key, options): Get| match direction {
            // Any sort makes the server read the whole range, and it answers in ascending order without one.
            Direction::Forward => (key, options.with_limit(limit as i64)),
            Direction::Backward => {
                (key, options.with_limit(limit as i64).with_sort(SortTarget::Key, SortOrder::Descend))
            }
        };
        let gets: Vec<_> = ranges.iter().filter_map(get_of).map(get).collect();
        let mut answers = self.ask(&gets, revision).await?.into_iter();
        let chunk = |range: &KeyRange| match range.etcd_bounds().and_then(|_| answers.next()) {
            Some(mut answer) => Chunk { rows: answer.take_kvs(), more: answer.more() },
            None => Chunk { rows: Vec::new(), more: false },
        };
        Ok(ranges.iter().map(chunk).collect())
    }

    /// Notes what a chunk from one end of a stored range shows of it, and takes the prefix off its keys.
    fn noted(
        &self,
        range: KeyRange,
        direction: Direction,
        Chunk { rows, more }: Chunk<KeyValue>,
        is_tracked: bool,
    ) -> Chunk<Row> {
        let covered = match rows.last().filter(|_| more) {
            None => range,
            Some(last) => direction.__through(&range, last.key()),
        };
        self.reads().note_range(covered, &rows, is_tracked);
        let without_prefix = |row: KeyValue| {
            let (mut key, value) = row.into_key_value();
            key.drain(..self.etcd.prefix.len().min(key.len()));
            (key, value)
        };
        Chunk { rows: rows.into_iter().map(without_prefix).collect(), more }
    }

    /// Up to `limit` of the first rows of each range, in one request.
    pub(super) async fn read_forward(
        &self,
        ranges: &[KeyRange],
        limit: usize,
        is_tracked: bool,
    ) -> Result<Vec<Chunk<Row>>, Error> {
        let ranges: Vec<_> = ranges.iter().map(|range| self.etcd.range(range)).collect();
        let mut revision = self.revision.lock().await;
        let chunks =
            self.rows(&ranges, Direction::Forward, self.limit(limit, ranges.len().max(1)), &mut revision).await?;
        Ok(ranges
            .into_iter()
            .zip(chunks)
            .map(|(range, chunk)| self.noted(range, Direction::Forward, chunk, is_tracked))
            .collect())
    }

    /// Up to `limit` rows from one end of a range. Unless it `is_tracked`, a change to them does not stop the commit.
    #[doc(hidden)]
    pub async fn __read(
        &self,
        range: &KeyRange,
        direction: Direction,
        limit: usize,
        is_tracked: bool,
    ) -> Result<Chunk<Row>, Error> {
        if direction == Direction::Forward {
            return Ok(self.read_forward(from_ref(range), limit, is_tracked).await?.remove(0));
        }
        let (whole, limit, mut revision) = (self.etcd.range(range), self.limit(limit, 1), self.revision.lock().await);
        let near = self.narrowed(&whole, limit, &mut revision).await?;
        let mut chunk = self.rows(from_ref(&near), direction, limit, &mut revision).await?.remove(0);
        if near != whole && chunk.rows.is_empty() {
            // The revision has moved since the keys were counted, and those have gone.
            chunk = self.rows(from_ref(&whole), direction, limit, &mut revision).await?.remove(0);
        } else {
            chunk.more |= near != whole;
        }
        Ok(self.noted(whole, direction, chunk, is_tracked))
    }
}
