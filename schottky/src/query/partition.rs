//! A condition on one column, as a partition: all byte strings are cut into segments, each with one answer. Partitions are
//! the leaves of a query's tree.
//!
//! ```text
//! delay any_of [0, 60], as compact i32 ASC NULLS LAST
//!
//! start     (none)   03      03 80   03 81   03 bc   03 bd   04     05
//! answer    -        false   true    false   true    false   -      -
//!                            point           point           NULL
//! ```
//!
//! No field is a prefix of another but a `raw` one, which ends its key. So the bytes from a column's start to the key's
//! end lie in the same segment as the column alone.
//!
//! In a partition that `simplify` makes, a segment may have a *branch*: a further condition, which a key there must meet too.

use super::{
    cursor::Bookmark,
    key_type::Cut,
    stretch::{Stretch, Truth},
    tree::Tree,
};
use crate::field::edge::Edge;
use alloc::vec::Vec;
use core::{fmt, ops::Range};

/// `None` is SQL's unknown: neither the condition nor its opposite holds.
pub(super) type Answer = Option<bool>;

#[derive(Clone)]
pub(super) struct Segment {
    /// The [head](head_of) of its start, which settle most comparisons.
    pub head: u64,
    start: Range<usize>,
    pub answer: Answer,
    /// Whether it holds one value alone.
    pub is_point: bool,
    /// An index into the partition's `branches`.
    branch: Option<u32>,
}

#[derive(Clone)]
pub(super) struct Partition {
    /// `None` for a condition on the whole key.
    pub column: Option<usize>,
    /// For a variant's field, what the keys of that variant start with.
    pub variant: Vec<u8>,
    /// The cursor that it stands for, whose meaning changes if the query is given another order.
    pub cursor: Option<Bookmark>,
    starts: Vec<u8>,
    pub segments: Vec<Segment>,
    branches: Vec<Tree>,
    /// Where the answer is `false`, and where it is `true`.
    reach: [Reach; 2],
}

/// For how many values a partition gives one answer: none, single values only, or a whole span too.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Reach {
    Nowhere,
    Points,
    Wider,
}

/// The *head* of `position` at `offset`: the eight bytes from there on as a number, with zeros for those past its end.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn head_of(position: &[u8], offset: usize) -> u64 {
    #[inline(never)]
    fn of_few(bytes: &[u8]) -> u64 {
        bytes.iter().zip((0..8).rev()).fold(0, |head, (&byte, place)| head | u64::from(byte) << (8 * place))
    }
    let Some(last) = position.len().checked_sub(8) else { return of_few(&position[offset..]) };
    // Near the end, shifting the last eight bytes spares a branch on how many are left.
    let start = offset.min(last);
    let word = position[start..].first_chunk().map_or(0, |word| u64::from_be_bytes(*word));
    word.unbounded_shl(8 * (offset - start) as u32)
}

/// Makes a partition from its segments, in order.
pub(super) struct PartitionBuilder(Partition);

impl PartitionBuilder {
    /// `answer` is that of the first segment.
    pub fn new(column: Option<usize>, variant: Vec<u8>, answer: Answer) -> Self {
        let (starts, segments, reach) = (Vec::with_capacity(32), Vec::with_capacity(8), [Reach::Nowhere; 2]);
        let mut builder =
            Self(Partition { column, variant, cursor: None, starts, segments, branches: Vec::new(), reach });
        builder.push(&[], answer, false);
        builder
    }

    /// Whether the last segment has this answer for a span of values, and so can stand for the next one too.
    pub fn ends_with_span(&self, answer: Answer) -> bool {
        self.0.segments.last().is_some_and(|last| last.answer == answer && !last.is_point && last.branch.is_none())
    }

    /// Starts a segment in which the answer is that of `branch`.
    pub fn push_branch(&mut self, start: &[u8], branch: Tree, is_point: bool) {
        self.push(start, Some(true), is_point);
        let Partition { segments, branches, .. } = &mut self.0;
        segments.last_mut().expect("one was just pushed").branch = Some(branches.len() as u32);
        branches.push(branch);
    }

    /// Starts a segment. It replaces one that started at the same place.
    pub fn push(&mut self, start: &[u8], answer: Answer, is_point: bool) {
        let Partition { starts, segments, .. } = &mut self.0;
        if let Some(empty) = segments.pop_if(|last| starts[last.start.clone()] == *start) {
            starts.truncate(empty.start.start);
        }
        segments.push(Segment {
            head: head_of(start, 0),
            start: starts.len()..starts.len() + start.len(),
            answer,
            is_point,
            branch: None,
        });
        starts.extend_from_slice(start);
    }

    pub fn finish(mut self) -> Partition {
        for segment in &self.0.segments {
            if let Some(answer) = segment.answer {
                let reach = &mut self.0.reach[usize::from(answer)];
                *reach = if segment.is_point { Reach::Points } else { Reach::Wider }.max(*reach);
            }
        }
        self.0
    }
}

