//! The one engine of every scan: a state machine that does no I/O, and runs in either direction.
//!
//! A driver asks it what it [`Need`]s, and does that: opens a range, shows it the next key, or takes an item. Of each
//! key, the machine says in an [`Action`] what to do with the row. `scan`, `stream` and `seeker` are the drivers.
//!
//! A `search` gives the matches of its `window` in key order. For `distinct_on` the search is steered by `groups`, and for
//! `order_by` by `merge`, which tell it where to read and choose among its rows.

mod groups;
mod merge;
mod search;
mod window;

#[cfg(feature = "async")]
pub(super) use search::MOST_PATIENCE;

use super::{Direction, order::Arrangement, plan::Plan};
use crate::{Error, KeyRange};
use alloc::boxed::Box;
use groups::Groups;
use merge::Merge;
use search::Search;

/// What the machine needs of its driver.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Need {
    /// Drop the cursor, and open the range that [`Machine::open`] gives.
    Open,
    /// Give the cursor's next key to [`Machine::see`], or call [`Machine::end_of_range`].
    Key,
    /// Hand on what [`Machine::take`] gives.
    Item,
    /// The scan is over.
    Nothing,
}

/// What to do with the row of a key. After any but `Skip`, ask the machine what it needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Action {
    /// Drop it, and go on to the next key.
    Skip,
    /// Drop it, and read no more until the machine asks.
    Stop,
    /// It is the scan's next row.
    Give,
    /// Give it to [`Machine::keep`].
    Keep,
    /// Drop it. The scan's next item is the error that [`Machine::damage`] gives.
    Damaged,
}

/// What reading costs in a store.
#[derive(Clone, Copy)]
pub(super) struct Costs {
    /// About how many rows cost as much as opening a range.
    pub steps_per_seek: usize,
    /// Whether rows come many at a time, so that those that have come are paid for.
    pub is_chunked: bool,
    /// How many ranges may prove empty before the machine stops asking for each one apart.
    pub empty_reads: usize,
    /// For a merge: how many keys to read in a run at first, and how many rows its runs may share beyond those.
    pub first_batch: usize,
    pub most_rows_held: usize,
}

#[derive(Clone)]
#[allow(clippy::large_enum_variant, reason = "a scan has at most one, in a box")]
enum Steering<R> {
    Groups(Groups<R>),
    Merge(Merge<R>),
    /// The error of a query that makes no sense. It is the scan's only item, and is `None` once it is taken.
    Refusal(Option<Error>),
}

/// `R` is a store's row.
#[derive(Clone)]
pub(super) struct Machine<R> {
    pub search: Search,
    /// `None` for every match in key order.
    steering: Option<Box<Steering<R>>>,
}

impl<R> Machine<R> {
    #[inline]
    pub fn new(plan: &Plan, arrangement: &Arrangement, costs: &Costs) -> Self {
        let (filter, range) = plan.prepare(arrangement);
        let steering = match (plan.refusal(), arrangement) {
            (Some(error), _) => Some(Box::new(Steering::Refusal(Some(error)))),
            (_, Arrangement::Groups(grouping)) => {
                Some(Box::new(Steering::Groups(Groups::new(grouping.clone(), costs))))
            }
            // Where each earlier column has one value there is only one run, and that needs no merge.
            (_, &Arrangement::FromColumn(column)) if plan.pinned() < column => {
                Some(Box::new(Steering::Merge(Merge::new(column, range.clone(), costs))))
            }
            _ => None,
        };
        Self { search: Search::new(filter, range, costs, steering.is_some()), steering }
    }

    /// Whether [`Self::need`] would surely give [`Need::Key`].
    #[inline]
    pub fn is_reading(&self, direction: Direction) -> bool {
        self.steering.is_none() && self.search.is_reading(direction)
    }

    /// What it needs to find the next item from this end. The direction may change only after an item.
    #[inline]
    pub fn need(&mut self, direction: Direction) -> Need {
        match self.steering.as_deref_mut() {
            None => self.search.need(direction),
            Some(Steering::Groups(groups)) => groups.need(&mut self.search, direction),
            Some(Steering::Merge(merge)) => merge.need(&mut self.search, direction),
            Some(Steering::Refusal(Some(_))) => Need::Item,
            Some(Steering::Refusal(None)) => Need::Nothing,
        }
    }

    /// The range to open, which is not empty, and the direction to read it in.
    #[inline]
    pub fn open(&mut self) -> (&KeyRange, Direction) {
        self.search.open()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn see(&mut self, key: &[u8]) -> Action {
        if self.steering.is_none() { self.search.see(key) } else { self.see_steered(key) }
    }

    #[inline(never)]
    fn see_steered(&mut self, key: &[u8]) -> Action {
        match self.steering.as_deref_mut() {
            Some(Steering::Groups(groups)) => groups.see(&mut self.search, key),
            Some(Steering::Merge(merge)) => merge.see(&mut self.search, key),
            _ => Action::Stop,
        }
    }

    pub fn keep(&mut self, row: R) {
        match self.steering.as_deref_mut() {
            Some(Steering::Groups(groups)) => groups.keep(row),
            Some(Steering::Merge(merge)) => merge.keep(row),
            _ => {}
        }
    }

    /// Where the search has yet to read.
    pub fn left(&self) -> &KeyRange {
        &self.search.window.left
    }

    pub fn damage(&self, key: &[u8]) -> Error {
        self.search.damage(key)
    }

    #[inline]
    pub fn end_of_range(&mut self) {
        self.search.end_of_range();
    }

    /// The cursor ends after `key`, which the machine has just seen, though its range may have more.
    pub fn pause(&mut self, key: &[u8]) {
        match self.steering.as_deref_mut() {
            Some(Steering::Groups(groups)) => groups.pause(&mut self.search, key),
            _ => self.search.pause(key),
        }
    }

    pub fn take(&mut self) -> Option<Result<R, Error>> {
        match self.steering.as_deref_mut()? {
            Steering::Groups(groups) => groups.take(),
            Steering::Merge(merge) => merge.take(),
            Steering::Refusal(error) => error.take().map(Err),
        }
    }

    /// Ends the scan, and drops the rows that it holds.
    pub fn finish(&mut self) {
        self.search.finish();
        self.steering = None;
    }

    /// Whether the keys that it is now shown are of no use, so that a stream should ask for fewer at a time.
    #[cfg(feature = "async")]
    pub fn is_wasting(&self) -> bool {
        self.search.is_lagging()
            || match self.steering.as_deref() {
                Some(Steering::Groups(groups)) => groups.is_wasting(),
                Some(Steering::Merge(merge)) => merge.is_wasting(),
                _ => false,
            }
    }
}
