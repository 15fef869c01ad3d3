//! Giving the matches in the order of a later column.
//!
//! The keys with one value of the earlier columns are a *run*, and are in that order already. One pass through the store
//! finds the first rows of each run. A heap then merges the runs, and reads on in one when its rows are used up.

use super::{Action, Costs, Need, search::Search};
use crate::{
    Error, KeyRange,
    field::edge::Edge,
    query::{Direction, order::SortKey},
};
use alloc::{
    borrow::ToOwned,
    collections::{BinaryHeap, VecDeque, binary_heap::PeekMut},
    vec::Vec,
};
use core::{cmp::Ordering, ops::Range};

#[derive(Clone)]
struct Run<R> {
    /// The direction that it is read in.
    direction: Direction,
    /// The keys of the rows that were last read, one after another.
    keys: Vec<u8>,
    /// The rows that are yet to be given, each with where its key ends.
    rows: VecDeque<(Result<R, Error>, usize)>,
    /// Where in `keys` the next row's key lies. If no row is left, it is the key of the last one given.
    head: Range<usize>,
    /// The length of the earlier columns.
    prefix_len: usize,
    /// Whether the store has no more of its rows.
    is_complete: bool,
    /// How many keys to read at a time. It doubles each time.
    batch: usize,
}

impl<R> Run<R> {
    fn sort_key(&self) -> SortKey<'_> {
        SortKey::new(&self.keys[self.head.clone()], Some(self.prefix_len))
    }

    fn prefix(&self) -> &[u8] {
        &self.keys[..self.prefix_len]
    }

    fn push_key(&mut self, key: &[u8]) {
        if self.rows.is_empty() {
            self.keys.clear();
            self.head = 0..key.len();
        }
        self.keys.extend_from_slice(key);
    }
}

/// The run whose row comes next is the greatest.
impl<R> Ord for Run<R> {
    fn cmp(&self, other: &Self) -> Ordering {
        let order = self.sort_key().cmp(&other.sort_key());
        if self.direction == Direction::Forward { order.reverse() } else { order }
    }
}

impl<R> PartialOrd for Run<R> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<R> PartialEq for Run<R> {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl<R> Eq for Run<R> {}

/// The merge from one end of the scan.
#[derive(Clone)]
struct End<R> {
    is_started: bool,
    runs: BinaryHeap<Run<R>>,
    /// The run whose rows were just used up.
    emptied: Option<Run<R>>,
    /// The key of the last row given, and where its column starts. The other end stops there.
    last: Option<(Vec<u8>, usize)>,
}

#[derive(Clone)]
pub(super) struct Merge<R> {
    column: usize,
    costs: Costs,
    /// Where all the runs lie.
    whole: KeyRange,
    direction: Direction,
    /// The end that was last asked for, and the other.
    near: End<R>,
    far: End<R>,
    /// Whether the search is on its pass to find the runs.
    is_finding: bool,
    /// The run that the search is reading, and how many keys it has read for it.
    filling: Option<Run<R>>,
    seen: usize,
    /// The prefix of the run in which the search stands, once the runs are found.
    standing_in: Option<Vec<u8>>,
}

impl<R> Merge<R> {
    pub fn new(column: usize, whole: KeyRange, costs: &Costs) -> Self {
        let end = || End { is_started: false, runs: BinaryHeap::new(), emptied: None, last: None };
        Self {
            column,
            costs: *costs,
            whole,
            direction: Direction::Forward,
            near: end(),
            far: end(),
            is_finding: false,
            filling: None,
            seen: 0,
            standing_in: None,
        }
    }

    pub fn need(&mut self, search: &mut Search, direction: Direction) -> Need {
        if direction != self.direction {
            core::mem::swap(&mut self.near, &mut self.far);
            (self.direction, self.standing_in) = (direction, None);
        }
        if !self.near.is_started {
            search.restart(&self.whole);
            (self.near.is_started, self.is_finding) = (true, true);
        }
        if let Some(run) = self.near.emptied.take() {
            self.read_on(search, run);
        }
        while self.is_finding || self.filling.is_some() {
            let need = search.need(direction);
            let has_enough = |run: &mut Run<R>| match need {
                Need::Key => !self.costs.is_chunked && self.seen >= run.batch && !run.rows.is_empty(),
                Need::Open => !run.rows.is_empty(),
                _ => true,
            };
            match self.filling.take_if(has_enough) {
                Some(run) => self.put_aside(search, run),
                None if need == Need::Nothing => self.is_finding = false,
                None => return need,
            }
        }
        let is_given = |run: &Run<R>| {
            let Some((key, start)) = &self.far.last else { return false };
            let order = run.sort_key().cmp(&SortKey::new(key, Some(*start)));
            if direction == Direction::Forward { order.is_ge() } else { order.is_le() }
        };
        if self.near.runs.peek().is_none_or(is_given) { Need::Nothing } else { Need::Item }
    }

