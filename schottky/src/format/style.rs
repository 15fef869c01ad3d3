//! How a field is to be written, from its attributes and from where it stands. In derived code all of this is constant,
//! and the optimiser folds it into the layout.

use super::Format;
use crate::layout::{FieldOptions, Order};

/// Where fields stand: in a whole key, or inside another value.
#[derive(Clone, Copy, Debug)]
pub struct Frame {
    /// The directions of the values around these fields, which a compact key applies to each part, tags and literals too.
    mask: u8,
    is_key: bool,
    /// How many bytes should follow the last field, if that is known.
    tail: Option<usize>,
}

impl Frame {
    /// The frame of a key's own fields.
    pub const KEY: Self = Self { mask: 0, is_key: true, tail: Some(0) };

    /// The frame of fields inside an ascending value.
    pub const NESTED: Self = Self::inside(0);

    inlined!(
        pub(super) const fn inside(mask: u8) -> Self {
            Self { mask, is_key: false, tail: None }
        }

        pub(super) const fn followed_by(self, tail: Option<usize>) -> Self {
            Self { tail, ..self }
        }

        /// What is xored onto every byte in the frame.
        #[must_use]
        pub const fn mask(self) -> u8 {
            self.mask
        }

        /// Whether these are a key's own fields.
        #[must_use]
        pub const fn is_key(self) -> bool {
            self.is_key
        }

        pub(crate) const fn tail(self) -> Option<usize> {
            self.tail
        }

        /// The style of a field with these attributes. Only a key's own field can be `raw`.
        #[must_use]
        pub const fn field(self, order: Order, fixed: bool, raw: bool) -> Style {
            Style { fixed, raw: raw && self.is_key, ..Style::new(order, self.mask) }
        }

        /// The style of a field with these options.
        #[must_use]
        pub const fn style(self, options: FieldOptions) -> Style {
            self.field(options.order, options.fixed, options.raw).nullable_if(options.nullable)
        }

        /// The style of a part of a tuple.
        #[must_use]
        pub const fn part(self) -> Style {
            Style::new(Order::AscNullsLast, self.mask)
        }

        /// The style of an element of a list. It has a tag in every format, to tell it from the list's end.
        #[must_use]
        pub const fn element(self) -> Style {
            self.part().nullable()
        }
    );
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Tag {
    Never,
    IfEveryFieldHasOne,
    Always,
}

/// How one field is written.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Style {
    tag: Tag,
    nulls_first: bool,
    /// What is xored onto the tag.
    outer_mask: u8,
    mask: u8,
    fixed: bool,
    raw: bool,
    bound: bool,
    open: bool,
}

impl Style {
    inlined!(
        /// A field with no options, in a frame with this mask.
        #[must_use]
        pub const fn new(order: Order, outer_mask: u8) -> Self {
            let mask = outer_mask ^ if order.is_descending() { 0xff } else { 0 };
            Self { tag: Tag::IfEveryFieldHasOne, nulls_first: order.nulls_come_first(), outer_mask, ..Self::bare(mask) }
        }

        /// A payload with no tag.
        #[must_use]
        pub const fn bare(mask: u8) -> Self {
            Self {
                tag: Tag::Never,
                nulls_first: false,
                outer_mask: 0,
                mask,
                fixed: false,
                raw: false,
                bound: false,
                open: false,
            }
        }

        /// This style for a field that can be NULL.
        #[must_use]
        pub const fn nullable(self) -> Self {
            Self { tag: Tag::Always, ..self }
        }

        /// Like [`Self::nullable`] if `nullable`, and otherwise this style.
        #[must_use]
        pub const fn nullable_if(self, nullable: bool) -> Self {
            if nullable { self.nullable() } else { self }
        }

        /// This style for the payload alone, once the tag is dealt with.
        #[must_use]
        pub const fn untagged(self) -> Self {
            Self { tag: Tag::Never, ..self }
        }

        /// Whether this is for a payload alone.
        pub(crate) const fn is_untagged(self) -> bool {
            matches!(self.tag, Tag::Never)
        }

        /// This style, which was made for [`Frame::KEY`], as it is in `frame`.
        #[must_use]
        pub const fn within(self, frame: Frame) -> Self {
            Self { outer_mask: frame.mask, mask: self.mask ^ frame.mask, raw: self.raw && frame.is_key, ..self }
        }

        /// With the other direction, and NULLs where they were.
        #[must_use]
        pub const fn reversed(self) -> Self {
            Self { mask: !self.mask, ..self }
        }

        /// This style for the bound of a range, which must be a prefix of every field that compares equal to the value.
        /// That is the whole field, except for collated text, which stops after its image.
        #[must_use]
        pub const fn for_bound(self) -> Self {
            Self { bound: true, ..self }
        }

        /// This style for a *stem*: a string, a list or a record without its end, which is a prefix of all that start
        /// with it.
        #[must_use]
        pub const fn left_open(self) -> Self {
            Self { open: true, ..self }
        }

        /// What is xored onto each byte of the payload: `00`, or `ff` to descend.
        #[must_use]
        pub const fn mask(self) -> u8 {
            self.mask
        }

        /// Whether a value has a tag.
        #[must_use]
        pub const fn has_tag<F: Format>(self) -> bool {
            match self.tag {
                Tag::Never => false,
                Tag::IfEveryFieldHasOne => F::SIZES.tags_every_field,
                Tag::Always => true,
            }
        }

        pub(crate) fn present<F: Format>(self) -> u8 {
            F::present_tag(self.nulls_first) ^ self.outer_mask
        }

        pub(crate) fn null<F: Format>(self) -> u8 {
            F::null_tag(self.nulls_first) ^ self.outer_mask
        }

        pub(crate) const fn is_fixed(self) -> bool {
            self.fixed
        }

        /// Whether a string runs to the key's end as it is.
        #[must_use]
        pub const fn is_raw<F: Format>(self) -> bool {
            F::SIZES.has_raw && self.raw
        }

        /// Whether this came from [`Self::for_bound`].
        #[must_use]
        pub const fn is_bound(self) -> bool {
            self.bound
        }

        pub(super) const fn is_open(self) -> bool {
            self.open
        }
    );
}

/// `bytes` xor `mask`, by words: the optimiser does not merge single bytes.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn masked<const N: usize>(mut bytes: [u8; N], mask: u8) -> [u8; N] {
    let (eights, rest) = bytes.as_chunks_mut();
    for word in eights {
        *word = (u64::from_ne_bytes(*word) ^ u64::from_ne_bytes([mask; 8])).to_ne_bytes();
    }
    let (fours, rest) = rest.as_chunks_mut();
    for word in fours {
        *word = (u32::from_ne_bytes(*word) ^ u32::from_ne_bytes([mask; 4])).to_ne_bytes();
    }
    let (twos, rest) = rest.as_chunks_mut();
    for word in twos {
        *word = (u16::from_ne_bytes(*word) ^ u16::from_ne_bytes([mask; 2])).to_ne_bytes();
    }
    for byte in rest {
        *byte ^= mask;
    }
    bytes
}
