//! Running a transaction again after a conflict.

use crate::{Error, ErrorKind};
use std::time::Duration;

const ATTEMPTS: u32 = 50;
const LONGEST_PAUSE: Duration = Duration::from_millis(500);

/// Runs a whole transaction, and runs it again for as long as it fails with [`ErrorKind::Conflict`].
///
/// The pauses are random, and double from 2 ms up to half a second. No other error is retried: after
/// [`CommitUnknown`](ErrorKind::CommitUnknown), running it again could do its work twice.
///
/// ```no_run
/// # use schottky_table::{AsyncTables, Error, Row, retry, stores::AsyncWriteStore};
/// # #[derive(Row, serde::Serialize, serde::Deserialize)]
/// # #[table(name = "counters", key = CounterKey(id))]
/// # struct Counter { id: u64, value: u64 }
/// # async fn example<S: AsyncWriteStore>(begin: impl Fn() -> S) -> Result<(), Error> {
/// retry(|| async {
///     let mut tables = AsyncTables::new(begin());
///     let value = tables.get(&CounterKey { id: 1 }).await?.map_or(0, |counter| counter.value);
///     tables.put(&Counter { id: 1, value: value + 1 }).await?;
///     tables.commit().await
/// })
/// .await
/// # }
/// ```
///
/// # Errors
/// The transaction's error, which is a conflict only after 50 attempts.
pub async fn retry<T, F: Future<Output = Result<T, Error>>>(mut transaction: impl FnMut() -> F) -> Result<T, Error> {
    let mut pause = Duration::from_millis(2);
    for _ in 1..ATTEMPTS {
        match transaction().await {
            Err(error) if error.kind() == ErrorKind::Conflict => {}
            outcome => return outcome,
        }
        tokio::time::sleep(pause.mul_f64(fastrand::f64())).await;
        pause = LONGEST_PAUSE.min(2 * pause);
    }
    transaction().await
}
