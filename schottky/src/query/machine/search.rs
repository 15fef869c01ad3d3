//! Going through the matches of a window in key order, from either end: when to step, and when to seek.
//!
//! After a few misses in a row the search *leaps*: it works out from the condition how far the misses must go on, and moves
//! the window there. The cursor then *lags*, and catches up by stepping if that is near, and by a seek if not.

use super::{Action, Costs, Need, window::Window};
use crate::{
    Error, KeyRange,
    field::edge::Edge,
    query::{
        Direction,
        filter::Filter,
        key_type::{KeyType, Stop},
        sieve::{Sieve, Sifted},
        stretch::{Parts, Truth},
    },
};
use alloc::boxed::Box;

/// The most misses in a row that are looked at one by one, before working out where they end.
pub(in crate::query) const MOST_PATIENCE: usize = 64;

/// What the store's cursor is doing.
#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    /// No range is open.
    Closed,
    /// It has given no key yet.
    Opened,
    /// Its next key is the next to judge.
    Reading,
    /// The window has moved ahead of it. It may take so many steps to catch up, before a seek is cheaper.
    Lagging(usize),
    /// The scan has changed ends. The keys of matches are not copied, so the cursor's next key must tell how far it had come.
    Turning,
}

#[derive(Clone)]
pub(in crate::query) struct Search {
    pub window: Window,
    state: State,
    /// The way that the cursor goes.
    facing: Direction,
    /// How many columns the last match has.
    pub columns: usize,
    misses: usize,
    /// How many misses to look at before a leap. It grows while leaps are short, and shrinks while they are long.
    patience: usize,
    pub most_patience: usize,
    steps_per_seek: usize,
    /// How many more ranges may prove empty. Lists on several columns can name far more ranges than a store has keys,
    /// so once this is spent, the search opens all that is left and lets the keys lead it.
    spare_reads: usize,
    /// Whether to make a sieve at the first miss. A scan that meets no miss has no use for one.
    wants_sieve: bool,
    sieve: Option<Box<Sieve>>,
}

impl Search {
    /// With `is_steered`, [`Self::columns`] and the filter's cuts are right after each match.
    #[inline]
    pub fn new(filter: Filter, left: KeyRange, costs: &Costs, is_steered: bool) -> Self {
        let size = filter.tree.as_ref().map_or(0, |tree| tree.summary.size);
        Self {
            window: Window::new(filter, left),
            state: State::Closed,
            facing: Direction::Forward,
            columns: 0,
            misses: 0,
            patience: 1,
            most_patience: MOST_PATIENCE,
            // Rows that have already come cost nothing to step over.
            steps_per_seek: if costs.is_chunked { usize::MAX } else { costs.steps_per_seek },
            spare_reads: costs.empty_reads + if costs.is_chunked { 0 } else { size },
            wants_sieve: !is_steered,
            sieve: None,
        }
    }

    #[inline]
    pub fn need(&mut self, direction: Direction) -> Need {
        if self.state == State::Closed {
            self.facing = direction;
            return if self.window.choose_part(direction, self.spare_reads > 0) { Need::Open } else { Need::Nothing };
        }
        if self.facing != direction {
            self.state = State::Turning;
        }
        Need::Key
    }

    /// Notes that the range for [`Need::Open`] is being opened, and gives it.
    #[inline]
    pub fn open(&mut self) -> (&KeyRange, Direction) {
        self.state = State::Opened;
        (self.window.part(), self.facing)
    }

    #[inline]
    pub fn is_reading(&self, direction: Direction) -> bool {
        self.state == State::Reading && self.facing == direction
    }

    #[cfg(feature = "async")]
    pub fn is_lagging(&self) -> bool {
        matches!(self.state, State::Lagging(_))
    }

    /// Starts again, with other keys left.
    pub fn restart(&mut self, left: &KeyRange) {
        self.window.restart(left);
        self.state = State::Closed;
    }

    pub fn finish(&mut self) {
        self.window.left.clear();
        self.state = State::Closed;
    }

    /// The range has no more keys.
    #[inline]
    pub fn end_of_range(&mut self) {
        if self.spare_reads > 0 {
            self.spare_reads = if self.state == State::Opened { self.spare_reads - 1 } else { self.spare_reads + 1 };
        }
        self.window.pass_part(self.facing);
        self.state = State::Closed;
    }

    /// The cursor ends after `key`, which it has just given, though its range may have more.
    pub fn pause(&mut self, key: &[u8]) {
        if self.state != State::Closed {
            self.window.move_to(Edge::beyond_key(key, self.facing), self.facing);
            self.state = State::Closed;
        }
    }

