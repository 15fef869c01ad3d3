//! The constant description of a field's bytes. Sizes, skipping, error messages and the schema record come from it.
#![allow(missing_docs, reason = "hidden, and the names are those of docs/format.md")]

use super::Order;

/// The version of the key format.
pub const KEY_FORMAT: u32 = 1;

/// How many escaped values a reader can be inside at once.
pub const MAX_DEPTH: u32 = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scalar {
    Bool,
    Char,
    U8,
    U16,
    U32,
    U64,
    U128,
    I8,
    I16,
    I32,
    I64,
    I128,
    F32,
    F64,
    Text,
    Bytes,
    Decimal,
    Date,
    Time,
    ZonedTime,
    Timestamp,
    Duration,
    Interval,
    Uuid,
    Mac48,
    Mac64,
    Lsn,
    IpAddress,
    IpPrefix,
    Network,
    BitString,
    Jsonb,
    Instant,
    Elapsed,
    CivilDate,
    CivilTime,
    CivilDateTime,
}

impl Scalar {
    /// The payload's length, if it never varies.
    #[must_use]
    pub const fn width(self) -> Option<usize> {
        Some(match self {
            Self::Bool | Self::U8 | Self::I8 => 1,
            Self::U16 | Self::I16 => 2,
            Self::Char | Self::U32 | Self::I32 | Self::F32 | Self::Date | Self::CivilDate => 4,
            Self::Mac48 => 6,
            Self::U64 | Self::I64 | Self::F64 | Self::Mac64 | Self::Lsn => 8,
            Self::Time | Self::Timestamp | Self::Duration | Self::CivilTime => 8,
            Self::ZonedTime | Self::Instant | Self::Elapsed | Self::CivilDateTime => 12,
            Self::U128 | Self::I128 | Self::Interval | Self::Uuid => 16,
            Self::Text | Self::Bytes | Self::Decimal | Self::BitString | Self::Jsonb => return None,
            Self::IpAddress | Self::IpPrefix | Self::Network => return None,
        })
    }
}

/// The part of a scalar's values that some Rust type can hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Domain {
    NonZero,
    Ipv4,
    Ipv6,
    /// The decimals of the `rust_decimal` crate.
    RustDecimal,
    /// The instants of the `jiff` crate.
    Jiff,
    /// The instants of the `time` crate, which include those of `jiff`.
    Time,
}

