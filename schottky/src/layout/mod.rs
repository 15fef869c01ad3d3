//! The constant description of a field. Sizes, skipping, error messages, queries and the schema record come from it.
//!
//! It says what a value is made of, and nothing of how a format writes that. A *literal* is the constant bytes that
//! `#[key(prefix = ..)]` puts before a type or a field. In the code, *prefix* means only the leading fields of a key.
#![allow(missing_docs, reason = "hidden, and the names are those of docs/format.md")]

pub(crate) mod literals;
pub(crate) mod nesting;
mod options;
mod order;
pub(crate) mod outline;
mod scalar;
mod slot;

pub use options::FieldOptions;
pub use order::Order;
pub use scalar::{Domain, Integer, Scalar};
pub use slot::{LeadingLiteral, Slot};

#[derive(Clone, Copy, Debug)]
pub enum Layout {
    Scalar(Scalar),
    Narrowed(Scalar, Domain),
    ByteArray(usize),
    Token {
        producer: Option<&'static str>,
        version: Option<&'static str>,
    },
    Collated {
        name: &'static str,
        image: ImageShape,
        deterministic: bool,
    },
    List {
        element: &'static Element,
        len: Option<usize>,
    },
    /// A list whose elements strictly ascend.
    Set(&'static Element),
    /// A list of records of a key and a value, whose keys strictly ascend.
    Map(&'static Element),
    Array(&'static Layout),
    Range(&'static Layout),
    Multirange(&'static Layout),
    Record {
        literal: &'static [u8],
        fields: &'static [FieldDescription],
    },
    Enum {
        literal: &'static [u8],
        variants: &'static [Variant],
    },
    /// With its direction turned. NULLs stay where they are.
    Reversed(&'static Layout),
    Recursive(&'static Recursion),
}

/// A record or an enum that may contain itself. A constant cannot, so this holds a function.
#[derive(Debug)]
pub struct Recursion {
    pub name: &'static str,
    /// Where the type is declared, and its full name with its parameters. Together they tell one type from another.
    pub identity: (&'static str, fn() -> &'static str),
    pub layout: fn() -> &'static Layout,
    /// Whether it has a literal, or one of its own fields has. That is all that a constant can know of its literals.
    pub declares_literal: bool,
}

/// What shows where a collation's image ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ImageShape {
    /// Text with each zero as `00 ff`, and then `00 00`.
    Escaped,
    /// So many levels of weights of this width, each ended by a zero weight.
    Weights { width: usize, levels: usize },
}

#[derive(Clone, Copy, Debug)]
pub struct Element {
    pub nullable: bool,
    pub layout: Layout,
}

#[derive(Clone, Copy, Debug)]
pub struct FieldDescription {
    /// A tuple's fields are named `0`, `1` and so on.
    pub name: &'static str,
    /// The names that stored schemas may have for it.
    pub former_names: &'static [&'static str],
    pub literal: &'static [u8],
    pub options: FieldOptions,
    pub layout: Layout,
}

#[derive(Clone, Copy, Debug)]
pub struct Variant {
    pub name: &'static str,
    pub former_names: &'static [&'static str],
    pub rank: u32,
    pub fields: &'static [FieldDescription],
}

impl Layout {
    /// What lies under any reversals.
    #[must_use]
    pub const fn unreversed(&self) -> &Self {
        if let Self::Reversed(inner) = self { inner.unreversed() } else { self }
    }

    /// The integers that the payload is made of, which are what `fixed` applies to.
    #[must_use]
    pub const fn integers(&self) -> &'static [Integer] {
        match self.unreversed() {
            Self::Scalar(scalar) | Self::Narrowed(scalar, _) => scalar.integers(),
            _ => &[],
        }
    }

    /// The payload's length with every integer at its full width, if that never varies.
    #[must_use]
    pub const fn width(&self) -> Option<usize> {
        match self.unreversed() {
            Self::Scalar(scalar) | Self::Narrowed(scalar, _) => scalar.width(),
            Self::ByteArray(len) => Some(*len),
            _ => None,
        }
    }

    /// Whether this is plain text or bytes, of any length.
    #[must_use]
    pub const fn is_string(&self) -> bool {
        matches!(self, Self::Scalar(Scalar::Text | Scalar::Bytes))
    }

    /// The literal of a record or an enum.
    #[must_use]
    #[inline]
    pub const fn literal(&self) -> &'static [u8] {
        match self {
            Self::Record { literal, .. } | Self::Enum { literal, .. } => literal,
            _ => &[],
        }
    }

    /// The fields of a record.
    #[must_use]
    #[inline]
    pub const fn fields(&self) -> &'static [FieldDescription] {
        if let Self::Record { fields, .. } = self { fields } else { &[] }
    }

    /// The variants of an enum.
    #[must_use]
    #[inline]
    pub const fn variants(&self) -> &'static [Variant] {
        if let Self::Enum { variants, .. } = self { variants } else { &[] }
    }
}

// In a description, each panic below is a compile error.
impl FieldDescription {
    /// A field with no options.
    #[must_use]
    pub const fn new(name: &'static str, literal: &'static [u8], order: Order, element: Element) -> Self {
        let options = FieldOptions::new(order, element.nullable);
        Self { name, former_names: &[], literal, options, layout: element.layout }
    }

    /// A part of a tuple.
    #[must_use]
    pub const fn part(name: &'static str, element: Element) -> Self {
        Self::new(name, &[], Order::AscNullsLast, element)
    }

    /// With the names that `was` gives.
    #[must_use]
    pub const fn was(self, former_names: &'static [&'static str]) -> Self {
        Self { former_names, ..self }
    }

    /// With `fixed`, if that applies to it.
    #[must_use]
    pub const fn fixed_if_it_can_be(mut self) -> Self {
        self.options.fixed = !self.layout.integers().is_empty();
        self
    }

    /// With `fixed`.
    #[must_use]
    #[track_caller]
    pub const fn fixed(self) -> Self {
        let field = self.fixed_if_it_can_be();
        assert!(
            field.options.fixed,
            "`fixed` is for an integer of 16 bits or more, a `char`, or a date or time; remove it"
        );
        field
    }

    /// With `raw`.
    #[must_use]
    #[track_caller]
    pub const fn raw(mut self) -> Self {
        assert!(
            !self.options.nullable && self.layout.is_string(),
            "`raw` is for ascending text or bytes that is not nullable and not collated; remove it"
        );
        self.options.raw = true;
        self
    }

    /// Records who made a token's bytes.
    #[must_use]
    #[track_caller]
    pub const fn made_by(mut self, producer: Option<&'static str>, version: Option<&'static str>) -> Self {
        assert!(
            matches!(self.layout, Layout::Token { .. }),
            "`producer` and `version` are for a `Token` field; remove them, or change the field's type"
        );
        self.layout = Layout::Token { producer, version };
        self
    }
}