impl Partition {
    pub fn reach(&self, answer: bool) -> Reach {
        self.reach[usize::from(answer)]
    }

    #[inline]
    pub fn start(&self, segment: &Segment) -> &[u8] {
        &self.starts[segment.start.clone()]
    }

    #[inline]
    pub fn branch(&self, segment: &Segment) -> Option<&Tree> {
        segment.branch.map(|index| &self.branches[index as usize])
    }

    pub fn branches(&self) -> &[Tree] {
        &self.branches
    }

    /// The index of the segment that holds the bytes of `position` from `offset` on.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn find(&self, position: &[u8], offset: usize) -> usize {
        let (head, later) = (head_of(position, offset), &self.segments[1..]);
        let is_below = |segment: &Segment| segment.head < head;
        // For a few segments counting beats a binary search, in which each comparison waits for the one before.
        let below = match later.len() {
            ..=8 => later.iter().filter(|segment| is_below(segment)).count(),
            _ => later.partition_point(is_below),
        };
        match later.get(below) {
            Some(next) if next.head == head => below + self.reached(&later[below..], head, &position[offset..]),
            _ => below,
        }
    }

    /// Breaks a tie of heads: how many of `segments` start no later than `bytes`, whose head is `head`. None has a lower one.
    #[inline(never)]
    fn reached(&self, segments: &[Segment], head: u64, bytes: &[u8]) -> usize {
        segments.partition_point(|segment| segment.head == head && self.start(segment) <= bytes)
    }

    /// Where its column starts in a position, if `cuts` goes that far.
    #[inline]
    fn offset(&self, cuts: &[Cut]) -> Option<usize> {
        self.column.map_or(Some(0), |column| cuts.get(column).map(|cut| cut.start))
    }

    inlined!(
        /// The segment of a position whose known columns are `cuts`, unless it lacks this column.
        pub fn segment(&self, position: &[u8], cuts: &[Cut]) -> Option<&Segment> {
            let offset =
                self.offset(cuts).filter(|_| self.variant.is_empty() || position.starts_with(&self.variant))?;
            Some(self.segment_at(position, offset))
        }

        /// The segment that holds the bytes of `position` from `offset` on.
        pub fn segment_at(&self, position: &[u8], offset: usize) -> &Segment {
            &self.segments[self.find(position, offset)]
        }

        /// Whether the answer for a whole key is `wanted`.
        pub fn holds(&self, wanted: bool, key: &[u8], cuts: &[Cut]) -> bool {
            let Some(segment) = self.segment(key, cuts) else { return false };
            match segment.branch {
                None => segment.answer == Some(wanted),
                Some(index) => self.branch_holds(index, key, cuts),
            }
        }
    );

    #[inline(never)]
    fn branch_holds(&self, index: u32, key: &[u8], cuts: &[Cut]) -> bool {
        self.branches[index as usize].holds(key, cuts)
    }

    /// Whether the answer is `wanted`, around a position whose known columns are `cuts`.
    pub fn stretch<'a>(&'a self, wanted: bool, position: &'a [u8], cuts: &[Cut]) -> Stretch<'a> {
        if self.reach(wanted) == Reach::Nowhere {
            return Stretch::over(&[], Truth::False);
        }
        let variant = Stretch::of_literal(position, 0, &self.variant);
        let Some(offset) = self.offset(cuts).filter(|_| variant.truth == Truth::True) else {
            return Stretch { truth: variant.truth.min(Truth::Maybe), ..variant };
        };
        let (front, index) = (&position[..offset], self.find(position, offset));
        let (segment, edge) = (&self.segments[index], |segment| Edge::before(front, self.start(segment)));
        let own = Stretch {
            truth: if segment.answer == Some(wanted) { Truth::True } else { Truth::False },
            since: edge(segment),
            until: self.segments.get(index + 1).map_or(Edge::past(front, &[]), edge),
        };
        self.branch(segment).map_or(own, |branch| branch.stretch(position, cuts).within(own))
    }

    /// Shows the segments whose answer is `wanted`.
    pub fn show(&self, wanted: bool, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.column {
            Some(column) if self.variant.is_empty() => write!(f, "column {column} in ")?,
            Some(column) => write!(f, "column {column} of {:02x?} in ", self.variant)?,
            None => f.write_str("key in ")?,
        }
        let spans = self.segments.iter().enumerate().filter(|(_, segment)| segment.answer == Some(wanted));
        let end = |index: usize| self.segments.get(index + 1).map(|next| self.start(next));
        f.debug_list()
            .entries(spans.map(|(index, segment)| crate::KeyRange::new(self.start(segment), end(index))))
            .finish()
    }
}
