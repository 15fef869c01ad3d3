//! Decimals of any precision.

pub(crate) mod layout;
#[cfg(feature = "alloc")]
pub(super) mod owned;
#[cfg(any(feature = "alloc", feature = "rust_decimal"))]
pub(super) mod scaled;

use super::by_key::ordered_by;
use crate::{
    error::Fault,
    field::{
        Field,
        layout::{Layout, Scalar},
        operand,
        read::{ReadField, Scratch},
        reader::Reader,
        sink::Sink,
        style::Style,
    },
};
use layout::{BIAS, Class, Head, OVERHEAD};

/// The significant digits, wherever they lie. Neither the first nor the last is a zero.
#[derive(Clone, Copy)]
pub(super) enum Digits<'a> {
    /// ASCII, on the two sides of a point.
    Text(&'a [u8], &'a [u8]),
    /// As a key stores them, with no mask.
    #[cfg_attr(not(any(feature = "alloc", feature = "rust_decimal")), expect(dead_code))]
    Stored(&'a [u8]),
    /// Still in a key, and already checked.
    InKey { reader: Reader<'a>, mask: u8, len: usize },
}

impl Digits<'_> {
    pub const NONE: Self = Self::Text(&[], &[]);

    #[inline]
    pub fn count_left(&self) -> usize {
        match self {
            Self::Text(before, after) => before.len() + after.len(),
            Self::Stored(stored) => stored.len(),
            Self::InKey { len, .. } => *len,
        }
    }

    #[inline]
    fn write(mut self, sink: &mut impl Sink, mask: u8) {
        let mut buffer = [0; 64];
        match self {
            Self::Stored(stored) => sink.put_slice(stored, mask),
            Self::Text(before, after) => {
                for ascii in before.chunks(buffer.len()).chain(after.chunks(buffer.len())) {
                    buffer.iter_mut().zip(ascii).for_each(|(stored, ascii)| *stored = ascii - b'0' + BIAS);
                    sink.put_slice(&buffer[..ascii.len()], mask);
                }
            }
            Self::InKey { .. } => {
                while let len @ 1.. = self.count_left().min(buffer.len()) {
                    buffer.iter_mut().zip(&mut self).for_each(|(stored, digit)| *stored = digit + BIAS);
                    sink.put_slice(&buffer[..len], mask);
                }
            }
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
        }
    }
}

/// A `Decimal` that borrows its digits, from text or from a key, and so needs no heap. The two have the same keys.
///
/// It decodes with `decode_in`, and uses none of the scratch.
///
/// ```
/// use schottky::{OrderedKey, types::DecimalRef};
///
/// #[derive(OrderedKey)]
/// struct Bid<'a> { #[key(desc)] price: DecimalRef<'a> }
///
/// let mut buf = [0; 32];
/// let key = Bid { price: DecimalRef::parse("7.50")? }.encode(&mut buf)?;
/// assert_eq!(Bid::decode_in(key, &mut [])?.price.to_string(), "7.5");
/// # Ok::<(), schottky::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct DecimalRef<'a> {
    pub(super) head: Head,
    pub(super) digits: Digits<'a>,
    /// How many places to print at least. It is no part of the value.
    pub(super) scale: u16,
}

impl<'a> DecimalRef<'a> {
    pub(super) const fn bare(class: Class) -> Self {
        Self { head: Head::bare(class), digits: Digits::NONE, scale: 0 }
    }

    /// Whether this is neither NaN nor an infinity.
    #[must_use]
    pub fn is_finite(&self) -> bool {
        self.head.is_finite()
    }

    /// Whether this is NaN.
    #[must_use]
    pub fn is_nan(&self) -> bool {
        self.head.class == Class::NaN
    }

    /// How many places after the point the digits reach.
    pub(super) fn places(&self) -> i64 {
        (self.digits.count_left() as i64 - 1 - i64::from(self.head.exponent)).max(0)
    }

    #[inline]
    pub(super) fn write_payload<S: Sink>(&self, sink: &mut S, mask: u8) {
        sink.at_most(OVERHEAD + self.digits.count_left(), |sink| {
            self.head.write(sink, mask, |sink, mask| self.digits.write(sink, mask));
        });
    }

    #[inline]
    pub(super) fn read_payload(reader: &mut Reader<'a>, mask: u8) -> Result<Self, Fault> {
        let head = Head::read(reader, mask)?;
        let start = *reader;
        let len = head.read_digits(reader, mask, |_, _| {})?;
        Ok(Self { head, digits: Digits::InKey { reader: start, mask: head.magnitude_mask(mask), len }, scale: 0 })
    }
}

ordered_by!([] DecimalRef<'_>, |a, b| a.head.class.cmp(&b.head.class).then_with(|| {
    let magnitude = a.head.exponent.cmp(&b.head.exponent).then_with(|| a.digits.cmp(b.digits));
    if a.head.class == Class::Negative { magnitude.reverse() } else { magnitude }
}));

impl Field for DecimalRef<'_> {
    const LAYOUT: Layout = Layout::Scalar(Scalar::Decimal);
    operand!(by value);

    #[inline]
    fn write_field<S: Sink>(&self, sink: &mut S, style: Style) {
        sink.tag(style);
        self.write_payload(sink, style.mask());
    }
}

impl<'a, 'de: 'a> ReadField<'de, Scratch<'de>> for DecimalRef<'a> {
    #[inline]
    fn read_field(reader: &mut Reader<'de>, _: &mut Scratch<'de>, style: Style) -> Result<Self, Fault> {
        reader.tag(style)?;
        DecimalRef::read_payload(reader, style.mask())
    }
}
