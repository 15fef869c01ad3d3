//! Where a description has literals, by which other types with the same leading fields may differ from it.

use super::{FieldDescription, Layout};

impl Layout {
    /// Whether a field of this type has a literal anywhere inside.
    #[must_use]
    pub const fn holds_literal(&self) -> bool {
        match self {
            Self::Reversed(inner) => inner.holds_literal(),
            Self::List { element, .. } | Self::Set(element) | Self::Map(element) => element.layout.holds_literal(),
            Self::Recursive(recursion) => recursion.declares_literal,
            _ => !self.literal().is_empty() || self.any_field(true),
        }
    }

    /// Whether one of the fields of this record or enum [holds a literal](Self::holds_literal).
    #[must_use]
    pub const fn nests_literal(&self) -> bool {
        self.any_field(false)
    }

    /// Whether a field of any variant holds a literal, or with `counts_own`, has one in front.
    pub(crate) const fn any_field(&self, counts_own: bool) -> bool {
        let mut variants = self.variants();
        while let [variant, rest @ ..] = variants {
            if any_literal(variant.fields, counts_own) {
                return true;
            }
            variants = rest;
        }
        any_literal(self.fields(), counts_own)
    }
}

/// Whether one of the fields holds a literal, or with `counts_own`, has one in front.
pub(crate) const fn any_literal(mut fields: &[FieldDescription], counts_own: bool) -> bool {
    while let [field, rest @ ..] = fields {
        if counts_own && !field.literal.is_empty() || field.layout.holds_literal() {
            return true;
        }
        fields = rest;
    }
    false
}
