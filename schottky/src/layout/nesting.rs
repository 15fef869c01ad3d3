//! How deeply a layout nests, and the limits on that.

use super::{FieldDescription, Layout};

/// How many types may stand inside one another, so that a schema can always be read back.
pub const MAX_NESTING: u32 = 256;
/// How many recursive values a key may hold inside one another.
pub const MAX_RECURSION: u32 = 128;

/// The deepest that a layout goes, short of any recursive type in it.
#[derive(Clone, Copy, Debug)]
pub struct Nesting {
    /// How many types stand inside one another.
    pub types: u32,
    pub holds_recursion: bool,
}

impl Nesting {
    const NONE: Self = Self { types: 0, holds_recursion: false };

    const fn inside(self) -> Self {
        Self { types: self.types + 1, ..self }
    }

    const fn with(mut self, mut fields: &[FieldDescription]) -> Self {
        while let [field, rest @ ..] = fields {
            let other = field.layout.nesting();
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
        let parts = match *self.unreversed() {
            Self::List { element, .. } | Self::Set(element) | Self::Map(element) => element.layout.nesting(),
            Self::Array(element) | Self::Range(element) | Self::Multirange(element) => element.nesting(),
            Self::Record { fields, .. } => Nesting::NONE.with(fields),
            Self::Enum { mut variants, .. } => {
                let mut deepest = Nesting::NONE;
                while let [variant, rest @ ..] = variants {
                    (deepest, variants) = (deepest.with(variant.fields), rest);
                }
                deepest
            }
            Self::Recursive(_) => return Nesting { holds_recursion: true, ..Nesting::NONE },
            _ => return Nesting::NONE,
        };
        parts.inside()
    }
}
