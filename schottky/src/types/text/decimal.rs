//! Decimals.

use super::{PrintText, scanner::Scanner, text_form};
use crate::{
    format::decimal::{Class, Digits, Head},
    types::{DecimalRef, ValueError, error::Flaw},
};
use core::fmt::{self, Write};

/// PostgreSQL's limit on the digits before the point.
const MAX_WHOLE_DIGITS: i64 = 131_072;
/// Its limit on those after.
pub(in crate::types) const MAX_PLACES: u16 = 16_383;

pub(super) fn parse_decimal(text: &str) -> Result<DecimalRef<'_>, Flaw> {
    let form = Flaw::syntax("expected a sign, digits with at most one point, and an exponent; or Infinity or NaN");
    let mut scanner = Scanner::new(text);
    let negative = scanner.sign() < 0;
    match scanner.rest {
        "NaN" => return Ok(DecimalRef::bare(Class::NaN)),
        "Infinity" => return Ok(DecimalRef::bare(if negative { Class::NegInfinity } else { Class::Infinity })),
        _ => {}
    }
    let whole = scanner.digits();
    let fraction = if scanner.eat(".") { scanner.digits() } else { "" };
    let shift = if scanner.eat("e") { scanner.sign() * scanner.number(1).ok_or(form)? } else { 0 };
    if !scanner.is_done() || whole.len() + fraction.len() == 0 {
        return Err(form);
    }
    let places = (fraction.len() as i64).saturating_sub(shift);
    let scale = u16::try_from(places).ok().filter(|&scale| scale <= MAX_PLACES).unwrap_or(0);

    let before = whole.trim_start_matches('0');
    let after = if before.is_empty() { fraction.trim_start_matches('0') } else { fraction };
    let first_place = (before.len() + after.len()) as i64 - fraction.len() as i64 - 1;
    let after = after.trim_end_matches('0');
    let before = if after.is_empty() { before.trim_end_matches('0') } else { before };
    if before.is_empty() && after.is_empty() {
        return Ok(DecimalRef { scale, ..DecimalRef::bare(Class::Zero) });
    }
    let limit = Flaw::domain("the power of ten of the first digit runs from -2147483648 to 2147483647");
    let head = Head::nonzero(negative, first_place.saturating_add(shift).try_into().map_err(|_| limit)?);
    Ok(DecimalRef { head, digits: Digits::Text(before.as_bytes(), after.as_bytes()), scale })
}

impl<'a> DecimalRef<'a> {
    /// Reads `text` in place: an optional sign, then `Infinity`, `NaN`, or digits with an optional point and exponent.
    ///
    /// # Errors
    /// For any other text, or if the power of ten of the first digit does not fit an `i32`.
    pub fn parse(text: &'a str) -> Result<Self, ValueError> {
        parse_decimal(text).map_err(|flaw| flaw.of("decimal", text))
    }

    /// Whether PostgreSQL's `numeric` can hold the value.
    pub(in crate::types) fn fits_postgres(&self) -> bool {
        i64::from(self.head.exponent) < MAX_WHOLE_DIGITS && self.places() <= MAX_PLACES.into()
    }
}

impl<'a> TryFrom<&'a str> for DecimalRef<'a> {
    type Error = ValueError;

    fn try_from(text: &'a str) -> Result<Self, ValueError> {
        Self::parse(text)
    }
}

/// Prints a digit for each place from `first` down to `last`, where the digits start at the place `exponent`.
fn print_places(mut digits: Digits<'_>, exponent: i64, first: i64, last: i64, out: &mut dyn Write) -> fmt::Result {
    for place in (last..=first).rev() {
        if place == -1 {
            out.write_char('.')?;
        }
        let digit = if place > exponent { 0 } else { digits.next().unwrap_or(0) };
        out.write_char(char::from(b'0' + digit))?;
    }
    Ok(())
}

impl PrintText for DecimalRef<'_> {
    fn print_text(&self, out: &mut dyn Write) -> fmt::Result {
        match self.head.class {
            Class::NaN => return out.write_str("NaN"),
            Class::Infinity => return out.write_str("Infinity"),
            Class::NegInfinity => return out.write_str("-Infinity"),
            Class::Negative => out.write_char('-')?,
            Class::Zero | Class::Positive => {}
        }
        let exponent = i64::from(self.head.exponent);
        if self.fits_postgres() {
            return print_places(self.digits, exponent, exponent.max(0), -self.places().max(self.scale.into()), out);
        }
        print_places(self.digits, 0, 0, 1 - self.digits.count_left() as i64, out)?;
        write!(out, "e{exponent}")
    }
}

text_form!(@display [] DecimalRef<'_>);
text_form!(@debug DecimalRef [] DecimalRef<'_>);

#[cfg(feature = "alloc")]
const _: () = {
    use crate::types::Decimal;

    super::text!(Decimal, "decimal", |text| parse_decimal(text).map(Self::from), |decimal, out| {
        decimal.as_borrowed().print_text(out)
    });
    text_form!(Decimal);
};
