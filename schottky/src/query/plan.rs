//! A query with no type, and what it says of any bytes.

use super::{
    Direction,
    leaf::{Draft, Leaf, Reach},
    shape::{Cut, KeyShape, ShapeRef, Split, Stop},
    stretch::{Point, Stretch, Truth},
    tree::{Fold, Tree},
};
use crate::Error;
use alloc::{vec, vec::Vec};
use core::fmt;

/// A `distinct_on`: keys that agree up to the end of this column are one group.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Group {
    /// What the keys that have the column start with.
    pub variant: Vec<u8>,
    pub column: usize,
}

#[derive(Clone)]
pub(super) struct Plan {
    pub shape: ShapeRef,
    tree: Tree,
    groups: Vec<Group>,
    /// How many columns matter: up to the last that is named, and the literal of the next.
    width: usize,
}

/// A set of the first 127 columns. The last bit stands for all the others, and those are never taken to be pinned.
type Columns = u128;

fn only(column: usize) -> Columns {
    if column < 127 { 1 << column } else { 0 }
}

fn all_before(column: usize) -> Columns {
    only(column).wrapping_sub(1)
}

/// The columns that a leaf pins where it is at a point. That of a variant's field pins the rank anywhere in the variant.
fn pinned_by(leaf: &Leaf, is_at_point: bool, is_in_variant: bool) -> Columns {
    leaf.column.filter(|_| is_at_point).map_or(0, only) | Columns::from(is_in_variant && !leaf.variant.is_empty())
}

impl Plan {
    pub fn new(shape: ShapeRef, leaf: Leaf) -> Self {
        Self { shape, width: leaf.column.map_or(1, |column| column + 2), tree: Tree::new(leaf), groups: Vec::new() }
    }

    pub fn grouped_by(mut self, groups: impl IntoIterator<Item = Group>) -> Self {
        for group in groups {
            self.width = self.width.max(group.column + 1);
            if !self.groups.contains(&group) {
                self.groups.push(group);
            }
        }
        self
    }

    pub fn join(self, other: Self, is_and: bool) -> Self {
        assert!(self.shape.fingerprint() == other.shape.fingerprint(), "queries of two schemas cannot be combined");
        Self { tree: self.tree.join(other.tree, is_and), width: self.width.max(other.width), ..self }
            .grouped_by(other.groups)
    }

    pub fn negate(&mut self) {
        self.tree.negate();
    }

    /// Room for [`KeyShape::split`].
    pub fn cuts(&self) -> Vec<Cut> {
        vec![Cut::default(); self.width]
    }

