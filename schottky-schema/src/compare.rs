//! Finds every difference between two schemas, and whether stored keys survive it.

use crate::{
    Change, ChangeKind, Schema,
    collation::Collation,
    columns::quoted_literal,
    error::join_path,
    model::{Element, Field, Type, Variant},
};
use schottky::__private::{Domain, Scalar};
use std::collections::{HashMap, HashSet};

pub(crate) fn changes(old: &Schema, new: &Schema) -> Vec<Change> {
    let mut changes = Vec::new();
    let mut root = Place { path: String::new(), changes: &mut changes };
    root.note(ChangeKind::KeyFormat, [old, new].map(|schema| format!("key format {}", schema.key_format)));
    root.types(&old.root, &new.root);
    changes
}

/// A place in both schemas.
struct Place<'a> {
    path: String,
    changes: &'a mut Vec<Change>,
}

/// A field or a variant: its name, and its position or rank.
type Slot<'a> = (&'a str, usize);

/// Pairs the indices of old and new slots. A name goes with the same name; only two that are left over, in the same
/// place, are a rename. So a swap of two names is never taken for two renames.
fn pair(old: &[Slot], new: &[Slot]) -> Vec<[Option<usize>; 2]> {
    let new_names: HashSet<_> = new.iter().map(|(name, _)| *name).collect();
    let old_by_name: HashMap<_, _> = old.iter().enumerate().map(|(index, (name, _))| (*name, index)).collect();
    let gone = old.iter().enumerate().filter(|(_, (name, _))| !new_names.contains(name));
    let mut gone_by_place: HashMap<_, _> = gone.map(|(index, (_, place))| (*place, index)).collect();

    let partner = |(index, (name, place)): (usize, &Slot)| {
        [old_by_name.get(name).copied().or_else(|| gone_by_place.remove(place)), Some(index)]
    };
    let mut pairs: Vec<_> = new.iter().enumerate().map(partner).collect();
    let mut removed: Vec<_> = gone_by_place.into_values().map(|index| [Some(index), None]).collect();
    removed.sort_unstable();
    pairs.append(&mut removed);
    pairs
}

/// Whether each value of `inner` is one of `outer`, with the same bytes.
fn is_within(inner: &Type, outer: &Type) -> bool {
    let (&Type::Scalar(scalar, domain), &Type::Scalar(outer, outer_domain)) = (inner, outer) else { return false };
    let is_address = matches!((scalar, outer), (Scalar::IpAddress | Scalar::Network, Scalar::IpPrefix));
    (scalar == outer || is_address)
        && (outer_domain.is_none()
            || domain == outer_domain
            || (domain, outer_domain) == (Some(Domain::Jiff), Some(Domain::Time)))
}

fn prefix_words(literal: &[u8]) -> String {
    if literal.is_empty() { "without a prefix".into() } else { format!("PREFIX {}", quoted_literal(literal)) }
}

fn widened_if(widened: bool) -> ChangeKind {
    if widened { ChangeKind::Widened } else { ChangeKind::Narrowed }
}

