//! `distinct_on` and `distinct_on_last`: giving one match of each group of keys that share their leading columns.
//!
//! In one direction that is the first match that the scan comes to, and it then skips the group. In the other it is the
//! last. The scan then steps through a small group, and comes at a large one from its far end.

use super::{Action, Costs, Need, search::Search};
use crate::{
    Error, KeyRange,
    field::edge::Edge,
    query::{Direction, order::Grouping},
};
use alloc::{borrow::ToOwned, vec::Vec};

#[derive(Clone)]
pub(super) struct Groups<R> {
    grouping: Grouping,
    /// How many keys of a group to step through before coming at it from its far end.
    most_steps: usize,
    is_chunked: bool,
    direction: Direction,
    stage: Stage,
    /// The best match so far of the group at hand, with its key and the length of the group's prefix.
    best: Option<R>,
    best_key: Vec<u8>,
    prefix_len: usize,
    /// The key that showed that the last group was over, which is yet to be judged.
    unread: Option<Unread<R>>,
    item: Option<Result<R, Error>>,
}

#[derive(Clone)]
enum Stage {
    /// No group is at hand.
    Between,
    /// So many keys of the group have been stepped through.
    Stepping(usize),
    /// The search is reading the group from its far end, and will then go back to `outer`.
    Reversed { outer: KeyRange, has_damage: bool },
    /// The best match is the group's row. Damage that lies beyond it is left for the scan to come to.
    Settled { has_damage: bool },
}

#[derive(Clone)]
struct Unread<R> {
    key: Vec<u8>,
    /// If it is a match.
    row: Option<R>,
    ends_read: bool,
}

impl<R> Groups<R> {
    pub fn new(grouping: Grouping, costs: &Costs) -> Self {
        Self {
            grouping,
            most_steps: costs.steps_per_seek.saturating_mul(2),
            is_chunked: costs.is_chunked,
            direction: Direction::Forward,
            stage: Stage::Between,
            best: None,
            best_key: Vec::new(),
            prefix_len: 0,
            unread: None,
            item: None,
        }
    }

    fn prefix(&self) -> &[u8] {
        &self.best_key[..self.prefix_len]
    }

    pub fn need(&mut self, search: &mut Search, direction: Direction) -> Need {
        self.direction = direction;
        while self.item.is_none() {
            match self.stage {
                Stage::Between => match (search.need(direction), self.unread.take()) {
                    (Need::Key, Some(unread)) => self.see_again(search, unread),
                    (need, _) => return need,
                },
                Stage::Stepping(steps) => {
                    let need = search.need(direction);
                    if search.window.has_passed_prefix(self.prefix(), direction) {
                        self.stage = Stage::Settled { has_damage: false };
                    } else if steps >= self.most_steps && (need == Need::Open || !self.is_chunked) {
                        self.reverse(search);
                    } else {
                        return need;
                    }
                }
                Stage::Reversed { .. } => match search.need(self.grouping.pick) {
                    Need::Nothing => self.come_back(search),
                    need => return need,
                },
                Stage::Settled { has_damage } => {
                    let edge = match has_damage {
                        true => Edge::beyond_key(&self.best_key, direction),
                        false => Edge::beyond_prefix(self.prefix(), direction),
                    };
                    search.skip_to(edge, direction);
                    (self.item, self.stage) = (self.best.take().map(Ok), Stage::Between);
                }
            }
        }
        Need::Item
    }

    fn see_again(&mut self, search: &mut Search, Unread { key, row, ends_read }: Unread<R>) {
        match self.see(search, &key) {
            Action::Give => self.item = row.map(Ok),
            Action::Keep => self.best = row,
            Action::Damaged => self.item = Some(Err(search.damage(&key))),
            Action::Skip | Action::Stop => {}
        }
        if ends_read {
            search.pause(&key);
        }
    }

    /// Has the search read what lies beyond the best match in its group, from the far end.
    fn reverse(&mut self, search: &mut Search) {
        let outer = search.window.left.clone();
        search.restart(&outer);
        search.window.move_to(Edge::beyond_key(&self.best_key, self.direction), self.direction);
        search.window.move_to(Edge::beyond_prefix(self.prefix(), self.direction), self.grouping.pick);
        self.stage = Stage::Reversed { outer, has_damage: false };
    }

    fn come_back(&mut self, search: &mut Search) {
        if let Stage::Reversed { outer, has_damage } = &self.stage {
            search.restart(outer);
            self.stage = Stage::Settled { has_damage: *has_damage };
        }
    }

    pub fn see(&mut self, search: &mut Search, key: &[u8]) -> Action {
        if matches!(self.stage, Stage::Stepping(_)) && !key.starts_with(self.prefix()) {
            self.stage = Stage::Settled { has_damage: false };
            self.unread = Some(Unread { key: key.into(), row: None, ends_read: false });
            return if search.look(key) == Action::Give { Action::Keep } else { Action::Stop };
        }
        let action = search.see(key);
        match (&mut self.stage, action) {
            (Stage::Between, Action::Give) => {
                let Some(prefix) = self.grouping.prefix(key, search.columns, &search.window.filter.cuts) else {
                    return action;
                };
                if self.direction == self.grouping.pick {
                    search.skip_to(Edge::beyond_prefix(prefix, self.direction), self.direction);
                    return action;
                }
                (self.prefix_len, self.stage) = (prefix.len(), Stage::Stepping(0));
            }
            (Stage::Stepping(steps), Action::Give) => *steps += 1,
            (Stage::Stepping(steps), Action::Skip | Action::Stop) => {
                *steps += 1;
                return Action::Stop;
            }
            // A damaged key is reported only if it lies beyond the group's row, so that row is found first.
            (Stage::Stepping(_), Action::Damaged) => {
                self.reverse(search);
                return Action::Stop;
            }
            (Stage::Reversed { .. }, Action::Give) => self.come_back(search),
            (Stage::Reversed { has_damage, .. }, Action::Damaged) => {
                *has_damage = true;
                return Action::Skip;
            }
            _ => return action,
        }
        key.clone_into(&mut self.best_key);
        Action::Keep
    }

    pub fn keep(&mut self, row: R) {
        *self.unread.as_mut().map_or(&mut self.best, |unread| &mut unread.row) = Some(row);
    }

    /// The cursor ends after `key`, though its range may have more.
    pub fn pause(&mut self, search: &mut Search, key: &[u8]) {
        match &mut self.unread {
            Some(unread) => unread.ends_read = true,
            None => search.pause(key),
        }
    }

    /// Whether the keys that it is now given would have been better sought past.
    #[cfg(feature = "async")]
    pub fn is_wasting(&self) -> bool {
        matches!(self.stage, Stage::Stepping(steps) if steps > self.most_steps)
    }

    pub fn take(&mut self) -> Option<Result<R, Error>> {
        self.item.take()
    }
}
