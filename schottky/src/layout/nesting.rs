//! How deeply a layout nests, and the limits on that.

use super::{FieldDescription, Layout};

/// How many escaped values a reader of format 1 can be inside at once.
pub const MAX_DEPTH: u32 = 128;
/// How many types may stand inside one another, so that a schema can always be read back.
pub const MAX_NESTING: u32 = 256;
/// How many recursive values a key may hold inside one another.
pub const MAX_RECURSION: u32 = 128;

/// The deepest that a layout goes, short of any recursive type in it.
#[derive(Clone, Copy, Debug)]
pub struct Nesting {
    /// In the escaped values that a reader of format 1 is inside.
    pub escaped: u32,
    pub types: u32,
    pub holds_recursion: bool,
}

impl Nesting {
    const NONE: Self = Self { escaped: 0, types: 0, holds_recursion: false };

    const fn inside(self, escaped: u32) -> Self {
        Self { escaped: self.escaped + escaped, types: self.types + 1, ..self }
    }

    const fn with(mut self, mut fields: &[FieldDescription]) -> Self {
        while let [field, rest @ ..] = fields {
            let other = field.layout.nesting();
            self.escaped = if other.escaped > self.escaped { other.escaped } else { self.escaped };
            self.types = if other.types > self.types { other.types } else { self.types };
            self.holds_recursion |= other.holds_recursion;
            fields = rest;
        }
        self
    }
}

impl Layout {
    #[must_use]
    pub const fn nesting(&self) -> Nesting {
        let (inner, escaped) = match *self.unreversed() {
            Self::List { element, .. } | Self::Set(element) | Self::Map(element) => (&element.layout, 1),
            Self::Array(element) => (element, 2),
            Self::Range(element) => (element, 3),
            Self::Multirange(element) => (element, 4),
            Self::Record { fields, .. } => return Nesting::NONE.with(fields).inside(1),
            Self::Enum { mut variants, .. } => {
                let mut deepest = Nesting::NONE;
                while let [variant, rest @ ..] = variants {
                    (deepest, variants) = (deepest.with(variant.fields), rest);
                }
                return deepest.inside(0);
            }
            Self::Recursive(_) => return Nesting { holds_recursion: true, ..Nesting::NONE },
            // Collated text and bit strings need two; no other leaf needs more.
            _ => return Nesting { escaped: 2, ..Nesting::NONE },
        };
        inner.nesting().inside(escaped)
    }
}