impl Place<'_> {
    fn enter(&mut self, step: &str) -> Place<'_> {
        Place { path: join_path(&self.path, step), changes: self.changes }
    }

    /// Notes a change, if the two descriptions differ.
    fn note(&mut self, kind: ChangeKind, descriptions: [impl Into<String>; 2]) {
        let [was, now] = descriptions.map(Into::into);
        if was != now {
            self.changes.push(Change { path: self.path.clone(), kind, was, now });
        }
    }

    fn types(&mut self, old: &Type, new: &Type) {
        match (old, new) {
            (Type::Record { literal: old_literal, fields: old }, Type::Record { literal, fields: new }) => {
                self.prefixes(old_literal, literal);
                self.fields(old, new);
            }
            (Type::Enum { literal: old_literal, variants: old }, Type::Enum { literal, variants: new }) => {
                self.prefixes(old_literal, literal);
                self.variants(old, new);
            }
            (Type::List { element: old, len: old_len }, Type::List { element: new, len }) => {
                let words = |len: &Option<usize>| len.map_or("of any length".into(), |len| format!("of length {len}"));
                let kind = if old_len.and(*len).is_some() { ChangeKind::Type } else { widened_if(len.is_none()) };
                self.note(kind, [old_len, len].map(words));
                self.enter("[]").elements(old, new);
            }
            (Type::Array(old), Type::Array(new))
            | (Type::Range(old), Type::Range(new))
            | (Type::Multirange(old), Type::Multirange(new)) => self.enter("[]").types(old, new),
            (Type::Collated(old), Type::Collated(new)) => self.collations(old, new),
            _ if old == new => {}
            _ => {
                let kind = match (old, new) {
                    (Type::Token { .. }, Type::Token { .. }) => ChangeKind::TokenProducer,
                    (&Type::TEXT, Type::Collated(_)) | (Type::Collated(_), &Type::TEXT) => ChangeKind::Collation,
                    _ if is_within(old, new) => ChangeKind::Widened,
                    _ if is_within(new, old) => ChangeKind::Narrowed,
                    _ => ChangeKind::Type,
                };
                self.changes.push(Change { path: self.path.clone(), kind, was: old.to_string(), now: new.to_string() });
            }
        }
    }

    fn prefixes(&mut self, old: &[u8], new: &[u8]) {
        self.note(ChangeKind::Prefix, [old, new].map(prefix_words));
    }

    fn collations(&mut self, old: &Collation, new: &Collation) {
        self.note(ChangeKind::Collation, [old, new].map(Collation::to_string));
        if old.collator == new.collator {
            self.note(ChangeKind::CollationData, [old, new].map(|side| format!("collation data `{}`", side.data())));
        }
    }

    fn elements(&mut self, old: &Element, new: &Element) {
        self.types(&old.ty, &new.ty);
        self.note(widened_if(new.nullable), [old, new].map(|side| if side.nullable { "nullable" } else { "NOT NULL" }));
    }

    fn names(&mut self, old: &str, new: &str) {
        self.note(ChangeKind::Renamed, [old, new].map(|name| format!("named `{name}`")));
    }

    fn fields(&mut self, old: &[Field], new: &[Field]) {
        let [old_slots, new_slots] =
            [old, new].map(|side| side.iter().map(|field| &*field.name).zip(0..).collect::<Vec<_>>());
        for indices in pair(&old_slots, &new_slots) {
            let places =
                indices.map(|index| index.map_or("absent".into(), |index| format!("at position {}", index + 1)));
            match indices {
                [Some(was), Some(now)] => self.enter(&new[now].name).field(&old[was], &new[now], places),
                [None, Some(now)] => self.enter(&new[now].name).note(ChangeKind::FieldAdded, places),
                [Some(was), None] => self.enter(&old[was].name).note(ChangeKind::FieldRemoved, places),
                [None, None] => {}
            }
        }
    }

    fn field(&mut self, old: &Field, new: &Field, places: [String; 2]) {
        let orders = [old.order, new.order];
        self.note(ChangeKind::FieldMoved, places);
        self.names(&old.name, &new.name);
        self.prefixes(&old.literal, &new.literal);
        self.note(ChangeKind::Direction, orders.map(|order| if order.is_descending() { "DESC" } else { "ASC" }));
        let placements = orders.map(|order| if order.nulls_come_first() { "NULLS FIRST" } else { "NULLS LAST" });
        self.note(ChangeKind::NullPlacement, placements);
        self.elements(&old.element, &new.element);
    }

    fn variants(&mut self, old: &[Variant], new: &[Variant]) {
        let [old_slots, new_slots] = [old, new]
            .map(|side| side.iter().map(|variant| (&*variant.name, variant.rank as usize)).collect::<Vec<_>>());
        for [was, now] in pair(&old_slots, &new_slots) {
            let sides = [was.map(|index| &old[index]), now.map(|index| &new[index])];
            let ranks = sides.map(|side| side.map_or("absent".into(), |variant| format!("rank {}", variant.rank)));
            match sides {
                [Some(old), Some(new)] => {
                    let mut place = self.enter(&new.name);
                    place.note(ChangeKind::Rank, ranks);
                    place.names(&old.name, &new.name);
                    place.fields(&old.fields, &new.fields);
                }
                [None, Some(new)] => self.enter(&new.name).note(ChangeKind::VariantAdded, ranks),
                [Some(old), None] => self.enter(&old.name).note(ChangeKind::VariantRemoved, ranks),
                [None, None] => {}
            }
        }
    }
}
