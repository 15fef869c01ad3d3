//! A decimal as the formats see it: a class, a power of ten, and its significant digits.

pub(super) mod by_digits;
pub(super) mod by_pairs;
pub(super) mod in_word;

use super::{Format, Reader, Sink, Style};
use crate::error::Fault;

/// The kinds of decimal, in order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Class {
    NegInfinity,
    Negative,
    Zero,
    Positive,
    Infinity,
    NaN,
}

/// All of a decimal but its digits.
#[derive(Clone, Copy)]
pub struct Head {
    pub class: Class,
    /// The power of ten of the first digit, or 0 if there are no digits.
    pub exponent: i32,
}

/// `units` divided by ten to the `scale`, which is at most 28. Reading gives the least scale that holds the value.
#[derive(Clone, Copy)]
pub struct Small {
    pub negative: bool,
    pub units: u64,
    pub scale: u32,
}

/// What a stored digit exceeds its value by.
pub(crate) const BIAS: u8 = 1;
/// The most bytes that a payload has besides one for each digit.
pub(crate) const OVERHEAD: usize = 6;

impl Head {
    #[inline(always)]
    pub const fn bare(class: Class) -> Self {
        Self { class, exponent: 0 }
    }

    #[inline(always)]
    pub const fn nonzero(negative: bool, exponent: i32) -> Self {
        Self { class: if negative { Class::Negative } else { Class::Positive }, exponent }
    }

    #[inline(always)]
    pub fn has_digits(self) -> bool {
        matches!(self.class, Class::Negative | Class::Positive)
    }

    #[inline(always)]
    pub fn is_finite(self) -> bool {
        self.has_digits() || self.class == Class::Zero
    }

    /// A negative number's magnitude is complemented, so that the greater one comes first.
    #[inline(always)]
    fn magnitude_mask(self, mask: u8) -> u8 {
        mask ^ u8::from(self.class == Class::Negative).wrapping_neg()
    }
}

/// The significant digits, wherever they lie. Neither the first nor the last is a zero.
#[derive(Clone, Copy)]
pub enum Digits<'a> {
    /// ASCII, on the two sides of a point.
    Text(&'a [u8], &'a [u8]),
    /// One to a byte, each plus [`BIAS`].
    Stored(&'a [u8]),
    /// Still in a key of format 1, and already checked.
    InKey { reader: Reader<'a>, mask: u8, len: usize },
    /// Still in a compact key, and already checked. `at` counts digits from the start of the first pair.
    InPairs { pairs: &'a [u8], mask: u8, at: usize, len: usize },
}

impl Digits<'_> {
    pub const NONE: Self = Self::Text(&[], &[]);

    #[inline]
    pub fn count_left(&self) -> usize {
        match self {
            Self::Text(before, after) => before.len() + after.len(),
            Self::Stored(stored) => stored.len(),
            Self::InKey { len, .. } | Self::InPairs { len, .. } => *len,
        }
    }
}

/// Gives the digits' values.
impl Iterator for Digits<'_> {
    type Item = u8;

    #[inline]
    fn next(&mut self) -> Option<u8> {
        match self {
            Self::Text(before, after) => Some(before.split_off_first().or_else(|| after.split_off_first())? - b'0'),
            Self::Stored(stored) => Some(stored.split_off_first()? - BIAS),
            Self::InKey { reader, mask, len } => {
                *len = len.checked_sub(1)?;
                Some(reader.byte(*mask).ok()? - BIAS)
            }
            Self::InPairs { pairs, mask, at, len } => {
                *len = len.checked_sub(1)?;
                let pair = (pairs.get(*at / 2)? ^ *mask) / 2;
                *at += 1;
                Some(if *at % 2 == 1 { pair / 10 } else { pair % 10 })
            }
        }
    }
}

inlined!(
    /// Writes a decimal of at most `most` digits, from `small` if it has that form and the format can use it.
    /// Otherwise `spell` gives its digits.
    pub(crate) fn write<'a, S: Sink>(
        most: usize,
        small: Option<Small>,
        sink: &mut S,
        style: Style,
        spell: impl FnOnce() -> (Head, Digits<'a>),
    ) {
        sink.tag(style);
        sink.at_most(
            OVERHEAD + most,
            #[inline(always)]
            |sink| {
                if let Some(small) = small
                    && S::Format::write_small_decimal(small, sink, style.mask())
                {
                    return;
                }
                let (head, digits) = spell();
                S::Format::write_decimal(head, digits, sink, style.mask());
            },
        );
    }

    /// Reads a decimal that fits a word, if the format has a quick way to. Otherwise it reads nothing.
    #[cfg(feature = "rust_decimal")]
    pub(crate) fn read_small<F: Format>(reader: &mut Reader<'_, F>, style: Style) -> Option<Small> {
        let mut ahead = *reader;
        ahead.tag(style).ok()?;
        let small = F::read_small_decimal(&mut ahead, style.mask())?;
        *reader = ahead;
        Some(small)
    }

    /// Reads a decimal, and hands `take` each digit's place and value on the way.
    pub(crate) fn read<'de, F: Format>(
        reader: &mut Reader<'de, F>,
        style: Style,
        take: impl FnMut(usize, u8),
    ) -> Result<(Head, Digits<'de>), Fault> {
        reader.tag(style)?;
        F::read_decimal(reader, style.mask(), take)
    }
);
