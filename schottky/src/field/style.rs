//! A field's order, and the bytes that follow from it.

use core::fmt;

/// A field's direction, and where its NULLs go. The two are independent, as in SQL.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Order {
    /// `ASC NULLS FIRST`
    AscNullsFirst,
    /// `ASC NULLS LAST`
    AscNullsLast,
    /// `DESC NULLS FIRST`
    DescNullsFirst,
    /// `DESC NULLS LAST`
    DescNullsLast,
}

impl Order {
    /// Whether greater values come first.
    #[must_use]
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub const fn is_descending(self) -> bool {
        matches!(self, Self::DescNullsFirst | Self::DescNullsLast)
    }

    /// Whether NULL comes before every value.
    #[must_use]
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub const fn nulls_come_first(self) -> bool {
        matches!(self, Self::AscNullsFirst | Self::DescNullsFirst)
    }
}

/// As in SQL: `DESC NULLS LAST`.
impl fmt::Display for Order {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::AscNullsFirst => "ASC NULLS FIRST",
            Self::AscNullsLast => "ASC NULLS LAST",
            Self::DescNullsFirst => "DESC NULLS FIRST",
            Self::DescNullsLast => "DESC NULLS LAST",
        })
    }
}

/// How one field is written. In derived code it is a constant, which the optimiser folds into the layout.
#[derive(Clone, Copy, Debug)]
pub struct Style {
    present: u8,
    mask: u8,
    bound: bool,
}

impl Style {
    /// The style of the parts of a nested value.
    pub const INNER: Self = Self::new(Order::AscNullsLast, 0);

    /// `outer_mask` is 0, except for the fields of a descending enum: they are complemented, tags and all.
    #[must_use]
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub const fn new(order: Order, outer_mask: u8) -> Self {
        let mask = if order.is_descending() { 0xff } else { 0 };
        Self { present: order.nulls_come_first() as u8 ^ outer_mask, mask: mask ^ outer_mask, bound: false }
    }

    /// The tag of a value.
    #[must_use]
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub const fn present(self) -> u8 {
        self.present
    }

    /// The tag of NULL.
    #[must_use]
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub const fn null(self) -> u8 {
        self.present ^ 1
    }

    /// What is xored onto each byte of the payload: `00`, or `ff` to descend.
    #[must_use]
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub const fn mask(self) -> u8 {
        self.mask
    }

    /// This style for the bound of a range, which must be a prefix of every field that compares equal to the value.
    /// That is the whole field, except for collated text, which stops after its image.
    #[must_use]
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub const fn for_bound(self) -> Self {
        Self { bound: true, ..self }
    }

    /// Whether this came from [`Self::for_bound`].
    #[must_use]
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub const fn is_bound(self) -> bool {
        self.bound
    }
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
