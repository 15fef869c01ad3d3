//! Reading a store for a query: when to step, and when to seek.

use super::{
    Direction::{self, Backward, Forward},
    Store,
    plan::Plan,
    search::{Finding, Search},
    stretch::Point,
};
use core::{fmt, iter::FusedIterator};

/// The most misses in a row that are looked at one by one, before working out where they end.
const MOST_PATIENCE: usize = 64;

/// The iterator of [`Query::scan`](super::Query::scan).
#[must_use = "iterators are lazy"]
pub struct Scan<K, S: Store<K>> {
    // This comes first, so that its cursor is dropped before the store.
    reading: Reading<K, S>,
    store: S,
}

struct Reading<K, S: Store<K>> {
    search: Search,
    /// There is one cursor at most, so the two ends cannot pass each other.
    cursor: Option<(S::Cursor, Direction)>,
    /// A row that was read from the cursor and put back.
    held: Option<S::Row>,
    /// Whether the search has moved on ahead of the cursor.
    lags: bool,
    /// How many misses to look at before a leap. It grows while leaps are short, and shrinks while they are long.
    patience: usize,
}

impl<K, S: Store<K>> Scan<K, S> {
    pub(super) fn new(plan: Plan, store: S) -> Self {
        Self { reading: Reading::new(Search::new(plan)), store }
    }
}

impl<K, S: Store<K>> Reading<K, S> {
    fn new(search: Search) -> Self {
        Self { search, cursor: None, held: None, lags: false, patience: 1 }
    }

    #[cold]
    fn end(&mut self) {
        self.search.finish();
        (self.cursor, self.held) = (None, None);
    }

    /// The cursor's next row. There is none after its last, or after an error.
    #[inline]
    fn step(&mut self, store: &S) -> Option<Result<S::Row, S::Error>> {
        if self.held.is_some() {
            return self.held.take().map(Ok);
        }
        let (cursor, direction) = self.cursor.as_mut()?;
        let row = store.next(cursor, *direction);
        if !matches!(row, Some(Ok(_))) {
            self.end();
        }
        row
    }

    /// Brings the cursor to the near end of what is left, facing `direction`.
    fn catch_up(&mut self, store: &S, direction: Direction) -> Result<(), S::Error> {
        match self.cursor {
            Some((_, facing)) if facing != direction => {
                // Only its next row tells how far it has come, since the keys that a scan gives are not copied.
                if let Some(row) = self.step(store).transpose()? {
                    let unread: &[u8] = if facing == Forward { &[] } else { &[0] };
                    S::with_key(&row, |key| self.search.move_to(Point::before(key, unread), facing));
                }
            }
            Some(_) if !self.search.is_done() => {
                for _ in 0..S::STEPS_PER_SEEK {
                    let Some(row) = self.step(store).transpose()? else { return Ok(()) };
                    if !S::with_key(&row, |key| self.search.is_behind(key, direction)) {
                        (self.held, self.lags, self.patience) =
                            (Some(row), false, MOST_PATIENCE.min(2 * self.patience));
                        return Ok(());
                    }
                }
                self.patience = self.patience.div_ceil(2);
            }
            _ => {}
        }
        (self.cursor, self.held, self.lags) = (None, None, false);
        if !self.search.is_done() {
            self.cursor = Some((store.open(&self.search.left(), direction).inspect_err(|_| self.end())?, direction));
        }
        Ok(())
    }

