//! The ranges that hold a query's matches.

use super::{filter::Filter, stretch::Truth};
use crate::KeyRange;
use alloc::vec::Vec;
use core::{fmt, iter::FusedIterator};

/// The iterator of [`Query::ranges`](super::Query::ranges).
#[derive(Clone)]
#[must_use = "iterators are lazy"]
pub struct Ranges {
    filter: Filter,
    /// Where the ranges that have not been given lie.
    left: KeyRange,
    buffer: Vec<u8>,
}

impl Ranges {
    pub(super) fn new((filter, left): (Filter, KeyRange)) -> Self {
        Self { filter, left, buffer: Vec::new() }
    }
}

impl Iterator for Ranges {
    type Item = KeyRange;

    fn next(&mut self) -> Option<KeyRange> {
        let Self { filter, left, buffer } = self;
        if filter.tree.is_none() {
            return Some(core::mem::replace(left, KeyRange::EMPTY)).filter(|range| !range.is_empty());
        }
        // The range so far, and the length of the columns that have one value in it. The next stretch joins it, unless that
        // has other values there.
        let mut open: Option<(KeyRange, usize)> = None;
        while !left.is_empty() {
            let (truth, pinned, until) = filter.with_pinned_stretch(left.start(), |stretch, pinned| {
                (stretch.truth, pinned, stretch.until.write(buffer))
            });
            match &mut open {
                Some((range, len)) if truth == Truth::False || range.start()[..*len] != left.start()[..pinned] => {
                    range.lower_end(Some(left.start()));
                    break;
                }
                None if truth != Truth::False => open = Some((left.clone(), pinned)),
                _ => {}
            }
            left.raise_start(until);
        }
        open.map(|(range, _)| range)
    }
}

impl FusedIterator for Ranges {}

impl fmt::Debug for Ranges {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Ranges").field("left", &self.left).finish_non_exhaustive()
    }
}
