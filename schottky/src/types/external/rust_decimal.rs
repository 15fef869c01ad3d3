//! `rust_decimal`: the same keys as our decimals have.

use crate::{
    field::{prelude::*, sorted::ord_field},
    layout::{Domain, Scalar},
    types::{
        DecimalRef, ValueError,
        decimal::scaled::Scaled,
        error::Flaw,
        range_element::range_element,
        text::{ParseText, PrintText},
    },
};
use core::fmt;
use rust_decimal::Decimal;

#[inline(always)]
fn to_scaled(decimal: &Decimal) -> Scaled {
    Scaled { negative: decimal.is_sign_negative(), units: decimal.mantissa().unsigned_abs(), scale: decimal.scale() }
}

#[inline(always)]
fn from_scaled(Scaled { negative, units, scale }: Scaled) -> Decimal {
    Decimal::from_parts(units as u32, (units >> 32) as u32, (units >> 64) as u32, negative, scale)
}

impl Field for Decimal {
    const LAYOUT: Layout = Layout::Narrowed(Scalar::Decimal, Domain::RustDecimal);
    operand!(by value);

    #[inline(always)]
    fn write_field<S: Sink>(&self, sink: &mut S, style: Style) {
        to_scaled(self).write(sink, style);
    }
}

impl<'de, M> ReadField<'de, M> for Decimal {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read_field<F: Format>(reader: &mut Reader<'de, F>, _: &mut M, style: Style) -> Result<Self, Fault> {
        Scaled::read(reader, style).map(from_scaled)
    }
}

/// Refuses a value that would have to be rounded.
impl TryFrom<DecimalRef<'_>> for Decimal {
    type Error = ValueError;

    fn try_from(decimal: DecimalRef<'_>) -> Result<Self, ValueError> {
        let limit = Flaw::domain("the type is finite, with 96 bits of digits and at most 28 places");
        Scaled::from_decimal(decimal).map(from_scaled).ok_or_else(|| limit.of("rust_decimal::Decimal", decimal))
    }
}

/// Refuses a value that would have to be rounded.
#[cfg(feature = "alloc")]
impl TryFrom<crate::types::Decimal> for Decimal {
    type Error = ValueError;

    fn try_from(decimal: crate::types::Decimal) -> Result<Self, ValueError> {
        decimal.as_borrowed().try_into()
    }
}

#[cfg(feature = "alloc")]
impl From<Decimal> for crate::types::Decimal {
    fn from(decimal: Decimal) -> Self {
        to_scaled(&decimal).with_decimal(|decimal| decimal.into())
    }
}

impl PrintText for Decimal {
    fn print_text(&self, out: &mut dyn fmt::Write) -> fmt::Result {
        to_scaled(self).with_decimal(|decimal| decimal.print_text(out))
    }
}

impl ParseText for Decimal {
    fn parse_text(text: &str) -> Result<Self, ValueError> {
        DecimalRef::parse(text)?.try_into()
    }
}

range_element!(Decimal);
ord_field!(Decimal);
