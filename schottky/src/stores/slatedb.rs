use crate::{
    KeyRange,
    query::{AsyncStore, Chunk, Direction, ScanError},
};
use alloc::{sync::Arc, vec::Vec};
use slatedb::{DbReadOps, DbSnapshot, DbTransaction, IterationOrder, KeyValue, config::ScanOptions};

/// Up to `limit` rows from one end of a range that is not empty. Each read is a new scan, since a descending one cannot seek.
///
/// # Errors
/// If SlateDB fails.
pub async fn read_slatedb(
    view: &(impl DbReadOps + Sync),
    range: &KeyRange,
    direction: Direction,
    limit: usize,
) -> Result<Chunk<KeyValue>, slatedb::Error> {
    let order = if direction == Direction::Forward { IterationOrder::Ascending } else { IterationOrder::Descending };
    // By default it fetches one block at a time, and each fetch is a request to the object store.
    let options = ScanOptions { order, read_ahead_bytes: limit.min(1 << 14) * 64, ..ScanOptions::default() };
    let (start, end) = range.bounds();
    let (mut scan, mut rows) =
        (view.scan_with_options((start.map(Vec::from), end.map(Vec::from)), &options).await?, Vec::new());
    while rows.len() < limit {
        let Some(row) = scan.next().await? else { return Ok(Chunk { rows, more: false }) };
        rows.push(row);
    }
    Ok(Chunk { rows, more: true })
}

// A `Db` is left out, since each of its reads would see another moment.
macro_rules! stores {
    ($($view:ty => $of:ty),*) => {$(
        impl<K> AsyncStore<K> for &$view {
            type Row = KeyValue;
            type Error = ScanError<slatedb::Error>;

            async fn read(&self, range: &KeyRange, direction: Direction, limit: usize) -> Result<Chunk<KeyValue>, Self::Error> {
                let view: &$of = self;
                read_slatedb(view, range, direction, limit).await.map_err(ScanError::Store)
            }

            fn key(row: &KeyValue) -> &[u8] {
                &row.key
            }
        }
    )*};
}

stores!(DbSnapshot => DbSnapshot, Arc<DbSnapshot> => DbSnapshot, DbTransaction => DbTransaction);
