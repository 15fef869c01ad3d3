//! What a condition says of any bytes, given the type of its keys.
//!
//! A *position* is any string of bytes among the keys, such as a range's bound. A column is *pinned* at a position where
//! it has one of the single values that the condition names.

use super::{
    Shared,
    key_type::{Cut, KeyType, KeyTypeRef, Split, Stop},
    partition::{Partition, Reach},
    stretch::{Stretch, Truth},
    tree::{Fold, Tree},
};
use alloc::{vec, vec::Vec};

/// A simplified tree, with room to split the bytes that it is asked about.
#[derive(Clone)]
pub(super) struct Filter {
    pub key_type: KeyTypeRef,
    /// `None` if every sound key matches.
    pub tree: Option<Shared<Tree>>,
    /// The columns of the last bytes that were split.
    pub cuts: Vec<Cut>,
}

/// A set of columns, with a bit for each of the first 127. The last bit stands for all later ones, which never count as pinned.
type Columns = u128;

fn only(column: usize) -> Columns {
    if column < 127 { 1 << column } else { 0 }
}

fn all_before(column: usize) -> Columns {
    only(column).wrapping_sub(1)
}

/// The columns that a leaf pins: its own where that has a single value, and an enum's rank anywhere in the leaf's variant.
fn pinned_by(leaf: &Partition, is_at_point: bool, is_in_variant: bool) -> Columns {
    leaf.column.filter(|_| is_at_point).map_or(0, only) | Columns::from(is_in_variant && !leaf.variant.is_empty())
}

/// The columns that are pinned at a position whose whole columns are `cuts`.
fn pinned_at(tree: &Tree, position: &[u8], cuts: &[Cut]) -> Columns {
    let pinned = |leaf: &Partition| {
        let segment = leaf.segment(position, cuts);
        let branch = segment.and_then(|segment| leaf.branch(segment));
        let is_in_variant = !leaf.variant.is_empty() && position.starts_with(&leaf.variant);
        pinned_by(leaf, segment.is_some_and(|segment| segment.is_point), is_in_variant)
            | branch.map_or(0, |branch| pinned_at(branch, position, cuts))
    };
    tree.leaves().map(pinned).fold(0, |all, these| all | these)
}

impl Filter {
    /// It keeps the cuts of at least `width` columns.
    #[inline]
    pub fn new(key_type: KeyTypeRef, tree: Option<Shared<Tree>>, width: usize) -> Self {
        let width = tree.as_ref().map_or(width, |tree| tree.summary.width.max(width));
        Self { key_type, tree, cuts: if width == 0 { Vec::new() } else { vec![Cut::default(); width] } }
    }

    /// The stretch around a position that was just split, looking at no more than its first `most` columns.
    fn stretch_by<'a>(&'a self, position: &'a [u8], split: &Split<'a>, most: usize) -> Stretch<'a> {
        let known = &self.cuts[..split.opened().min(most).min(self.cuts.len())];
        let literals = match split.stop {
            Stop::Lacks(offset, literal) if split.closed < most => Stretch::of_literal(position, offset, literal),
            // A stretch ends where a literal stops matching. The last literal that is known stops first.
            _ => {
                let end_before = |column: usize| column.checked_sub(1).map_or(0, |before| known[before].end);
                let last = (0..known.len()).rfind(|&column| known[column].start > end_before(column));
                Stretch::over(&position[..last.map_or(split.literal_end, |column| known[column].start)], Truth::True)
            }
        };
        self.tree.as_ref().map_or(literals, |tree| literals.join(tree.stretch(position, known), true))
    }

    /// Gives `read` the stretch around any position.
    pub fn with_stretch<T>(&mut self, position: &[u8], read: impl FnOnce(Stretch<'_>) -> T) -> T {
        let split = self.key_type.split(position, &mut self.cuts);
        read(self.stretch_by(position, &split, usize::MAX))
    }

    /// Like [`Self::with_stretch`], but a column counts only if those before it are pinned. So there are only as many
    /// stretches as combinations of the values that are named. `read` is also given the length of the pinned columns.
    pub fn with_pinned_stretch<T>(&mut self, position: &[u8], read: impl FnOnce(Stretch<'_>, usize) -> T) -> T {
        let split = self.key_type.split(position, &mut self.cuts);
        let whole = &self.cuts[..split.closed.min(self.cuts.len())];
        let pinned = self.tree.as_ref().map_or(0, |tree| pinned_at(tree, position, whole).trailing_ones() as usize);
        let pinned = pinned.min(whole.len());
        let len = whole[..pinned].last().map_or(split.literal_end, |cut| cut.end);
        let stretch = self.stretch_by(position, &split, pinned + 1);
        // A longer key that starts with all the pinned fields is another type's, such as a child that lies under its parent.
        if pinned == split.closed && matches!(split.stop, Stop::End | Stop::Trailing(_)) {
            return read(stretch.join(Stretch::of_one_key(position, len), true), len);
        }
        read(stretch, len)
    }
}

/// What decides whether a subtree's ranges are exact. Wherever the subtree may hold, the columns in `pins` are pinned. Its
/// ranges hold only matches if the rest of the tree pins those in `needs`.
struct Pins {
    pins: Columns,
    needs: Columns,
}

impl Pins {
    const NOWHERE: Self = Self { pins: Columns::MAX, needs: 0 };

    fn join(self, other: Self, is_and: bool) -> Self {
        let pins = if is_and { self.pins | other.pins } else { self.pins & other.pins };
        Self { pins, needs: (self.needs | other.needs) & !pins }
    }
}

/// Works out the [`Pins`] of a tree.
struct Exactness;

impl Fold<'_> for Exactness {
    type Value = Pins;

    fn leaf(&mut self, leaf: &Shared<Partition>, wanted: bool) -> Pins {
        if leaf.reach(wanted) == Reach::Nowhere {
            return Pins::NOWHERE;
        }
        let in_segments = leaf.segments.iter().filter(|segment| segment.answer == Some(wanted)).map(|segment| {
            let own = Pins { pins: pinned_by(leaf, segment.is_point, true), needs: 0 };
            leaf.branch(segment).into_iter().fold(own, |own, branch| own.join(branch.fold(Self), true))
        });
        let Pins { pins, needs } = in_segments.fold(Pins::NOWHERE, |all, one| all.join(one, false));
        // A branch is not asked until the columns before the leaf's own are pinned, so it cannot pin those.
        let earlier = leaf.column.map_or(0, all_before);
        let pins = pins & !earlier | pinned_by(leaf, false, true);
        Pins { pins, needs: (needs | earlier) & !pins }
    }

    fn join(&mut self, is_and: bool, left: Pins, right: impl FnOnce(&mut Self) -> Pins) -> Pins {
        left.join(right(self), is_and)
    }
}

/// Whether the tree's ranges hold only matches, and no sibling's key. It judges by the tree's form, so it may say no wrongly.
pub(super) fn is_exact(key_type: &KeyTypeRef, tree: &Tree) -> bool {
    let apart_from_siblings = Pins { pins: 0, needs: all_before(key_type.columns_before_siblings()) };
    tree.fold(Exactness).join(apart_from_siblings, true).needs == 0
}