    /// Has the search read the next rows of a run.
    fn read_on(&mut self, search: &mut Search, mut run: Run<R>) {
        if self.standing_in.as_deref() != Some(run.prefix()) {
            search.restart(&self.whole);
            search.window.move_to(Edge::beyond_key(&run.keys[run.head.clone()], self.direction), self.direction);
            search.window.move_to(Edge::beyond_prefix(run.prefix(), self.direction), self.direction.opposite());
            run.prefix().clone_into(self.standing_in.get_or_insert_default());
        }
        let share = self.costs.most_rows_held / (self.near.runs.len() + 1);
        run.batch = (2 * run.batch).min(share).max(self.costs.first_batch);
        (self.filling, self.seen) = (Some(run), 0);
    }

    /// Stops reading a run.
    fn put_aside(&mut self, search: &mut Search, mut run: Run<R>) {
        run.is_complete = search.window.has_passed_prefix(run.prefix(), self.direction);
        if self.is_finding && !run.is_complete {
            search.skip_to(Edge::beyond_prefix(run.prefix(), self.direction), self.direction);
        }
        if !run.rows.is_empty() {
            self.near.runs.push(run);
        }
    }

    pub fn see(&mut self, search: &mut Search, key: &[u8]) -> Action {
        if let Some(run) = self.filling.take_if(|run| self.is_finding && !key.starts_with(run.prefix())) {
            self.near.runs.push(Run { is_complete: true, ..run });
        }
        let action = search.see(key);
        self.seen += 1;
        if !matches!(action, Action::Give | Action::Damaged) {
            return if self.filling.as_ref().is_some_and(|run| self.seen >= run.batch) { Action::Stop } else { action };
        }

        let mut is_alone = false;
        let run = self.filling.get_or_insert_with(|| {
            let filter = &search.window.filter;
            let start = match action {
                Action::Give => Some(filter.cuts[self.column].start),
                _ => filter.key_type.column_start(key, self.column),
            };
            // A key that is damaged before the column belongs to no run, and so is one by itself.
            (is_alone, self.seen) = (start.is_none(), 1);
            let (keys, rows, batch) = (Vec::new(), VecDeque::new(), self.costs.first_batch);
            let prefix_len = start.unwrap_or(key.len());
            Run { direction: self.direction, keys, rows, head: 0..0, prefix_len, is_complete: is_alone, batch }
        });
        run.push_key(key);
        if action == Action::Give {
            return Action::Keep;
        }
        run.rows.push_back((Err(search.damage(key)), run.keys.len()));
        self.near.runs.extend(self.filling.take_if(|_| is_alone));
        Action::Stop
    }

    pub fn keep(&mut self, row: R) {
        let run = self.filling.as_mut().expect("a row is kept for the run that is being read");
        run.rows.push_back((Ok(row), run.keys.len()));
    }

    /// Whether the run that is being read has all the rows that it wanted.
    #[cfg(feature = "async")]
    pub fn is_wasting(&self) -> bool {
        self.filling.as_ref().is_some_and(|run| run.rows.len() > run.batch)
    }

    pub fn take(&mut self) -> Option<Result<R, Error>> {
        let mut run = self.near.runs.peek_mut()?;
        let (row, _) = run.rows.pop_front()?;
        let (key, start) = self.near.last.get_or_insert_default();
        run.keys[run.head.clone()].clone_into(key);
        *start = run.prefix_len;
        match run.rows.front() {
            Some(&(_, end)) => run.head = run.head.end..end,
            None => self.near.emptied = Some(PeekMut::pop(run)).filter(|run| !run.is_complete),
        }
        Some(row)
    }
}