    /// What the keys of this key's group start with, given how many of its columns are whole.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn group_of<'k>(&self, key: &'k [u8], closed: usize, cuts: &[Cut]) -> Option<&'k [u8]> {
        self.groups.first()?;
        let applies = |group: &&Group| group.column < closed && key.starts_with(&group.variant);
        self.groups.iter().filter(applies).map(|group| cuts[group.column].end).min().map(|end| &key[..end])
    }

    /// The part of the plan that a scan comes to after `key` and its group.
    pub fn beyond(&self, key: &[u8], direction: Direction) -> Self {
        let mut cuts = self.cuts();
        let split = self.shape.split(key, &mut cuts);
        let (is_forward, group) = (direction == Direction::Forward, self.group_of(key, split.closed, &cuts));
        let edge = match group {
            Some(group) => Point { kept: group, tail: &[], past: is_forward },
            None => Point::before(key, if is_forward { &[0] } else { &[] }),
        };
        let mut draft = Draft::new(None, Vec::new(), Some(!is_forward));
        edge.to_vec().inspect(|edge| draft.push(edge, Some(is_forward), false));
        self.clone().join(Self::new(self.shape.clone(), draft.finish()), true)
    }

    /// Whether a whole key meets the condition.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn holds(&self, key: &[u8], cuts: &[Cut]) -> bool {
        struct Holds<'k>(&'k [u8], &'k [Cut]);

        impl<'t> Fold<'t> for Holds<'_> {
            type Value = bool;

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn leaf(&mut self, leaf: &'t Leaf, wanted: bool) -> bool {
                leaf.answer(self.0, self.1) == Some(wanted)
            }

            #[inline]
            fn join(&mut self, is_and: bool, left: bool, right: impl FnOnce(&mut Self) -> bool) -> bool {
                if left == is_and { right(self) } else { left }
            }
        }

        self.tree.fold(Holds(key, cuts))
    }

    pub fn matches(&self, key: &[u8]) -> Result<bool, Error> {
        let (mut few, mut many) = ([Cut::default(); 16], Vec::new());
        let cuts = few.get_mut(..self.width).unwrap_or_else(|| {
            many = self.cuts();
            &mut many
        });
        let split = self.shape.split(key, cuts);
        match split.damage(key) {
            Some(fault) => Err(self.shape.locate(key, fault)),
            None => Ok(matches!(split.stop, Stop::End) && self.holds(key, cuts)),
        }
    }

    /// What the plan says around a position, looking at no more than its first `most` columns.
    fn stretch_by<'a>(&'a self, position: &'a [u8], split: &Split<'a>, cuts: &[Cut], most: usize) -> Stretch<'a> {
        struct Around<'a, 'c>(&'a [u8], &'c [Cut]);

        impl<'a> Fold<'a> for Around<'a, '_> {
            type Value = Stretch<'a>;

            fn leaf(&mut self, leaf: &'a Leaf, wanted: bool) -> Stretch<'a> {
                leaf.stretch(wanted, self.0, self.1)
            }

            fn join(
                &mut self,
                is_and: bool,
                left: Stretch<'a>,
                right: impl FnOnce(&mut Self) -> Stretch<'a>,
            ) -> Stretch<'a> {
                left.join(right(self), is_and)
            }
        }

        let known = &cuts[..split.opened().min(most).min(cuts.len())];
        let literals = match split.stop {
            Stop::Lacks(offset, literal) if split.closed < most => Stretch::of_literal(position, offset, literal),
            // The answer holds only while the literals do, and the last of them holds for the shortest way.
            _ => {
                let end_before = |column: usize| column.checked_sub(1).map_or(0, |before| known[before].end);
                let last = (0..known.len()).rfind(|&column| known[column].start > end_before(column));
                Stretch::over(&position[..last.map_or(split.literal_end, |column| known[column].start)], Truth::True)
            }
        };
        literals.join(self.tree.fold(Around(position, known)), true)
    }

    /// What the plan says around any position.
    pub fn stretch<'a>(&'a self, position: &'a [u8], cuts: &mut [Cut]) -> Stretch<'a> {
        let split = self.shape.split(position, cuts);
        self.stretch_by(position, &split, cuts, usize::MAX)
    }

    /// The same, with a column taken into account only if those before it are pinned: each has a value that some leaf
    /// names. So there are only as many stretches as combinations of those. This also gives the bytes that are pinned.
    pub fn pinned_stretch<'a>(&'a self, position: &'a [u8], cuts: &mut [Cut]) -> (Stretch<'a>, &'a [u8]) {
        let split = self.shape.split(position, cuts);
        let whole = &cuts[..split.closed.min(cuts.len())];
        let pinned_by =
            |leaf: &Leaf| pinned_by(leaf, leaf.is_at_point(position, whole), position.starts_with(&leaf.variant));
        let pinned = self.tree.leaves().map(pinned_by).fold(0, |all, these| all | these).trailing_ones() as usize;
        let len = whole[..pinned].last().map_or(0, |cut| cut.end);
        (self.stretch_by(position, &split, cuts, pinned + 1), &position[..len])
    }

    /// Whether no [pinned stretch](Self::pinned_stretch) is a `Maybe`, as far as the tree's form shows.
    pub fn is_exact(&self) -> bool {
        /// Wherever a subtree may hold, the columns in `pins` are pinned. Its answer is sure if those in `needs` are too.
        struct Pins {
            pins: Columns,
            needs: Columns,
        }

        struct Exactness;

        impl Fold<'_> for Exactness {
            type Value = Pins;

            fn leaf(&mut self, leaf: &Leaf, wanted: bool) -> Pins {
                let pins = match leaf.reach(wanted) {
                    Reach::Nowhere => Columns::MAX,
                    reach => pinned_by(leaf, reach == Reach::Points, true),
                };
                Pins { pins, needs: leaf.column.map_or(0, all_before) & !pins }
            }

            fn join(&mut self, is_and: bool, left: Pins, right: impl FnOnce(&mut Self) -> Pins) -> Pins {
                let right = right(self);
                let pins = if is_and { left.pins | right.pins } else { left.pins & right.pins };
                Pins { pins, needs: (left.needs | right.needs) & !pins }
            }
        }

        self.groups.is_empty() && self.tree.fold(Exactness).needs == 0
    }
}

impl fmt::Debug for Plan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.tree.fmt(f)?;
        self.groups.iter().try_for_each(|group| write!(f, ", distinct on column {}", group.column))
    }
}