    /// Takes all on the near side of `edge` as dealt with, and has the cursor catch up.
    pub fn skip_to(&mut self, edge: Edge<Parts<'_>>, direction: Direction) {
        self.window.move_to(edge, direction);
        if self.state != State::Closed {
            self.lag();
        }
    }

    fn lag(&mut self) {
        let is_hopeless = self.steps_per_seek == 0 || self.window.has_passed_part();
        self.state = if is_hopeless { State::Closed } else { State::Lagging(self.steps_per_seek) };
    }

    /// Judges the cursor's next key.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn see(&mut self, key: &[u8]) -> Action {
        if self.state != State::Reading && !self.catches_up_at(key) {
            return self.after_miss();
        }
        match self.look(key) {
            Action::Skip => {
                self.misses += 1;
                if self.misses < self.patience { Action::Skip } else { self.leap_from(key) }
            }
            action => {
                self.misses = 0;
                action
            }
        }
    }

    fn after_miss(&self) -> Action {
        if self.state == State::Closed { Action::Stop } else { Action::Skip }
    }

    /// Takes a key in any state but [`State::Reading`], and says whether the key is to be judged.
    #[inline(never)]
    fn catches_up_at(&mut self, key: &[u8]) -> bool {
        self.state = match self.state {
            State::Turning => {
                self.window.move_to(Edge::beyond_key(key, self.facing.opposite()), self.facing);
                State::Closed
            }
            State::Lagging(_) if !self.window.has_passed(key, self.facing) => {
                self.set_patience(2 * self.patience);
                State::Reading
            }
            State::Lagging(1) => {
                self.set_patience(self.patience.div_ceil(2));
                State::Closed
            }
            State::Lagging(steps) => State::Lagging(steps - 1),
            State::Opened | State::Reading => State::Reading,
            State::Closed => State::Closed,
        };
        self.state == State::Reading
    }

    fn set_patience(&mut self, patience: usize) {
        self.patience = patience.min(self.most_patience);
    }

    #[inline(never)]
    fn leap_from(&mut self, miss: &[u8]) -> Action {
        if core::mem::take(&mut self.wants_sieve) {
            let Filter { key_type, tree, .. } = &self.window.filter;
            self.sieve = tree.as_ref().and_then(|tree| key_type.sieve(tree));
        }
        self.misses = 0;
        self.window.move_to(Edge::beyond_key(miss, self.facing), self.facing);
        if self.window.leap(self.facing) {
            self.lag();
        } else {
            self.set_patience(2 * self.patience);
        }
        self.after_miss()
    }

    /// Whether a key of the open range is a match to give, a miss to skip, or damaged. It does not move the window.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn look(&mut self, key: &[u8]) -> Action {
        if let Some(sieve) = &mut self.sieve {
            return match sieve.sift(key) {
                Sifted::Match => Action::Give,
                Sifted::Miss => Action::Skip,
                Sifted::Unsound => self.look_at_unsound(key),
            };
        }
        let Window { filter: Filter { key_type, tree, cuts }, is_sure, .. } = &mut self.window;
        let Some(columns) = key_type.split_sound(key, cuts) else { return self.look_at_unsound(key) };
        if !*is_sure
            && let Some(tree) = tree
            && !tree.holds(key, cuts)
        {
            return Action::Skip;
        }
        self.columns = columns;
        Action::Give
    }

    #[inline(never)]
    fn look_at_unsound(&mut self, key: &[u8]) -> Action {
        let filter = &mut self.window.filter;
        let split = filter.key_type.split(key, &mut []);
        let (is_damaged, is_too_long) = (split.damage(key).is_some(), matches!(split.stop, Stop::Trailing(_)));
        // Damage is reported only where no seek could have passed it, so that the items do not depend on when a scan seeks.
        let is_ruled_out = !is_damaged
            || filter.with_stretch(key, |stretch| stretch.truth == Truth::False)
            || is_too_long && filter.with_pinned_stretch(key, |stretch, _| stretch.truth == Truth::False);
        if is_ruled_out { Action::Skip } else { Action::Damaged }
    }

    /// The error for a key that is [`Action::Damaged`].
    #[cold]
    pub fn damage(&self, key: &[u8]) -> Error {
        let key_type = &self.window.filter.key_type;
        key_type.locate(key, key_type.split(key, &mut []).damage(key).expect("the key is damaged"))
    }

    /// The ranges that it would open after the latest one, if no key made it leap.
    #[cfg(feature = "async")]
    pub fn later_ranges(&self) -> impl Iterator<Item = KeyRange> + use<> {
        let (mut window, direction, is_narrow) = (self.window.clone(), self.facing, self.spare_reads > 0);
        core::iter::from_fn(move || {
            window.pass_part(direction);
            window.choose_part(direction, is_narrow).then(|| window.part().clone())
        })
    }
}
