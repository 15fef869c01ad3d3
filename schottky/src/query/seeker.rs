//! A scan that does no I/O.

use super::{
    Direction::{Backward, Forward},
    plan::Plan,
    search::{Finding, Search},
};
use crate::{Error, KeyRange};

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
/// Read keys from its [`range`](Self::range), in order and as many at a time as you like, and give it each one.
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
#[derive(Clone, Debug)]
#[must_use = "it does nothing until it is given keys"]
pub struct Seeker(Search);

impl Seeker {
    pub(super) fn new(plan: Plan) -> Self {
        Self(Search::new(plan))
    }

    /// What is left to read: it holds every row that has not been given. It is empty once there can be none.
    #[must_use]
    pub fn range(&self) -> KeyRange {
        self.0.left()
    }

    /// Judges the next key of the store. All keys below it count as read.
    ///
    /// # Errors
    /// If the key is damaged. The seeker passes it, and can go on.
    pub fn check(&mut self, key: &[u8]) -> Result<Verdict<'_>, Error> {
        let search = &mut self.0;
        if search.is_behind(key, Backward) {
            search.finish();
        } else if !search.is_behind(key, Forward) {
            let finding = search.look(key);
            match finding {
                Finding::Match(Some(group)) => search.pass_group(&key[..group], Forward),
                _ => search.pass(key, Forward),
            }
            search.leap(Forward);
            match finding {
                Finding::Match(_) => return Ok(Verdict::Match),
                Finding::Damage => return Err(search.damage(key)),
                Finding::Miss => {}
            }
        }
        Ok(if search.is_done() { Verdict::Done } else { Verdict::GoOnFrom(search.start()) })
    }
}
