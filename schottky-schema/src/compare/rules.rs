//! Which edits leave the bytes of every value as they were. That depends on the key format.

use crate::{
    ChangeKind, Schema,
    model::{ListKind, Type},
    names::is_integer,
};
use schottky::{
    __private::{Domain, Scalar},
    KeyFormat,
};

#[derive(Clone, Copy)]
pub(super) struct Rules {
    /// Whether a field is written alike whether or not it can be NULL.
    tags_every_field: bool,
    /// Whether a list is written alike whether or not its type tells its length.
    ends_every_list: bool,
    /// Whether an integer is written alike whatever its type's width.
    shortens_integers: bool,
}

fn widened_if(widened: bool) -> ChangeKind {
    if widened { ChangeKind::Widened } else { ChangeKind::Narrowed }
}

impl Rules {
    /// From one format to another, none of them holds.
    pub(super) fn between(old: &Schema, new: &Schema) -> Self {
        let [format_1, compact] =
            [KeyFormat::Classic, KeyFormat::Compact].map(|format| [old.format(), new.format()] == [Some(format); 2]);
        Self { tags_every_field: format_1, ends_every_list: format_1, shortens_integers: compact }
    }

    /// `always_tagged` is for the element of a list whose length varies.
    pub(super) fn nullability(self, now_nullable: bool, always_tagged: bool) -> ChangeKind {
        if self.tags_every_field || always_tagged { widened_if(now_nullable) } else { ChangeKind::Nullability }
    }

    pub(super) fn lists(self, old: ListKind, new: ListKind) -> ChangeKind {
        match (old, new) {
            (ListKind::Sized(_), _) | (_, ListKind::Sized(_)) if !self.ends_every_list => ChangeKind::Type,
            (ListKind::Plain, _) | (_, ListKind::Plain) => widened_if(new == ListKind::Plain),
            _ => ChangeKind::Type,
        }
    }

    /// For two types that differ, and are not containers of one kind.
    pub(super) fn leaves(self, old: &Type, new: &Type, is_fixed: bool) -> ChangeKind {
        let rules = Self { shortens_integers: self.shortens_integers && !is_fixed, ..self };
        match (old, new) {
            (Type::Token { .. }, Type::Token { .. }) => ChangeKind::TokenProducer,
            (&Type::TEXT, Type::Collated(_)) | (Type::Collated(_), &Type::TEXT) => ChangeKind::Collation,
            _ if rules.is_within(old, new) => ChangeKind::Widened,
            _ if rules.is_within(new, old) => ChangeKind::Narrowed,
            _ => ChangeKind::Type,
        }
    }

    /// Whether each value of `inner` is one of `outer`, with the same bytes.
    fn is_within(self, inner: &Type, outer: &Type) -> bool {
        let (&Type::Scalar(scalar, domain), &Type::Scalar(outer, outer_domain)) = (inner, outer) else { return false };
        let is_address = matches!((scalar, outer), (Scalar::IpAddress | Scalar::Network, Scalar::IpPrefix));
        let is_narrower = is_integer(scalar)
            && is_integer(outer)
            && matches!((scalar.integers(), outer.integers()), ([a], [b]) if a.signed == b.signed && a.width < b.width);
        (scalar == outer || is_address || is_narrower && self.shortens_integers)
            && (outer_domain.is_none()
                || domain == outer_domain
                || (domain, outer_domain) == (Some(Domain::Jiff), Some(Domain::Time)))
    }
}
