//! Where a field stands in its key.

use super::{FieldDescription, Layout};

/// One of a key's own fields, with what steps and queries need to know of its place.
#[derive(Clone, Copy, Debug)]
pub struct Slot {
    pub field: &'static FieldDescription,
    /// Its position, where an enum's rank is at 0.
    pub column: usize,
    /// The rank of the variant that it is a field of.
    pub rank: Option<u32>,
    pub next: LeadingLiteral,
}

/// The constant bytes at the start of a list of fields. They can tell a key from its *siblings*: the keys of other types
/// that start with the same fields.
#[derive(Clone, Copy, Debug)]
pub struct LeadingLiteral {
    /// The first field's literal.
    pub literal: &'static [u8],
    /// That field, if it is a nested key that may start with a literal too.
    pub nested: Option<&'static FieldDescription>,
}

impl LeadingLiteral {
    pub const NONE: Self = Self { literal: &[], nested: None };

    #[must_use]
    pub const fn of(fields: &'static [FieldDescription]) -> Self {
        let [first, ..] = fields else { return Self::NONE };
        let layout = first.layout.unreversed();
        let inner = Self::of(layout.fields());
        // A constant cannot look into a recursive type.
        let has_literal = matches!(layout, Layout::Recursive(_))
            || !(layout.literal().is_empty() && inner.literal.is_empty() && inner.nested.is_none());
        Self { literal: first.literal, nested: if has_literal && !first.options.nullable { Some(first) } else { None } }
    }
}

impl Layout {
    /// The field with this number, counting through all the variants of an enum.
    #[must_use]
    pub const fn slot(&self, mut number: usize) -> Slot {
        let (mut fields, mut variants, mut rank) = (self.fields(), self.variants(), None);
        while number >= fields.len()
            && let [variant, rest @ ..] = variants
        {
            number -= fields.len();
            (fields, variants, rank) = (variant.fields, rest, Some(variant.rank));
        }
        let next = LeadingLiteral::of(fields.split_at(number + 1).1);
        Slot { field: &fields[number], column: number + rank.is_some() as usize, rank, next }
    }
}
