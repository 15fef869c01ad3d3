//! The decimal that owns its digits.

use super::{DecimalRef, scaled::Scaled};
use crate::{
    field::prelude::*,
    format::decimal::{self, BIAS, Class, Digits, Head},
    layout::Scalar,
    types::by_key::ordered_by,
};
use alloc::boxed::Box;

const INLINE: usize = 38;

/// Digits as a key stores them.
#[derive(Clone)]
enum Store {
    Inline(u8, [u8; INLINE]),
    Heap(Box<[u8]>),
}

impl Store {
    fn new(digits: Digits<'_>) -> Self {
        let (len, stored) = (digits.count_left(), digits.map(|digit| digit + BIAS));
        if len > INLINE {
            return Self::Heap(stored.collect());
        }
        let mut inline = [0; INLINE];
        inline.iter_mut().zip(stored).for_each(|(slot, digit)| *slot = digit);
        Self::Inline(len as u8, inline)
    }

    #[inline(always)]
    fn as_slice(&self) -> &[u8] {
        match self {
            Self::Inline(len, digits) => &digits[..usize::from(*len)],
            Self::Heap(digits) => digits,
        }
    }
}

/// PostgreSQL's `numeric`, of any precision: -Infinity, the numbers, Infinity and NaN, in that order.
///
/// Trailing zeros are printed as they were parsed, but are no part of the value or its key. A number of up to 38
/// significant digits needs no heap; nor does any [`DecimalRef`].
///
/// ```
/// # use schottky::types::Decimal;
/// let price: Decimal = "7.50".parse()?;
/// assert_eq!(price, "75e-1".parse()?);
/// assert_eq!(price.to_string(), "7.50");
/// assert!(price < Decimal::from(8) && Decimal::INFINITY < Decimal::NAN);
/// # Ok::<(), schottky::types::ValueError>(())
/// ```
#[derive(Clone)]
pub struct Decimal {
    head: Head,
    scale: u16,
    digits: Store,
}

impl Decimal {
    /// Greater than every number.
    pub const INFINITY: Self = Self::bare(Class::Infinity);
    /// Less than every number.
    pub const NEG_INFINITY: Self = Self::bare(Class::NegInfinity);
    /// Equal to itself, and greater than all else.
    pub const NAN: Self = Self::bare(Class::NaN);

    const fn bare(class: Class) -> Self {
        Self { head: Head::bare(class), scale: 0, digits: Store::Inline(0, [0; INLINE]) }
    }

    /// This value as a [`DecimalRef`], with no copy of its digits.
    #[must_use]
    #[inline]
    pub fn as_borrowed(&self) -> DecimalRef<'_> {
        DecimalRef { head: self.head, digits: Digits::Stored(self.digits.as_slice()), scale: self.scale }
    }

    /// Whether this is neither NaN nor an infinity.
    #[must_use]
    pub fn is_finite(&self) -> bool {
        self.head.is_finite()
    }

    /// Whether this is NaN.
    #[must_use]
    pub fn is_nan(&self) -> bool {
        self.as_borrowed().is_nan()
    }
}

impl From<DecimalRef<'_>> for Decimal {
    fn from(decimal: DecimalRef<'_>) -> Self {
        Self { head: decimal.head, scale: decimal.scale, digits: Store::new(decimal.digits) }
    }
}

macro_rules! from_integer {
    ($($integer:ty),*) => {$(
        impl From<$integer> for Decimal {
            #[inline]
            fn from(integer: $integer) -> Self {
                let wide = i128::from(integer);
                Scaled { negative: wide < 0, units: wide.unsigned_abs(), scale: 0 }.with_decimal(|decimal| decimal.into())
            }
        }
    )*};
}

from_integer!(i8, i16, i32, i64, u8, u16, u32, u64);

ordered_by!([] Decimal, |a, b| a.as_borrowed().cmp(&b.as_borrowed()));

impl Field for Decimal {
    const LAYOUT: Layout = Layout::Scalar(Scalar::Decimal);
    operand!(by reference);

    #[inline(always)]
    fn write_field<S: Sink>(&self, sink: &mut S, style: Style) {
        let digits = self.digits.as_slice();
        decimal::write(
            digits.len(),
            None,
            sink,
            style,
            #[inline(always)]
            || (self.head, Digits::Stored(digits)),
        );
    }
}

impl<'de, M> ReadField<'de, M> for Decimal {
    #[inline]
    fn read_field<F: Format>(reader: &mut Reader<'de, F>, _: &mut M, style: Style) -> Result<Self, Fault> {
        let mut inline = [0; INLINE];
        let (head, digits) = decimal::read(reader, style, |place, digit| {
            if let Some(slot) = inline.get_mut(place) {
                *slot = digit + BIAS;
            }
        })?;
        let digits = match digits.count_left() {
            len @ ..=INLINE => Store::Inline(len as u8, inline),
            _ => Store::new(digits),
        };
        Ok(Self { head, scale: 0, digits })
    }
}
