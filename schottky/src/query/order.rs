//! What is done with the matches of a query, and so what a cursor means.

use super::{
    Direction,
    cursor::Bookmark,
    key_type::{Cut, KeyTypeRef},
    partition::PartitionBuilder,
    stretch::Parts,
    tree::Tree,
};
use crate::field::edge::Edge;
use alloc::vec::Vec;

/// Keys that agree up to the end of a column are one group.
#[derive(Clone, Debug)]
pub(super) struct Grouping {
    /// What the keys that have the column start with.
    pub variant: Vec<u8>,
    pub column: usize,
    /// The direction in which a scan comes to a group's row before its other matches.
    pub pick: Direction,
}

impl Grouping {
    /// What the keys of this key's group start with, given how many of its columns are whole.
    pub fn prefix<'k>(&self, key: &'k [u8], closed: usize, cuts: &[Cut]) -> Option<&'k [u8]> {
        (self.column < closed && key.starts_with(&self.variant)).then(|| &key[..cuts[self.column].end])
    }
}

#[derive(Clone, Debug)]
pub(super) enum Arrangement {
    /// Every match, in key order.
    Keys,
    /// One match of each group, in key order.
    Groups(Grouping),
    /// Every match, by this column and those after it, and then by those before it.
    FromColumn(usize),
}

/// What a key sorts by under `order_by`: its bytes from that column on, and then those before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct SortKey<'k> {
    pub suffix: &'k [u8],
    pub prefix: &'k [u8],
}

impl<'k> SortKey<'k> {
    /// `start` is where the column starts. Bytes that do not go that far sort before all that do.
    #[inline]
    pub fn new(key: &'k [u8], start: Option<usize>) -> Self {
        let (prefix, suffix) = key.split_at(start.unwrap_or(key.len()));
        Self { suffix, prefix }
    }
}

/// The condition that a column, or for `None` the whole key, lies beyond `edge` for a scan in `direction`.
fn beyond(column: Option<usize>, edge: Edge<Parts<'_>>, direction: Direction) -> PartitionBuilder {
    let is_forward = direction == Direction::Forward;
    let mut builder = PartitionBuilder::new(column, Vec::new(), Some(!is_forward));
    edge.write(&mut Vec::new()).inspect(|edge| builder.push(edge, Some(is_forward), false));
    builder
}

impl Arrangement {
    /// How many columns a key must be split into, to find its group or its run.
    pub fn width(&self) -> usize {
        match self {
            Self::Keys => 0,
            Self::Groups(Grouping { column, .. }) | Self::FromColumn(column) => column + 1,
        }
    }

    pub fn sort_key<'k>(&self, key_type: &KeyTypeRef, key: &'k [u8]) -> SortKey<'k> {
        SortKey::new(
            key,
            if let Self::FromColumn(column) = *self { key_type.column_start(key, column) } else { Some(0) },
        )
    }

    /// What the keys in the group of any bytes start with, if they have a group.
    fn group<'k>(&self, key_type: &KeyTypeRef, key: &'k [u8]) -> Option<&'k [u8]> {
        let Self::Groups(grouping) = self else { return None };
        key_type.with_cuts(key, self.width(), |split, cuts| grouping.prefix(key, split.closed, cuts))
    }

    /// Where a bookmark stands among the keys, if the rows come in key order.
    pub fn edge<'k>(
        &self,
        key_type: &KeyTypeRef,
        Bookmark { key, direction }: &'k Bookmark,
    ) -> Option<Edge<Parts<'k>>> {
        if matches!(self, Self::FromColumn(_)) {
            return None;
        }
        let group = self.group(key_type, key);
        Some(group.map_or(Edge::beyond_key(key, *direction), |group| Edge::beyond_prefix(group, *direction)))
    }

    /// Whether `key` lies beyond a bookmark, and so is still to be given.
    pub fn leaves(&self, key_type: &KeyTypeRef, bookmark: &Bookmark, key: &[u8]) -> bool {
        let is_in_its_group = self.group(key_type, &bookmark.key).is_some_and(|group| key.starts_with(group));
        let order = self.sort_key(key_type, key).cmp(&self.sort_key(key_type, &bookmark.key));
        !is_in_its_group && if bookmark.direction == Direction::Forward { order.is_gt() } else { order.is_lt() }
    }

    /// The condition that a key lies beyond a bookmark.
    pub fn tree(&self, key_type: &KeyTypeRef, bookmark: &Bookmark) -> Tree {
        let direction = bookmark.direction;
        if let Some(edge) = self.edge(key_type, bookmark) {
            let mut leaf = beyond(None, edge, direction).finish();
            leaf.cursor = matches!(self, Self::Keys).then(|| bookmark.clone());
            return Tree::new(leaf);
        }
        let SortKey { suffix, prefix } = self.sort_key(key_type, &bookmark.key);
        let tree = |column, edge| Tree::new(beyond(column, edge, direction).finish());
        let column = Some(self.width() - 1);
        let (later, tied_or_later) = (
            tree(column, Edge::beyond_key(suffix, direction)),
            tree(column, Edge::beyond_key(suffix, direction.opposite())),
        );
        // A tie is broken by the earlier columns, so a cursor passes all that start with its own. One that ends before the
        // column is no key, and passes nothing that starts with it.
        let has_column = key_type.column_start(&bookmark.key, self.width() - 1).is_some();
        let earlier =
            if has_column { Edge::beyond_prefix(prefix, direction) } else { Edge::beyond_key(prefix, direction) };
        later.join(tied_or_later.join(tree(None, earlier), true), false)
    }
}
