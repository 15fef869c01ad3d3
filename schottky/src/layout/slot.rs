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
    pub next_literal: &'static [u8],
}

impl Slot {
    /// The literal that a list of fields starts with.
    #[must_use]
    pub const fn first_literal(fields: &[FieldDescription]) -> &'static [u8] {
        if let [first, ..] = fields { first.literal } else { &[] }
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
        let next_literal = Slot::first_literal(fields.split_at(number + 1).1);
        Slot { field: &fields[number], column: number + rank.is_some() as usize, rank, next_literal }
    }
}
