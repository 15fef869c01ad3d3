//! The questions of the store suite, asked of an async store.

use crate::tables::{Questions, classic, compact, raw_questions};
use futures_util::{Stream, TryStreamExt};
use schottky::query::{AsyncStore, Direction, ScanError};
use std::fmt::Debug;

pub async fn keys_of<R, E: Debug>(rows: impl Stream<Item = Result<R, E>>, key: impl Fn(R) -> Vec<u8>) -> Vec<Vec<u8>> {
    rows.map_ok(key).try_collect().await.unwrap()
}

async fn check<K, S, E: Debug>(
    Questions { mut keys, queries }: Questions<K>,
    store: impl AsyncFnOnce(Vec<Vec<u8>>) -> S,
) where
    for<'s> &'s S: AsyncStore<K, Error = ScanError<E>>,
{
    // SlateDB has no empty key.
    keys.retain(|key| !key.is_empty());
    let store = store(keys).await;
    for (case, (query, mut expected)) in queries.into_iter().enumerate() {
        expected.retain(|key| !key.is_empty());
        for direction in [Direction::Forward, Direction::Backward] {
            let found = keys_of(query.stream(&store, direction), |row| <&S>::key(&row).into()).await;
            assert!(found == expected, "case {case}: {direction:?}");
            expected.reverse();
        }
    }
}

/// `store` makes one that holds just the keys that it is given.
pub async fn check_all<S, E: Debug>(mut store: impl AsyncFnMut(Vec<Vec<u8>>) -> S)
where
    for<'s> &'s S: AsyncStore<classic::Flight, Error = ScanError<E>>
        + AsyncStore<compact::Flight, Error = ScanError<E>>
        + AsyncStore<classic::Record, Error = ScanError<E>>
        + AsyncStore<compact::Record, Error = ScanError<E>>
        + AsyncStore<crate::tables::Raw, Error = ScanError<E>>,
{
    check(classic::questions(), &mut store).await;
    check(compact::questions(), &mut store).await;
    check(classic::sibling_questions(), &mut store).await;
    check(compact::sibling_questions(), &mut store).await;
    check(raw_questions(), &mut store).await;
}
