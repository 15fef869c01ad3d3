//! What is left for a scan to read, and what it makes of each key. There is no I/O here.

use super::{
    Direction,
    plan::Plan,
    shape::{Cut, KeyShape},
    stretch::{Point, Truth},
};
use crate::{Error, KeyRange};
use alloc::vec::Vec;
use core::mem::swap;

/// How many stretches of misses to pass without reading, for each column. There may be no end to them, and a read finds
/// the next real key.
const LEAPS: usize = 5;

/// How closely a probe comes up to a bound from below: by this many `ff` bytes.
const PROBE_PADDING: usize = 32;

pub(super) enum Finding {
    /// With the length of its group's prefix, if it has a group.
    Match(Option<usize>),
    Miss,
    Damage,
}

#[derive(Clone, Debug)]
pub(super) struct Search {
    plan: Plan,
    cuts: Vec<Cut>,
    /// Every match that is left lies from `start` up to `end`.
    start: Vec<u8>,
    end: Option<Vec<u8>>,
    /// Whether every sound key that is left matches.
    is_sure: bool,
    /// Buffers that are kept, so that moving a bound does not allocate.
    spare: [Vec<u8>; 2],
}

impl Search {
    pub fn new(plan: Plan) -> Self {
        let mut search =
            Self { cuts: plan.cuts(), plan, start: Vec::new(), end: None, is_sure: false, spare: Default::default() };
        search.leap(Direction::Forward);
        search.leap(Direction::Backward);
        let first = search.plan.stretch(&search.start, &mut search.cuts);
        search.is_sure =
            first.truth == Truth::True && reaches(first.until, search.end.as_deref(), &mut search.spare[0]);
        search
    }

    pub fn left(&self) -> KeyRange {
        KeyRange::new(&self.start, self.end.as_deref())
    }

    pub fn start(&self) -> &[u8] {
        &self.start
    }

    pub fn is_done(&self) -> bool {
        self.is_behind(&self.start, Direction::Backward)
    }

    pub fn finish(&mut self) {
        self.end.get_or_insert_default().clear();
    }

    /// Whether `key` is on the side of what is left that a scan in this direction has dealt with.
    #[inline]
    pub fn is_behind(&self, key: &[u8], direction: Direction) -> bool {
        match direction {
            Direction::Forward => key < &self.start[..],
            Direction::Backward => self.end.as_deref().is_some_and(|end| key >= end),
        }
    }

    /// Takes all on the near side of `point` as dealt with.
    pub fn move_to(&mut self, point: Point<'_>, direction: Direction) {
        let exists = point.write(&mut self.spare[0]).is_some();
        self.take_bound(exists, direction);
    }

    /// Takes `key` and all before it as dealt with.
    pub fn pass(&mut self, key: &[u8], direction: Direction) {
        self.move_to(Point::before(key, if direction == Direction::Forward { &[0] } else { &[] }), direction);
    }

    /// The same for all that start with `prefix`.
    pub fn pass_group(&mut self, prefix: &[u8], direction: Direction) {
        self.move_to(Point { kept: prefix, tail: &[], past: direction == Direction::Forward }, direction);
    }

    /// Narrows what is left to the bound in the first spare buffer, which is past the last key unless it `exists`.
    fn take_bound(&mut self, exists: bool, direction: Direction) {
        match (direction, exists) {
            (Direction::Forward, false) => self.finish(),
            (Direction::Backward, false) => {}
            _ if self.is_behind(&self.spare[0], direction) => {}
            (Direction::Forward, true) => swap(&mut self.start, &mut self.spare[0]),
            (Direction::Backward, true) => swap(self.end.get_or_insert_default(), &mut self.spare[0]),
        }
    }

    /// Moves the near end of what is left over keys that cannot match, and says whether there were any.
    pub fn leap(&mut self, direction: Direction) -> bool {
        let mut leaps = 0;
        while leaps < LEAPS * self.cuts.len() && !self.is_done() {
            let [bound, probe] = &mut self.spare;
            let exists = if direction == Direction::Forward {
                let stretch = self.plan.stretch(&self.start, &mut self.cuts);
                if stretch.truth != Truth::False {
                    break;
                }
                stretch.until.write(bound)
            } else {
                // Most strings have no greatest one below them. So look at one that is close, and see if that will do.
                just_below(self.end.as_deref(), probe);
                let stretch = self.plan.stretch(probe, &mut self.cuts);
                if stretch.truth != Truth::False || !reaches(stretch.until, self.end.as_deref(), bound) {
                    break;
                }
                stretch.since.write(bound)
            };
            self.take_bound(exists.is_some(), direction);
            leaps += 1;
        }
        leaps > 0
    }

    /// Looks at a key that lies in what is left.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn look(&mut self, key: &[u8]) -> Finding {
        match self.plan.shape.split_sound(key, &mut self.cuts) {
            Some(_) if !self.is_sure && !self.plan.holds(key, &self.cuts) => Finding::Miss,
            Some(closed) => Finding::Match(self.plan.group_of(key, closed, &self.cuts).map(<[u8]>::len)),
            None => self.look_at_unsound(key),
        }
    }

    #[inline(never)]
    fn look_at_unsound(&mut self, key: &[u8]) -> Finding {
        let split = self.plan.shape.split(key, &mut self.cuts);
        // Damage counts only where no seek could have passed it, so that a scan gives the same however it steps.
        let is_damaged = split.damage(key).is_some() && self.plan.stretch(key, &mut self.cuts).truth != Truth::False;
        if is_damaged { Finding::Damage } else { Finding::Miss }
    }

    /// The error for a key in which [`Self::look`] found damage.
    #[cold]
    pub fn damage(&self, key: &[u8]) -> Error {
        self.plan.matches(key).expect_err("the key is damaged")
    }
}

/// Whether `point` is at `end` or above it.
fn reaches(point: Point<'_>, end: Option<&[u8]>, buffer: &mut Vec<u8>) -> bool {
    point.write(buffer).is_none() || end.is_some_and(|end| buffer[..] >= *end)
}

/// Makes `probe` a string below `end`, which is not empty.
fn just_below(end: Option<&[u8]>, probe: &mut Vec<u8>) {
    probe.clear();
    probe.extend_from_slice(end.unwrap_or_default());
    match probe.pop() {
        Some(0) => {}
        last => probe.extend(last.map(|last| last - 1).into_iter().chain([0xff; PROBE_PADDING])),
    }
}
