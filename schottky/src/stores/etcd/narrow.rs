//! Reading backward. For a descending request the server loads every value in the range, whatever the limit, and then sorts.
//! Counting only walks its index in memory. So we count slices of the range, and ask for the last few.

use super::{
    Error, Transaction,
    read::{Get, get_of},
};
use crate::KeyRange;
use alloc::vec::Vec;
use etcd_client::GetResponse;

/// So many rows more than were wanted cost the server about what another round of counting would.
const SPARE_ROWS: usize = 1024;

/// Each round finds at least where the keys part within 16 bytes, so only contrived keys need this many.
const MOST_ROUNDS: usize = 8;

impl Transaction {
    /// An end of `range` that holds its last `limit` keys, and not many more.
    pub(super) async fn narrowed(&self, range: &KeyRange, limit: usize, revision: &mut i64) -> Result<KeyRange, Error> {
        // The keys from the end of `open` on are too few, by `missing`.
        let (mut open, mut missing) = (range.clone(), limit);
        for _ in 0..MOST_ROUNDS {
            let slices = slices(&open);
            let first_key = |(key, options): Get| (key, options.with_keys_only().with_limit(1));
            let gets: Vec<_> = slices.iter().filter_map(get_of).map(first_key).collect();
            let answers = self.ask(&gets, revision).await?;
            let count = |answer: &GetResponse| usize::try_from(answer.count()).unwrap_or(0);
            if answers.iter().map(count).sum::<usize>() <= missing + SPARE_ROWS {
                break;
            }
            for (slice, answer) in slices.iter().zip(&answers).rev() {
                if let Some(first) = answer.kvs().first().filter(|_| count(answer) >= missing) {
                    open = KeyRange::new(first.key(), slice.end());
                    if count(answer) <= missing + SPARE_ROWS {
                        return Ok(KeyRange::new(open.start(), range.end()));
                    }
                    break;
                }
                missing = missing.saturating_sub(count(answer));
            }
        }
        Ok(KeyRange::new(open.start(), range.end()))
    }
}

/// At most 128 slices that cover a range, in order. Keys may be spread evenly, or crowd at any scale toward either end, so
/// the cuts are even, and also shrink geometrically toward each end.
fn slices(range: &KeyRange) -> Vec<KeyRange> {
    // The range's last key, near enough: the end, less one in its last byte, and then all `ff`.
    let mut last = range.end().unwrap_or_default().to_vec();
    last.truncate(last.iter().rposition(|&byte| byte != 0).map_or(0, |at| at + 1));
    if let Some(byte) = last.last_mut() {
        *byte -= 1;
    }
    let start = range.start();
    let shared = (0..start.len()).take_while(|&at| start[at] == last.get(at).copied().unwrap_or(0xff)).count();
    let number = |key: &[u8], padding| {
        u128::from_be_bytes(core::array::from_fn(|at| key.get(shared + at).copied().unwrap_or(padding)))
    };
    let (low, high) = (number(start, 0), number(&last, 0xff));
    let width = high.saturating_sub(low);
    let steps = (0..128).step_by(3).map(|shift| width >> shift);
    let cuts = steps
        .flat_map(|step| [low + step, high.saturating_sub(step)])
        .chain((1..40).map(|part| low + width / 40 * part));
    let mut cuts: Vec<_> = cuts.map(|cut| [&start[..shared], &cut.to_be_bytes()].concat()).collect();
    cuts.retain(|cut| range.contains(cut));
    cuts.push(start.into());
    cuts.sort_unstable();
    cuts.dedup();
    let ends = cuts[1..].iter().map(|cut| Some(&cut[..])).chain([range.end()]);
    cuts.iter()
        .zip(ends)
        .map(|(cut, end)| KeyRange::new(cut, end))
        .filter(|slice| slice.etcd_bounds().is_some())
        .collect()
}
