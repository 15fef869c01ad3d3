//! A query with no type: a condition and its cursors.

use super::{
    Direction, Shared,
    cursor::{self, Bookmark},
    filter::{self, Filter},
    key_type::{Derived, KeyType, KeyTypeRef, Stop},
    order::Arrangement,
    partition::Partition,
    terms::Terms,
    tree::{Fold, Tree},
    unshared,
};
use crate::{Error, ErrorKind, KeyRange};
use alloc::vec::Vec;
use core::fmt;

#[derive(Clone)]
enum Condition {
    Terms(&'static Derived, Terms),
    Tree(KeyTypeRef, Shared<Tree>),
    /// A query that was made at run time and makes no sense, such as one of two schemas. Its scan gives this error alone.
    Refused(KeyTypeRef, ErrorKind),
}

#[derive(Clone)]
pub(super) struct Plan {
    condition: Condition,
    /// The cursors. They are kept out of the condition, so that all the pages of a query can share one condition.
    bookmarks: Vec<Bookmark>,
}

impl Plan {
    pub fn new(key_type: KeyTypeRef, tree: Tree) -> Self {
        Self { condition: Condition::Tree(key_type, Shared::new(tree)), bookmarks: Vec::new() }
    }

    #[inline]
    pub fn of_terms(key: &'static Derived, terms: Terms) -> Self {
        Self { condition: Condition::Terms(key, terms), bookmarks: Vec::new() }
    }

    pub fn refused(&self, kind: ErrorKind) -> Self {
        Self { condition: Condition::Refused(self.key_type(), kind), bookmarks: Vec::new() }
    }

    #[inline]
    pub fn refusal(&self) -> Option<Error> {
        if let Condition::Refused(_, kind) = self.condition { Some(Error::new(kind)) } else { None }
    }

    #[inline]
    pub fn key_type(&self) -> KeyTypeRef {
        match &self.condition {
            Condition::Terms(key, _) => KeyTypeRef::Derived(key),
            Condition::Tree(key_type, _) | Condition::Refused(key_type, _) => key_type.clone(),
        }
    }

    /// How many leading columns have one value in every match. A tree is not searched for them, and gives 0.
    pub fn pinned(&self) -> usize {
        if let Condition::Terms(_, terms) = &self.condition { terms.pinned() } else { 0 }
    }

    /// The condition and the cursors as one tree, which has the cursors' meaning in key order.
    fn into_tree(self) -> Result<Tree, ErrorKind> {
        let key_type = self.key_type();
        let tree = match self.condition {
            Condition::Terms(key, terms) => terms.to_tree(key),
            Condition::Tree(_, tree) => unshared(tree),
            Condition::Refused(_, kind) => return Err(kind),
        };
        Ok(self
            .bookmarks
            .iter()
            .fold(tree, |tree, bookmark| tree.join(Arrangement::Keys.tree(&key_type, bookmark), true)))
    }

    fn of_result(key_type: KeyTypeRef, tree: Result<Tree, ErrorKind>) -> Self {
        match tree {
            Ok(tree) => Self::new(key_type, tree),
            Err(kind) => Self { condition: Condition::Refused(key_type, kind), bookmarks: Vec::new() },
        }
    }

    fn join_trees(self, other: Self, is_and: bool) -> Self {
        let key_type = self.key_type();
        if !key_type.agrees_with(&other.key_type()) {
            return self.refused(ErrorKind::MixedSchemas);
        }
        Self::of_result(key_type, self.into_tree().and_then(|left| Ok(left.join(other.into_tree()?, is_and))))
    }

    #[inline]
    pub fn and(mut self, other: Self) -> Self {
        if let (Condition::Terms(_, own), Condition::Terms(_, others)) = (&mut self.condition, &other.condition)
            && other.bookmarks.is_empty()
            && own.absorb(others)
        {
            return self;
        }
        self.and_as_trees(other)
    }

    fn and_as_trees(mut self, mut other: Self) -> Self {
        let (bookmarks, others) = (core::mem::take(&mut self.bookmarks), core::mem::take(&mut other.bookmarks));
        let mut joined = Self { bookmarks, ..self.join_trees(other, true) };
        others.into_iter().for_each(|bookmark| joined.add(bookmark));
        joined
    }

    pub fn or(self, other: Self) -> Self {
        self.join_trees(other, false)
    }

    pub fn negated(self) -> Self {
        Self::of_result(self.key_type(), self.into_tree().map(Tree::negated))
    }

    fn add(&mut self, bookmark: Bookmark) {
        let key_type = self.key_type();
        cursor::add(&mut self.bookmarks, bookmark, &key_type);
    }

