//! What the benchmark programs share.

pub mod flights;

use std::{hint::black_box, time::Instant};

pub fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    let mut values: Vec<_> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// The nanoseconds that `work` takes, and its result, which is dropped later.
pub fn timed<T>(work: impl FnOnce() -> T) -> (f64, T) {
    let start = Instant::now();
    let done = black_box(work());
    (start.elapsed().as_nanos() as f64, done)
}

/// Like [`timed`], after one run that is not measured, so that no contender inherits another's cache.
pub fn warmed<T>(mut work: impl FnMut() -> T) -> (f64, T) {
    work();
    timed(work)
}

/// The median of each contender's times, over rounds in which they take turns.
pub fn medians<const N: usize>(rounds: usize, mut round: impl FnMut() -> [f64; N]) -> [f64; N] {
    let times: Vec<_> = (0..rounds).map(|_| round()).collect();
    std::array::from_fn(|who| median(times.iter().map(|round| round[who])))
}