#[derive(Clone, Copy, Debug)]
pub enum Layout {
    Scalar(Scalar),
    Narrowed(Scalar, Domain),
    ByteArray(usize),
    Token { producer: Option<&'static str>, version: Option<&'static str> },
    Collated { name: &'static str, deterministic: bool },
    List { element: &'static Element, len: Option<usize> },
    Array(&'static Layout),
    Range(&'static Layout),
    Multirange(&'static Layout),
    Record { literal: &'static [u8], fields: &'static [FieldDescription] },
    Enum { literal: &'static [u8], variants: &'static [Variant] },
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
    pub literal: &'static [u8],
    pub order: Order,
    pub element: Element,
}

#[derive(Clone, Copy, Debug)]
pub struct Variant {
    pub name: &'static str,
    pub rank: u32,
    pub fields: &'static [FieldDescription],
}

/// `?` for an `Option` in a `const fn`.
macro_rules! some {
    ($option:expr) => {
        match $option {
            Some(value) => value,
            None => return None,
        }
    };
}

const TAG_LEN: usize = 1;
const TERMINATOR_LEN: usize = 2;
const RANK_LEN: usize = 4;

/// The most that `len` bytes take once escaped and terminated.
const fn escaped(len: usize) -> Option<usize> {
    some!(len.checked_mul(2)).checked_add(TERMINATOR_LEN)
}

/// A family, the escaped prefix, its length, and the address.
const fn longest_address(width: usize) -> Option<usize> {
    Some(1 + some!(escaped(width)) + 1 + width)
}

impl Layout {
    /// The payload's length, if it never varies.
    #[must_use]
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub const fn width(&self) -> Option<usize> {
        match self {
            Self::Scalar(scalar) | Self::Narrowed(scalar, _) => scalar.width(),
            Self::ByteArray(len) => Some(*len),
            _ => None,
        }
    }

    /// A length that no payload exceeds, if there is one.
    const fn max_len(&self) -> Option<usize> {
        match self {
            Self::Narrowed(_, Domain::Ipv4) => longest_address(4),
            Self::Scalar(Scalar::IpAddress | Scalar::IpPrefix | Scalar::Network) | Self::Narrowed(_, Domain::Ipv6) => {
                longest_address(16)
            }
            // A class, an exponent, 29 digits and their terminator.
            Self::Narrowed(_, Domain::RustDecimal) => Some(1 + 4 + 29 + 1),
            Self::List { element, len } => escaped(some!(some!(element.max_len()).checked_mul(some!(*len)))),
            Self::Range(element) => {
                // A bound is a byte, the wrapped value and a byte; a range is a byte and two bounds.
                let wrapped = TAG_LEN + some!(escaped(TAG_LEN + some!(element.max_len())));
                let bound = TAG_LEN + some!(escaped(2 + wrapped + 2));
                escaped(2 + 2 * bound)
            }
            Self::Record { .. } => escaped(some!(self.max_key_len())),
            Self::Enum { .. } => Some(some!(self.max_key_len()) - TAG_LEN),
            _ => self.width(),
        }
    }

    /// The same for a record or an enum that is a whole key.
    #[must_use]
    pub const fn max_key_len(&self) -> Option<usize> {
        match *self {
            Self::Record { literal, fields } => some!(max_len_of(fields)).checked_add(literal.len()),
            Self::Enum { literal, mut variants } => {
                let mut longest = 0;
                while let [variant, rest @ ..] = variants {
                    let len = some!(max_len_of(variant.fields));
                    longest = if len > longest { len } else { longest };
                    variants = rest;
                }
                longest.checked_add(literal.len() + TAG_LEN + RANK_LEN)
            }
            _ => None,
        }
    }

    /// A length that no key of this record falls short of.
    #[must_use]
    pub const fn min_key_len(&self) -> usize {
        let (mut fields, mut len) = (self.fields(), self.literal().len());
        while let [field, rest @ ..] = fields {
            len += match (field.fixed_len(), &field.element) {
                (Some(len), _) => len,
                (None, Element { nullable: false, layout: Self::Scalar(Scalar::Text | Scalar::Bytes) }) => {
                    field.literal.len() + TAG_LEN + TERMINATOR_LEN
                }
                (None, _) => field.literal.len() + TAG_LEN,
            };
            fields = rest;
        }
        len
    }

    /// Whether this is a record whose every field has a fixed width of up to eight bytes.
    #[must_use]
    pub const fn has_only_small_fields(&self) -> bool {
        let mut fields = self.fields();
        while let [FieldDescription { element: Element { nullable: false, layout }, .. }, rest @ ..] = fields
            && let Some(..=8) = layout.width()
        {
            fields = rest;
        }
        matches!(self, Self::Record { .. }) && fields.is_empty()
    }

    /// How many escaped values a reader may be inside while it reads this one.
    #[must_use]
    pub const fn depth(&self) -> u32 {
        match *self {
            Self::List { element, .. } => 1 + element.layout.depth(),
            Self::Array(element) => 2 + element.depth(),
            Self::Range(element) => 3 + element.depth(),
            Self::Multirange(element) => 4 + element.depth(),
            Self::Record { fields, .. } => 1 + depth_of(fields),
            Self::Enum { mut variants, .. } => {
                let mut deepest = 0;
                while let [variant, rest @ ..] = variants {
                    let depth = depth_of(variant.fields);
                    deepest = if depth > deepest { depth } else { deepest };
                    variants = rest;
                }
                deepest
            }
            // Collated text and bit strings need two; no other leaf needs more.
            _ => 2,
        }
    }

    /// The literal of a record or an enum.
    #[must_use]
    pub const fn literal(&self) -> &'static [u8] {
        match self {
            Self::Record { literal, .. } | Self::Enum { literal, .. } => literal,
            _ => &[],
        }
    }

    /// The fields of a record.
    #[must_use]
    pub const fn fields(&self) -> &'static [FieldDescription] {
        match self {
            Self::Record { fields, .. } => fields,
            _ => &[],
        }
    }

    /// The index of a record's last field of varying length, and the length of all that follows it. A decoder finds
    /// that field's end from the key's length, which is quicker than looking for it.
    #[must_use]
    pub const fn last_varying_field(&self) -> Option<(usize, usize)> {
        let (mut fields, mut tail) = (self.fields(), 0);
        while let [before @ .., field] = fields {
            match field.fixed_len() {
                Some(len) => tail += len,
                None => return Some((before.len(), tail)),
            }
            fields = before;
        }
        None
    }
}

impl Element {
    const fn max_len(&self) -> Option<usize> {
        some!(self.layout.max_len()).checked_add(TAG_LEN)
    }

    /// Records who made a token's bytes.
    ///
    /// # Panics
    /// If this is not a token. That is a compile error in a description.
    #[must_use]
    #[track_caller]
    pub const fn made_by(self, producer: Option<&'static str>, version: Option<&'static str>) -> Self {
        assert!(
            matches!(self.layout, Layout::Token { .. }),
            "`producer` and `version` are for a `Token` field; remove them, or change the field's type"
        );
        Self { layout: Layout::Token { producer, version }, ..self }
    }
}

impl FieldDescription {
    /// The length with literal and tag, if it never varies.
    #[must_use]
    pub const fn fixed_len(&self) -> Option<usize> {
        if self.element.nullable {
            None
        } else {
            Some(self.literal.len() + TAG_LEN + some!(self.element.layout.width()))
        }
    }
}

const fn max_len_of(mut fields: &[FieldDescription]) -> Option<usize> {
    let mut total = 0_usize;
    while let [field, rest @ ..] = fields {
        total = some!(some!(total.checked_add(field.literal.len())).checked_add(some!(field.element.max_len())));
        fields = rest;
    }
    Some(total)
}

const fn depth_of(mut fields: &[FieldDescription]) -> u32 {
    let mut deepest = 0;
    while let [field, rest @ ..] = fields {
        let depth = field.element.layout.depth();
        deepest = if depth > deepest { depth } else { deepest };
        fields = rest;
    }
    deepest
}
