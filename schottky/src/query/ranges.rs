//! The ranges that hold a query's matches.

use super::{plan::Plan, shape::Cut, stretch::Truth};
use crate::KeyRange;
use alloc::vec::Vec;
use core::iter::FusedIterator;

/// The iterator of [`Query::ranges`](super::Query::ranges).
#[derive(Clone, Debug)]
#[must_use = "iterators are lazy"]
pub struct Ranges {
    plan: Plan,
    cuts: Vec<Cut>,
    /// All below this is dealt with. It is `None` when all is.
    position: Option<Vec<u8>>,
}

impl Ranges {
    pub(super) fn new(plan: Plan) -> Self {
        Self { cuts: plan.cuts(), plan, position: Some(Vec::new()) }
    }
}

impl Iterator for Ranges {
    type Item = KeyRange;

    fn next(&mut self) -> Option<KeyRange> {
        // The range's start, and how much of that is pinned. Neighbours are merged, unless they pin different values.
        let mut open: Option<(Vec<u8>, usize)> = None;
        while let Some(position) = &self.position {
            let (stretch, pinned) = self.plan.pinned_stretch(position, &mut self.cuts);
            match &open {
                Some((start, len)) if stretch.truth == Truth::False || start[..*len] != *pinned => {
                    return Some(KeyRange::new(start, Some(position)));
                }
                None if stretch.truth != Truth::False => open = Some((position.clone(), pinned.len())),
                _ => {}
            }
            self.position = stretch.until.to_vec();
        }
        open.map(|(start, _)| KeyRange::new(&start, None))
    }
}

impl FusedIterator for Ranges {}
