//! Leaves joined by `and` and `or`.
//!
//! A `not` goes down to the leaves at once, where each wants `true` or `false`. An unknown answer is neither, which is
//! SQL's logic with two values in place of three.

use super::{Shared, leaf::Leaf};
use alloc::{vec, vec::Vec};
use core::fmt;

#[derive(Clone)]
struct Node {
    leaf: Shared<Leaf>,
    wanted: bool,
    /// This node and those after it, `len` in all, are an operand that is joined so to all before them.
    is_and: bool,
    len: usize,
}

/// The smaller operand of a join comes last, and only that is reached by recursion. So no tree is deep.
#[derive(Clone)]
pub(super) struct Tree(Vec<Node>);

/// A value that is worked out from the leaves up.
pub(super) trait Fold<'t> {
    type Value;

    fn leaf(&mut self, leaf: &'t Leaf, wanted: bool) -> Self::Value;

    /// `right` works out the other operand.
    fn join(&mut self, is_and: bool, left: Self::Value, right: impl FnOnce(&mut Self) -> Self::Value) -> Self::Value;
}

/// [`fold`] out of line, so that it can itself be inlined.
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
    pub fn new(leaf: Leaf) -> Self {
        Self(vec![Node { leaf: Shared::new(leaf), wanted: true, is_and: true, len: 1 }])
    }

    pub fn join(self, other: Self, is_and: bool) -> Self {
        let (mut left, mut right) = if self.0.len() < other.0.len() { (other.0, self.0) } else { (self.0, other.0) };
        (right[0].is_and, right[0].len) = (is_and, right.len());
        left.append(&mut right);
        Self(left)
    }

    pub fn negate(&mut self) {
        for node in &mut self.0 {
            (node.wanted, node.is_and) = (!node.wanted, !node.is_and);
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn fold<'t, F: Fold<'t>>(&'t self, mut folder: F) -> F::Value {
        fold(&self.0, &mut folder)
    }

    pub fn leaves(&self) -> impl Iterator<Item = &Leaf> {
        self.0.iter().map(|node| &*node.leaf)
    }
}

/// Joins are read from the left, with no precedence.
impl fmt::Debug for Tree {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        struct Shown<'f, 'a>(&'f mut fmt::Formatter<'a>);

        impl<'t> Fold<'t> for Shown<'_, '_> {
            type Value = fmt::Result;

            fn leaf(&mut self, leaf: &'t Leaf, wanted: bool) -> fmt::Result {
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
