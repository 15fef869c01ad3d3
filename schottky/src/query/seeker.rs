//! The driver that leaves the reading to its caller.

use super::{
    Direction::Forward,
    machine::{Action, Costs, Machine},
    order::Arrangement,
    plan::Plan,
};
use crate::{Error, ErrorKind, KeyRange};
use alloc::{borrow::ToOwned, vec::Vec};
use core::fmt;

/// What a [`Seeker`] says of a key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict<'a> {
    /// It is a row of the scan. Go on with the next key.
    Match,
    /// It is not, and neither is any key below this one. Seek there, or go on with keys that you have already read.
    GoOnFrom(&'a [u8]),
    /// It is not, and no later key is.
    Done,
}

/// A forward scan for which you do the reading, from [`Query::seeker`](super::Query::seeker).
///
/// Read keys from its [`range`](Self::range), in ascending order and as many at a time as you like, and give it each one.
///
/// ```
/// use schottky::{OrderedKey, Query, query::Verdict};
/// use std::collections::BTreeSet;
///
/// #[derive(OrderedKey)]
/// struct Post { thread: u32, time: u64 }
///
/// let store: BTreeSet<_> = (0..900).map(|n| Post { thread: n / 300, time: (n % 300).into() }.to_vec()).collect();
/// let (mut seeker, mut rows) = (Query::<Post>::columns().time.is(7).seeker(), Vec::new());
/// loop {
///     let batch: Vec<_> = store.range::<[u8], _>(seeker.range().bounds()).take(10).collect();
///     for &key in &batch {
///         if seeker.check(key)? == Verdict::Match {
///             rows.push(key);
///         }
///     }
///     if batch.len() < 10 { break; }
/// }
/// assert_eq!(rows.len(), 3);
/// # Ok::<(), schottky::Error>(())
/// ```
#[derive(Clone)]
#[must_use = "it does nothing until it is given keys"]
pub struct Seeker {
    machine: Machine<()>,
    /// The last key that it was given.
    last: Vec<u8>,
    refusal: Option<Error>,
}

/// The machine is told that seeks are free, and is shown each key as if it were a one-row reply for all that is left.
const COSTS: Costs = Costs { steps_per_seek: 0, is_chunked: true, empty_reads: 0, first_batch: 1, most_rows_held: 1 };

impl Seeker {
    pub(super) fn new(plan: &Plan, arrangement: &Arrangement) -> Self {
        let mut machine = Machine::new(plan, arrangement, &COSTS);
        machine.need(Forward);
        Self { machine, last: Vec::new(), refusal: plan.refusal() }
    }

    /// What is left to read: it holds every row that has not been given. It is empty once there can be none.
    #[must_use]
    pub fn range(&self) -> KeyRange {
        self.machine.left().clone()
    }

    /// Judges the next key of the store. All keys below it count as read.
    ///
    /// # Errors
    /// If the key is damaged; the seeker passes it, and can go on. Or if it is below the last key that was given, which
    /// changes nothing.
    pub fn check(&mut self, key: &[u8]) -> Result<Verdict<'_>, Error> {
        let Self { machine, last, refusal } = self;
        if let Some(error) = refusal.or((key < &last[..]).then(|| Error::new(ErrorKind::OutOfOrder))) {
            return Err(error);
        }
        key.clone_into(last);
        if machine.left().contains(key) {
            machine.open();
            let action = machine.see(key);
            machine.pause(key);
            machine.need(Forward);
            match action {
                Action::Give => return Ok(Verdict::Match),
                Action::Damaged => return Err(machine.damage(key)),
                _ => {}
            }
        } else if key >= machine.left().start() {
            machine.finish();
        }
        let left = machine.left();
        Ok(if left.is_empty() { Verdict::Done } else { Verdict::GoOnFrom(left.start()) })
    }
}

impl fmt::Debug for Seeker {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Seeker").field("range", self.machine.left()).finish_non_exhaustive()
    }
}
