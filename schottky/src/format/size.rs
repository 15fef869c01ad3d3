//! What each format's parts cost, and from that, the sizes that a description promises.
#![allow(missing_docs, reason = "hidden")]

use super::{range, varint};
use crate::layout::{Domain, FieldDescription, FieldOptions, Integer, Layout, Scalar};

/// The choices of a format that constants depend on.
#[derive(Clone, Copy, Debug)]
pub struct Sizes {
    /// Whether every field has a tag. If not, only nullable fields and the elements of lists do.
    pub tags_every_field: bool,
    pub shortens_integers: bool,
    /// Whether a nested value is escaped and terminated as a string is.
    pub escapes_nested: bool,
    pub has_raw: bool,
    /// The length of a string's terminator.
    pub terminator: usize,
    /// For IPv4 and for IPv6.
    pub longest_address: [usize; 2],
    pub longest_rust_decimal: usize,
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

impl Sizes {
    /// Whether a payload that is made of `integers` is written at its full width.
    #[must_use]
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub const fn keeps_width(&self, integers: &[Integer], fixed: bool) -> bool {
        !self.shortens_integers || fixed || integers.is_empty()
    }

    pub(super) const fn tag(&self, nullable: bool) -> usize {
        (self.tags_every_field || nullable) as usize
    }

    /// The most that parts of `len` bytes take as a record.
    pub(super) const fn nested(&self, len: usize) -> Option<usize> {
        if self.escapes_nested { some!(len.checked_mul(2)).checked_add(self.terminator) } else { Some(len) }
    }

    /// A length that no payload exceeds, if there is one.
    const fn longest(&self, layout: &Layout, fixed: bool) -> Option<usize> {
        match layout.unreversed() {
            Layout::Narrowed(_, Domain::Ipv4) => Some(self.longest_address[0]),
            Layout::Scalar(Scalar::IpAddress | Scalar::IpPrefix | Scalar::Network)
            | Layout::Narrowed(_, Domain::Ipv6) => Some(self.longest_address[1]),
            Layout::Narrowed(_, Domain::RustDecimal) => Some(self.longest_rust_decimal),
            Layout::List { element, len: Some(len) } => self
                .nested(some!(some!(self.longest_field(&element.layout, element.nullable, false)).checked_mul(*len))),
            Layout::Range(element) => range::longest(self, some!(self.longest(element, false))),
            record @ Layout::Record { .. } => self.nested(some!(self.longest_key(record))),
            choice @ Layout::Enum { .. } => Some(some!(self.longest_key(choice)) - self.tag(false)),
            _ if self.keeps_width(layout.integers(), fixed) => layout.width(),
            _ => Some(some!(layout.width()) + layout.integers().len()),
        }
    }

    const fn longest_field(&self, layout: &Layout, nullable: bool, fixed: bool) -> Option<usize> {
        some!(self.longest(layout, fixed)).checked_add(self.tag(nullable))
    }

    const fn longest_fields(&self, mut fields: &[FieldDescription], mut total: usize) -> Option<usize> {
        while let [field, rest @ ..] = fields {
            let len = some!(self.longest_field(&field.layout, field.options.nullable, field.options.fixed));
            (total, fields) = (some!(some!(total.checked_add(field.literal.len())).checked_add(len)), rest);
        }
        Some(total)
    }

    /// A length that no key of this record or enum exceeds, if there is one.
    #[must_use]
    pub const fn longest_key(&self, key: &Layout) -> Option<usize> {
        let Layout::Enum { literal, mut variants } = *key else {
            return self.longest_fields(key.fields(), key.literal().len());
        };
        let mut longest = if self.shortens_integers { 1 } else { Integer::U32.width };
        while let [variant, rest @ ..] = variants {
            let rank = if self.shortens_integers { varint::len_of(variant.rank) } else { Integer::U32.width };
            let len = some!(self.longest_fields(variant.fields, rank));
            (longest, variants) = (if len > longest { len } else { longest }, rest);
        }
        longest.checked_add(literal.len() + self.tag(false))
    }

    /// A field's length with its literal and tag, if it never varies.
    const fn fixed_len(&self, field: &FieldDescription) -> Option<usize> {
        let layout = &field.layout;
        if field.options.nullable || !self.keeps_width(layout.integers(), field.options.fixed) {
            return None;
        }
        Some(field.literal.len() + self.tag(false) + some!(layout.width()))
    }

    /// A length that no key of this record falls short of.
    #[must_use]
    pub const fn shortest_key(&self, key: &Layout) -> usize {
        let (mut fields, mut len) = (key.fields(), key.literal().len());
        while let [field, rest @ ..] = fields {
            let FieldOptions { nullable, raw, .. } = field.options;
            let is_terminated = !nullable && field.layout.is_string() && !(raw && self.has_raw);
            len += match self.fixed_len(field) {
                Some(len) => len,
                None => field.literal.len() + self.tag(nullable) + is_terminated as usize * self.terminator,
            };
            fields = rest;
        }
        len
    }

    /// Whether this is a record whose every field has a fixed width of up to eight bytes.
    #[must_use]
    pub const fn has_only_small_fields(&self, key: &Layout) -> bool {
        let mut fields = key.fields();
        while let [field, rest @ ..] = fields
            && let (Some(_), Some(..=8)) = (self.fixed_len(field), field.layout.width())
        {
            fields = rest;
        }
        matches!(key, Layout::Record { .. }) && fields.is_empty()
    }

    /// Whether this is a record of scalars that are never NULL, some of which are shortened.
    #[must_use]
    pub const fn has_only_numbers(&self, key: &Layout) -> bool {
        let mut fields = key.fields();
        while let [field, rest @ ..] = fields
            && let (false, Some(..=8)) = (field.options.nullable, field.layout.width())
        {
            fields = rest;
        }
        fields.is_empty() && self.last_varying_field(key).is_some()
    }

    /// The index of a record's last field of varying length, and the length of all that follows it. A decoder finds
    /// that field's end from the key's length, which is quicker than looking for it.
    #[must_use]
    pub const fn last_varying_field(&self, record: &Layout) -> Option<(usize, usize)> {
        let (mut fields, mut tail) = (record.fields(), 0);
        while let [before @ .., field] = fields {
            match self.fixed_len(field) {
                Some(len) => tail += len,
                None => return Some((before.len(), tail)),
            }
            fields = before;
        }
        None
    }
}