    /// The part of the plan that a scan in this direction comes to after `key`.
    pub fn beyond(&self, key: &[u8], direction: Direction) -> Self {
        let mut plan = self.clone();
        plan.add(Bookmark { key: key.into(), direction });
        plan
    }

    /// An `or` or a `!` moves cursors into the tree, as places in key order. This makes them places in `arrangement`'s order.
    pub fn arranged(mut self, arrangement: &Arrangement) -> Self {
        struct Rebuild<'a>(&'a KeyTypeRef, &'a Arrangement);

        impl Fold<'_> for Rebuild<'_> {
            type Value = Tree;

            fn leaf(&mut self, leaf: &Shared<Partition>, wanted: bool) -> Tree {
                match &leaf.cursor {
                    Some(bookmark) if wanted => self.1.tree(self.0, bookmark),
                    Some(bookmark) => self.1.tree(self.0, bookmark).negated(),
                    None => Tree::wanting(leaf.clone(), wanted),
                }
            }

            fn join(&mut self, is_and: bool, left: Tree, right: impl FnOnce(&mut Self) -> Tree) -> Tree {
                left.join(right(self), is_and)
            }
        }

        if let Condition::Tree(key_type, tree) = &mut self.condition
            && tree.summary.has_cursor
        {
            *tree = Shared::new(tree.fold(Rebuild(key_type, arrangement)));
        }
        self
    }

    /// A filter and a range: the matches are the keys in the range that pass the filter. A refused plan rules out no key.
    #[inline]
    pub fn prepare(&self, arrangement: &Arrangement) -> (Filter, KeyRange) {
        let everything = || KeyRange::new(&[], None);
        let (mut tree, mut range) = match &self.condition {
            Condition::Terms(key, terms) => match terms.range(key) {
                Some(range) => (None, range),
                None => (Some(Shared::new(terms.to_tree(key))), everything()),
            },
            Condition::Tree(_, tree) => (Some(Tree::simplified(tree)), everything()),
            Condition::Refused(..) => (None, everything()),
        };
        let key_type = self.key_type();
        for bookmark in &self.bookmarks {
            if let Some(edge) = arrangement.edge(&key_type, bookmark) {
                bookmark.direction.pass(&mut range, edge.write(&mut Vec::new()));
            } else {
                let own = arrangement.tree(&key_type, bookmark);
                tree = Some(Shared::new(tree.into_iter().fold(own, |own, tree| unshared(tree).join(own, true))));
            }
        }
        (Filter::new(key_type, tree, arrangement.width()), range)
    }

    /// Whether `key` meets the condition, and lies within the cursors as this arrangement places them.
    pub fn matches(&self, key: &[u8], arrangement: &Arrangement) -> Result<bool, Error> {
        let key_type = self.key_type();
        let width = match &self.condition {
            Condition::Terms(_, terms) => terms.width(),
            Condition::Tree(_, tree) => tree.summary.width,
            Condition::Refused(_, kind) => return Err(Error::new(*kind)),
        };
        let holds = key_type.with_cuts(key, width, |split, cuts| match (split.damage(key), &self.condition) {
            (Some(fault), _) => Err(key_type.locate(key, fault)),
            _ if !matches!(split.stop, Stop::End) => Ok(false),
            (_, Condition::Terms(_, terms)) => Ok(terms.holds(key, cuts)),
            (_, Condition::Tree(_, tree)) => Ok(tree.for_one_key().holds(key, cuts)),
            (_, Condition::Refused(..)) => Ok(false),
        })?;
        Ok(holds && self.bookmarks.iter().all(|bookmark| arrangement.leaves(&key_type, bookmark, key)))
    }

    /// Whether its ranges in key order hold nothing but matches.
    pub fn is_exact(&self) -> bool {
        match &self.condition {
            Condition::Terms(key, terms) => filter::is_exact(&self.key_type(), &terms.to_tree(key)),
            Condition::Tree(key_type, tree) => filter::is_exact(key_type, &Tree::simplified(tree)),
            Condition::Refused(..) => false,
        }
    }
}

impl fmt::Debug for Plan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (Self { condition: self.condition.clone(), bookmarks: Vec::new() }).into_tree() {
            Ok(tree) => tree.fmt(f)?,
            Err(kind) => write!(f, "refused: {kind}")?,
        }
        self.bookmarks.iter().try_for_each(|Bookmark { key, direction }| {
            write!(f, ", {} {key:02x?}", if *direction == Direction::Forward { "after" } else { "before" })
        })
    }
}
