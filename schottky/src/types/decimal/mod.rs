//! Decimals of any precision.

#[cfg(feature = "alloc")]
mod exact;
#[cfg(feature = "alloc")]
pub(super) mod owned;
#[cfg(any(feature = "alloc", feature = "rust_decimal"))]
pub(super) mod scaled;

use super::by_key::ordered_by;
use crate::{
    field::prelude::*,
    format::{
        decimal::{self, Class, Digits, Head},
        scratch::Scratch,
    },
    layout::Scalar,
};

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
    pub(super) fn read<F: Format>(reader: &mut Reader<'a, F>, style: Style) -> Result<Self, Fault> {
        decimal::read(reader, style, |_, _| {}).map(|(head, digits)| Self { head, digits, scale: 0 })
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
        decimal::write(self.digits.count_left(), None, sink, style, || (self.head, self.digits));
    }
}

impl<'a, 'de: 'a> ReadField<'de, Scratch<'de>> for DecimalRef<'a> {
    #[inline]
    fn read_field<F: Format>(reader: &mut Reader<'de, F>, _: &mut Scratch<'de>, style: Style) -> Result<Self, Fault> {
        DecimalRef::read(reader, style)
    }
}