    /// A row can be large, so it is looked at where the store put it, and moved once.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next(&mut self, store: &S, direction: Direction) -> Option<Result<S::Row, S::Error>> {
        loop {
            let mut finding = Finding::Miss;
            let read = match &mut self.cursor {
                Some((cursor, facing)) if *facing == direction && !self.lags && self.held.is_none() => {
                    let mut patience = self.patience;
                    store.__find(
                        cursor,
                        direction,
                        #[inline(always)]
                        |key| {
                            (finding, patience) = (self.search.look(key), patience - 1);
                            !matches!(finding, Finding::Miss) || patience == 0
                        },
                    )
                }
                _ => self.catch_up_and_look(store, direction, &mut finding),
            };
            let Some(Ok(row)) = &read else {
                self.end();
                return read;
            };
            match finding {
                Finding::Match(None) => return read,
                Finding::Match(Some(group)) => {
                    return read.map(|row| self.first_of_group(store, row?, group, direction));
                }
                Finding::Damage => return Some(Err(S::with_key(row, |key| self.search.damage(key)).into())),
                Finding::Miss => self.leap_from(row, direction),
            }
        }
    }

    /// Reads as [`Self::next`] does, when the cursor is not ready.
    #[inline(never)]
    fn catch_up_and_look(
        &mut self,
        store: &S,
        direction: Direction,
        finding: &mut Finding,
    ) -> Option<Result<S::Row, S::Error>> {
        if (self.lags || !matches!(self.cursor, Some((_, facing)) if facing == direction))
            && let Err(error) = self.catch_up(store, direction)
        {
            return Some(Err(error));
        }
        let mut patience = self.patience;
        loop {
            let read = self.step(store);
            let Some(Ok(row)) = &read else { return read };
            (*finding, patience) = (S::with_key(row, |key| self.search.look(key)), patience - 1);
            if !matches!(finding, Finding::Miss) || patience == 0 {
                return read;
            }
        }
    }

    #[inline(never)]
    fn leap_from(&mut self, miss: &S::Row, direction: Direction) {
        S::with_key(miss, |key| self.search.pass(key, direction));
        self.lags = self.search.leap(direction);
        if !self.lags {
            self.patience = MOST_PATIENCE.min(2 * self.patience);
        }
    }

    /// The least match of the group that `row` is a match in. The rest of the group is then dealt with.
    #[inline(never)]
    fn first_of_group(
        &mut self,
        store: &S,
        mut row: S::Row,
        group: usize,
        direction: Direction,
    ) -> Result<S::Row, S::Error> {
        let mut follows_damage = false;
        if direction == Backward {
            (row, follows_damage) = self.least_match(store, row, group).inspect_err(|_| self.end())?;
        }
        // A damaged key may be the group's true first row, so it is left for the scan to come to.
        S::with_key(&row, |key| match follows_damage {
            true => self.search.pass(key, direction),
            false => self.search.pass_group(&key[..group], direction),
        });
        self.lags = true;
        Ok(row)
    }

    /// Goes back through a small, sound group, and comes at any other from its front. It also tells whether a damaged key
    /// comes before that match.
    fn least_match(&mut self, store: &S, mut least: S::Row, group: usize) -> Result<(S::Row, bool), S::Error> {
        for _ in 0..2 * S::STEPS_PER_SEEK {
            let Some(row) = self.step(store).transpose()? else { return Ok((least, false)) };
            if !S::with_key(&least, |least| S::with_key(&row, |key| key.starts_with(&least[..group]))) {
                self.held = Some(row);
                return Ok((least, false));
            }
            match S::with_key(&row, |key| self.search.look(key)) {
                Finding::Match(_) => least = row,
                Finding::Miss => {}
                Finding::Damage => break,
            }
        }
        self.cursor = None;
        let mut front = Self::new(self.search.clone());
        S::with_key(&least, |key| {
            front.search.move_to(Point::before(&key[..group], &[]), Forward);
            front.search.pass(key, Backward);
        });
        front.search.leap(Forward);
        let mut follows_damage = false;
        while let Some(row) = front.next(store, Forward) {
            // An error after which the search goes on is a damaged key.
            if row.is_ok() || front.cursor.is_none() {
                return Ok((row?, follows_damage));
            }
            follows_damage = true;
        }
        Ok((least, follows_damage))
    }
}

impl<K, S: Store<K>> Iterator for Scan<K, S> {
    type Item = Result<S::Row, S::Error>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        self.reading.next(&self.store, Forward)
    }

    fn last(mut self) -> Option<Self::Item> {
        self.next_back()
    }
}

impl<K, S: Store<K>> DoubleEndedIterator for Scan<K, S> {
    #[inline]
    fn next_back(&mut self) -> Option<Self::Item> {
        self.reading.next(&self.store, Backward)
    }
}

impl<K, S: Store<K>> FusedIterator for Scan<K, S> {}

impl<K, S: Store<K>> fmt::Debug for Scan<K, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Scan").finish_non_exhaustive()
    }
}
