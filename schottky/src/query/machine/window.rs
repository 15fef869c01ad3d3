//! The keys that a scan has yet to read, and the *part* of them to ask a store for next.
//!
//! The *near* end of a range is the one at which the scan enters it, and the *far* end is the other.

use crate::{
    KeyRange,
    field::edge::Edge,
    query::{
        Direction::{self, Backward, Forward},
        filter::Filter,
        stretch::{Parts, Stretch, Truth},
    },
};
use alloc::vec::Vec;

/// How many stretches without a match to pass at once, for each column. Between two real keys there may be endlessly many,
/// so after that the store is asked for the next key.
const LEAPS: usize = 5;

/// How many neighbouring stretches may make up one part. Finding more would delay the first row.
const MOST_STRETCHES: usize = 16;

/// A backward scan looks at a string just below its bound, which ends in this many `ff` bytes.
const PROBE_PADDING: usize = 32;

#[derive(Clone)]
pub(in crate::query) struct Window {
    pub filter: Filter,
    /// Every match that is left lies here.
    pub left: KeyRange,
    /// Whether every sound key of the part matches.
    pub is_sure: bool,
    scratch: Scratch,
}

#[derive(Clone)]
struct Scratch {
    /// The range to read next in that direction, and perhaps some keys that are no longer left.
    part: KeyRange,
    part_faces: Option<Direction>,
    /// Whether a leap has been tried from where the near end of what is left now is.
    has_leapt: bool,
    /// Whether a leap has been tried from the far end.
    is_trimmed: bool,
    /// Buffers that are kept, so that moving a bound does not allocate.
    bounds: [Vec<u8>; 2],
    probe: Vec<u8>,
}

impl Window {
    #[inline]
    pub fn new(filter: Filter, left: KeyRange) -> Self {
        let bounds = [Vec::new(), Vec::new()];
        let scratch = Scratch {
            part: KeyRange::EMPTY,
            part_faces: None,
            has_leapt: false,
            is_trimmed: false,
            bounds,
            probe: Vec::new(),
        };
        Self { is_sure: filter.tree.is_none(), filter, left, scratch }
    }

    /// Starts again, with other keys left.
    pub fn restart(&mut self, left: &KeyRange) {
        self.left.assign(left);
        (self.scratch.part_faces, self.scratch.has_leapt, self.scratch.is_trimmed) = (None, false, false);
    }

    /// The range that [`Self::choose_part`] last chose.
    #[inline]
    pub fn part(&self) -> &KeyRange {
        if self.filter.tree.is_none() { &self.left } else { &self.scratch.part }
    }

    /// Whether a scan in this direction has dealt with `key`.
    #[inline]
    pub fn has_passed(&self, key: &[u8], direction: Direction) -> bool {
        self.left.is_empty()
            || if direction == Forward {
                key < self.left.start()
            } else {
                self.left.end().is_some_and(|end| key >= end)
            }
    }

    /// Whether a scan in this direction has dealt with all that start with `prefix`.
    pub fn has_passed_prefix(&self, prefix: &[u8], direction: Direction) -> bool {
        self.has_passed(prefix, direction)
            && (direction == Backward || self.left.is_empty() || !self.left.start().starts_with(prefix))
    }

    /// Whether nothing is left of the part.
    pub fn has_passed_part(&self) -> bool {
        let (left, part) = (&self.left, self.part());
        left.is_empty()
            || part.end().is_some_and(|end| end <= left.start())
            || left.end().is_some_and(|end| end <= part.start())
    }

    /// Takes all on the near side of `edge` as dealt with.
    pub fn move_to(&mut self, edge: Edge<Parts<'_>>, direction: Direction) {
        direction.pass(&mut self.left, edge.write(&mut self.scratch.bounds[0]));
        self.scratch.has_leapt = false;
    }

    /// Takes the part as dealt with.
    #[inline]
    pub fn pass_part(&mut self, direction: Direction) {
        let Scratch { part, has_leapt, .. } = &mut self.scratch;
        match direction {
            _ if self.filter.tree.is_none() => self.left.clear(),
            Forward => self.left.raise_start(part.end()),
            Backward => self.left.lower_end(Some(part.start())),
        }
        *has_leapt = false;
    }

    /// Moves the near end of what is left over keys that cannot match, and says whether there were any.
    pub fn leap(&mut self, direction: Direction) -> bool {
        let mut leaps = 0;
        while leaps < self.most_leaps() && !self.left.is_empty() {
            let Scratch { bounds: [far, _], probe, .. } = &mut self.scratch;
            let survey = Survey { near: near_end(&self.left, direction), direction, is_pinned: false };
            let Some((Truth::False, far)) = survey.run(&mut self.filter, probe, far) else { break };
            direction.pass(&mut self.left, far);
            leaps += 1;
        }
        self.scratch.has_leapt = true;
        leaps > 0
    }

    fn most_leaps(&self) -> usize {
        LEAPS * self.filter.cuts.len().max(1)
    }

