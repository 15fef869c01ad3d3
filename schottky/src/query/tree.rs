//! A query's condition: tests of single columns, which are its leaves, joined by `and` and `or`.
//!
//! There is no node for `not`. Negating a tree swaps its operators, and makes each leaf want the opposite answer of its
//! partition. An unknown answer is never the wanted one, which gives the rows that SQL's three values do.

use super::{Shared, key_type::Cut, partition::Partition, stretch::Stretch};
use alloc::{vec, vec::Vec};
use core::fmt;

#[derive(Clone)]
struct Node {
    leaf: Shared<Partition>,
    wanted: bool,
    /// Where an operand starts at this node: whether `and` or `or` joins it to all before it, and how many nodes it has.
    is_and: bool,
    len: usize,
}

/// The nodes lie in one list. The smaller operand of each join comes last, and only that one is reached by recursion, so
/// the stack grows with the logarithm of the size.
#[derive(Clone)]
pub(super) struct Tree {
    nodes: Vec<Node>,
    pub summary: Summary,
    /// What [`Self::simplified`] gives, once it has been asked for. The pages of a query share it.
    #[cfg(feature = "std")]
    simplified: std::sync::OnceLock<Shared<Self>>,
}

/// What is known of a tree without going through it.
#[derive(Clone, Copy)]
pub(super) struct Summary {
    /// How many segments its leaves have.
    pub size: usize,
    /// The first column that it names. A condition on the whole key counts as one on column 0.
    pub first_column: usize,
    /// How many columns a key must be split into: up to the last that the tree names, and one more, whose literal ends a range.
    pub width: usize,
    /// A bit for each column that it names, and the last for all the later ones.
    named: u64,
    names_a_column_twice: bool,
    pub has_cursor: bool,
}

impl Summary {
    fn of(leaf: &Partition) -> Self {
        let own = Self {
            size: leaf.segments.len(),
            first_column: leaf.column.unwrap_or(0),
            width: leaf.column.map_or(1, |column| column + 2),
            named: leaf.column.map_or(0, |column| 1 << column.min(63)),
            names_a_column_twice: false,
            has_cursor: leaf.cursor.is_some(),
        };
        leaf.branches().iter().fold(own, |all, branch| all.join(branch.summary))
    }

    fn join(self, other: Self) -> Self {
        Self {
            size: self.size + other.size,
            first_column: self.first_column.min(other.first_column),
            width: self.width.max(other.width),
            named: self.named | other.named,
            names_a_column_twice: self.names_a_column_twice
                || other.names_a_column_twice
                || self.named & other.named != 0,
            has_cursor: self.has_cursor || other.has_cursor,
        }
    }
}

/// A value that is worked out from the leaves up.
pub(super) trait Fold<'t> {
    type Value;

    fn leaf(&mut self, leaf: &'t Shared<Partition>, wanted: bool) -> Self::Value;

    /// `right` works out the other operand.
    fn join(&mut self, is_and: bool, left: Self::Value, right: impl FnOnce(&mut Self) -> Self::Value) -> Self::Value;
}

