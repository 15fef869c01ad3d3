//! The driver for a store that blocks.

use super::{
    Direction::{self, Backward, Forward},
    Store,
    machine::{Action, Costs, Machine, Need},
    order::Arrangement,
    plan::Plan,
    store::Look,
};
use core::{fmt, iter::FusedIterator};

/// The iterator of [`Query::scan`](super::Query::scan), and of the other [selections](super::Selection).
#[must_use = "iterators are lazy"]
pub struct Scan<K, S: Store<K>> {
    // These come first, so that rows and the cursor are dropped before the store.
    machine: Machine<S::Row>,
    /// The store's cursor, if one is open, with the direction that it goes in.
    cursor: Option<(S::Cursor, Direction)>,
    is_checked: bool,
    store: S,
}

impl<K, S: Store<K>> Scan<K, S> {
    const COSTS: Costs = Costs {
        steps_per_seek: S::STEPS_PER_SEEK,
        is_chunked: false,
        empty_reads: 64,
        first_batch: 4,
        most_rows_held: 256,
    };

    #[inline]
    pub(super) fn new(plan: &Plan, arrangement: &Arrangement, store: S) -> Self {
        Self { machine: Machine::new(plan, arrangement, &Self::COSTS), cursor: None, is_checked: false, store }
    }

    fn end(&mut self) {
        self.machine.finish();
        self.cursor = None;
    }

    /// Opens a range if the machine needs one, and gives what it needs then.
    #[inline(never)]
    fn prepare(&mut self, direction: Direction) -> Result<Need, S::Error> {
        if !core::mem::replace(&mut self.is_checked, true) {
            self.store.__check()?;
        }
        let need = self.machine.need(direction);
        if need != Need::Open {
            return Ok(need);
        }
        self.cursor = None;
        let (range, facing) = self.machine.open();
        self.cursor = Some((self.store.open(range, facing)?, facing));
        Ok(Need::Key)
    }

    /// The next item from this end. A row can be large, so its key is judged inside the store's loop, and it is moved once.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next_from(&mut self, direction: Direction) -> Option<Result<S::Row, S::Error>> {
        loop {
            if !self.machine.is_reading(direction) {
                match self.prepare(direction) {
                    Ok(Need::Key | Need::Open) => {}
                    Ok(Need::Item) => return self.machine.take().map(|item| item.map_err(S::Error::from)),
                    over => {
                        self.end();
                        return over.err().map(Err);
                    }
                }
            }
            let (cursor, facing) = self.cursor.as_mut()?;
            let (machine, mut action, mut damage) = (&mut self.machine, Action::Skip, None);
            let read = self.store.__find(
                cursor,
                *facing,
                #[inline(always)]
                |key| {
                    action = machine.see(key);
                    match action {
                        Action::Skip => Look::Skip,
                        Action::Give | Action::Keep => Look::Take,
                        Action::Stop => Look::Stop,
                        Action::Damaged => {
                            damage = Some(machine.damage(key));
                            Look::Stop
                        }
                    }
                },
            );
            if matches!(read, Some(Ok(_))) && action == Action::Give {
                return read;
            }
            match (read, damage) {
                (Some(Ok(row)), _) => self.machine.keep(row),
                (Some(Err(error)), _) => {
                    self.end();
                    return Some(Err(error));
                }
                (None, Some(damage)) => return Some(Err(damage.into())),
                (None, None) if action == Action::Skip => self.machine.end_of_range(),
                (None, None) => {}
            }
        }
    }
}

impl<K, S: Store<K>> Iterator for Scan<K, S> {
    type Item = Result<S::Row, S::Error>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        self.next_from(Forward)
    }

    fn last(mut self) -> Option<Self::Item> {
        self.next_back()
    }
}

impl<K, S: Store<K>> DoubleEndedIterator for Scan<K, S> {
    #[inline]
    fn next_back(&mut self) -> Option<Self::Item> {
        self.next_from(Backward)
    }
}

impl<K, S: Store<K>> FusedIterator for Scan<K, S> {}

impl<K, S: Store<K>> fmt::Debug for Scan<K, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Scan").finish_non_exhaustive()
    }
}