    /// Chooses the range to read next, unless nothing is left. With `is_narrow` it ends where the next keys that are
    /// known not to match begin, and otherwise it is all that is left.
    #[inline]
    pub fn choose_part(&mut self, direction: Direction, is_narrow: bool) -> bool {
        if self.filter.tree.is_some() {
            self.choose_filtered_part(direction, is_narrow);
        }
        !self.left.is_empty()
    }

    fn choose_filtered_part(&mut self, direction: Direction, is_narrow: bool) {
        for _ in 0..if is_narrow { 2 * self.most_leaps() } else { 0 } {
            if self.left.is_empty() {
                return;
            }
            if self.scratch.part_faces != Some(direction) || self.has_passed_part() {
                match self.find_part(direction) {
                    Some(Truth::False) => continue,
                    Some(truth) => (self.is_sure, self.scratch.part_faces) = (truth == Truth::True, Some(direction)),
                    None => break,
                }
            }
            if !self.is_sure && !self.scratch.has_leapt {
                self.leap(direction);
            }
            if !self.has_passed_part() {
                return self.scratch.part.narrow_to(&self.left);
            }
        }
        // The part is now all that is left, and no later part will narrow that. So first leap inwards from the far end, once.
        let has_leapt = self.scratch.has_leapt;
        if !core::mem::replace(&mut self.scratch.is_trimmed, true) {
            self.leap(direction.opposite());
        }
        if !has_leapt {
            self.leap(direction);
        }
        self.scratch.part.assign(&self.left);
        (self.is_sure, self.scratch.part_faces) = (false, None);
    }

    /// Passes the pinned stretch at the near end if it is `False`. Otherwise makes the part of it and of its neighbours
    /// that may match too, and gives what is true of them all.
    fn find_part(&mut self, direction: Direction) -> Option<Truth> {
        let Self {
            filter, left, scratch: Scratch { part, part_faces, has_leapt, bounds: [far, next], probe, .. }, ..
        } = self;
        *part_faces = None;
        let survey = Survey { near: near_end(left, direction), direction, is_pinned: true };
        let (mut truth, bound) = survey.run(filter, probe, far)?;
        if truth == Truth::False {
            direction.pass(left, bound);
            *has_leapt = false;
            return Some(truth);
        }
        let mut is_bounded = bound.is_some();
        for _ in 1..MOST_STRETCHES {
            let leaves_more = if direction == Forward { left.contains(far) } else { left.start() < &far[..] };
            if !is_bounded || !leaves_more {
                break;
            }
            match (Survey { near: Some(far), direction, is_pinned: true }).run(filter, probe, next) {
                Some((Truth::False, _)) | None => break,
                Some((more, bound)) => (truth, is_bounded) = (truth.min(more), bound.is_some()),
            }
            core::mem::swap(far, next);
        }
        part.assign(left);
        direction.opposite().pass(part, is_bounded.then_some(far));
        Some(truth)
    }
}

/// The bound at which a scan enters `range`, where `None` is past the last key.
fn near_end(range: &KeyRange, direction: Direction) -> Option<&[u8]> {
    if direction == Forward { Some(range.start()) } else { range.end() }
}

/// A question about the stretch that a scan enters at `near`.
struct Survey<'a> {
    near: Option<&'a [u8]>,
    direction: Direction,
    is_pinned: bool,
}

impl Survey<'_> {
    /// The stretch's answer, and the bound at which the scan leaves it, which is written to `far`. Going backwards, it is
    /// `None` if the probe's stretch does not reach up to `near`.
    fn run<'f>(
        &self,
        filter: &mut Filter,
        probe: &mut Vec<u8>,
        far: &'f mut Vec<u8>,
    ) -> Option<(Truth, Option<&'f [u8]>)> {
        let position = match self.direction {
            Forward => self.near?,
            // Most strings have no greatest one below them. So probe one that is close, and check that its stretch reaches `near`.
            Backward => just_below(self.near, probe),
        };
        let read = |stretch: Stretch<'_>| {
            // Moving the buffer in lets the bound outlive the closure.
            let far = { far };
            let has_end = stretch.until.write(far).is_some();
            match self.direction {
                Forward => Some((stretch.truth, has_end.then_some(&far[..]))),
                Backward if has_end && self.near.is_none_or(|near| far[..] < *near) => None,
                Backward => Some((stretch.truth, stretch.since.write(far))),
            }
        };
        match self.is_pinned {
            true => filter.with_pinned_stretch(position, |stretch, _| read(stretch)),
            false => filter.with_stretch(position, read),
        }
    }
}

/// Makes `probe` a string below `end`, which is not empty.
fn just_below<'p>(end: Option<&[u8]>, probe: &'p mut Vec<u8>) -> &'p [u8] {
    probe.clear();
    probe.reserve(end.map_or(0, <[u8]>::len) + PROBE_PADDING);
    probe.extend_from_slice(end.unwrap_or_default());
    match probe.pop() {
        Some(0) => {}
        last => probe.extend(last.map(|last| last - 1).into_iter().chain([0xff; PROBE_PADDING])),
    }
    probe
}