/// The recursive call of [`fold`]. With this out of line, the outermost call can be inlined.
#[inline(never)]
fn fold_operand<'t, F: Fold<'t>>(nodes: &'t [Node], folder: &mut F) -> F::Value {
    fold(nodes, folder)
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn fold<'t, F: Fold<'t>>(nodes: &'t [Node], folder: &mut F) -> F::Value {
    let (mut value, mut rest) = (folder.leaf(&nodes[0].leaf, nodes[0].wanted), &nodes[1..]);
    while let [first, ..] = rest {
        let operand;
        (operand, rest) = rest.split_at(first.len);
        value = folder.join(first.is_and, value, |folder| fold_operand(operand, folder));
    }
    value
}

impl Tree {
    fn of_nodes(nodes: Vec<Node>, summary: Summary) -> Self {
        Self {
            nodes,
            summary,
            #[cfg(feature = "std")]
            simplified: std::sync::OnceLock::new(),
        }
    }

    /// The keys for which the leaf's answer is `wanted`.
    pub fn wanting(leaf: Shared<Partition>, wanted: bool) -> Self {
        let summary = Summary::of(&leaf);
        Self::of_nodes(vec![Node { leaf, wanted, is_and: true, len: 1 }], summary)
    }

    pub fn new(leaf: Partition) -> Self {
        Self::wanting(Shared::new(leaf), true)
    }

    pub fn join(self, other: Self, is_and: bool) -> Self {
        let summary = self.summary.join(other.summary);
        let (mut left, mut right) =
            if self.nodes.len() < other.nodes.len() { (other.nodes, self.nodes) } else { (self.nodes, other.nodes) };
        (right[0].is_and, right[0].len) = (is_and, right.len());
        left.append(&mut right);
        Self::of_nodes(left, summary)
    }

    /// The opposite of a tree that has no branches.
    pub fn negated(mut self) -> Self {
        for node in &mut self.nodes {
            (node.wanted, node.is_and) = (!node.wanted, !node.is_and);
        }
        Self::of_nodes(self.nodes, self.summary)
    }

    /// The same condition, in the form that is quickest to ask.
    pub fn simplified(tree: &Shared<Self>) -> Shared<Self> {
        let simplify = || Shared::new(super::simplify::simplify(tree));
        if !tree.summary.names_a_column_twice {
            return tree.clone();
        }
        #[cfg(feature = "std")]
        return tree.simplified.get_or_init(simplify).clone();
        #[cfg(not(feature = "std"))]
        simplify()
    }

    /// The best form for judging one key: [`Self::simplified`] if that can be kept for the next key.
    pub fn for_one_key(&self) -> &Self {
        #[cfg(feature = "std")]
        if self.summary.names_a_column_twice {
            return self.simplified.get_or_init(|| Shared::new(super::simplify::simplify(self)));
        }
        self
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn fold<'t, F: Fold<'t>>(&'t self, mut folder: F) -> F::Value {
        fold(&self.nodes, &mut folder)
    }

    pub fn leaves(&self) -> impl Iterator<Item = &Partition> {
        self.nodes.iter().map(|node| &*node.leaf)
    }

    /// Whether a whole key meets the condition.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn holds(&self, key: &[u8], cuts: &[Cut]) -> bool {
        struct Holds<'k>(&'k [u8], &'k [Cut]);

        impl<'t> Fold<'t> for Holds<'_> {
            type Value = bool;

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn leaf(&mut self, leaf: &'t Shared<Partition>, wanted: bool) -> bool {
                leaf.holds(wanted, self.0, self.1)
            }

            #[inline]
            fn join(&mut self, is_and: bool, left: bool, right: impl FnOnce(&mut Self) -> bool) -> bool {
                if left == is_and { right(self) } else { left }
            }
        }

        self.fold(Holds(key, cuts))
    }

    /// What the condition says around a position whose known columns are `cuts`.
    pub fn stretch<'a>(&'a self, position: &'a [u8], cuts: &[Cut]) -> Stretch<'a> {
        struct Around<'a, 'c>(&'a [u8], &'c [Cut]);

        impl<'a> Fold<'a> for Around<'a, '_> {
            type Value = Stretch<'a>;

            fn leaf(&mut self, leaf: &'a Shared<Partition>, wanted: bool) -> Stretch<'a> {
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

        self.fold(Around(position, cuts))
    }
}

/// Joins are read from the left, with no precedence.
impl fmt::Debug for Tree {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        struct Shown<'f, 'a>(&'f mut fmt::Formatter<'a>);

        impl<'t> Fold<'t> for Shown<'_, '_> {
            type Value = fmt::Result;

            fn leaf(&mut self, leaf: &'t Shared<Partition>, wanted: bool) -> fmt::Result {
                leaf.show(wanted, self.0)
            }

            fn join(
                &mut self,
                is_and: bool,
                left: fmt::Result,
                right: impl FnOnce(&mut Self) -> fmt::Result,
            ) -> fmt::Result {
                left?;
                self.0.write_str(if is_and { " and (" } else { " or (" })?;
                right(self)?;
                self.0.write_str(")")
            }
        }

        self.fold(Shown(f))
    }
}
