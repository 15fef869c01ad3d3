//! Floats, in the fewest digits that read back as the same value.

use super::{PrintText, ShortText, decimal::parse_decimal, text};
use crate::types::error::Flaw;
use core::{
    fmt::{self, Write},
    str::FromStr,
};

type Number = ShortText<80>;

fn formatted(arguments: fmt::Arguments<'_>) -> Option<Number> {
    let mut number = Number::new();
    number.write_fmt(arguments).ok().map(|()| number)
}

/// The digits and the power of ten of `d.ddde-x`.
fn split(scientific: &Number) -> Option<(&str, i32)> {
    let (digits, exponent) = scientific.as_str().split_once('e')?;
    Some((digits, exponent.parse().ok()?))
}

/// Whether the numbers just below and just above `scientific` both read as `float`.
fn is_well_inside<F: FromStr + PartialEq>(scientific: &Number, float: &F) -> Option<bool> {
    const NINES: &str = "9999999999999999999999999999999999999999";
    let (digits, exponent) = split(scientific)?;
    let digits = digits.chars().filter_map(|digit| digit.to_digit(10));
    let (units, exponent) =
        digits.fold((0_u64, exponent + 1), |(units, exponent), digit| (units * 10 + u64::from(digit), exponent - 1));
    let below = formatted(format_args!("{}.{NINES}e{exponent}", units.checked_sub(1)?))?;
    let above = formatted(format_args!("{units}.{:040}e{exponent}", 1))?;
    Some([below, above].iter().all(|near| near.as_str().parse().is_ok_and(|read: F| read == *float)))
}

/// The shortest digits of a positive float. Rust's may lie just halfway to the next float, and PostgreSQL's never do;
/// of two that are as near, PostgreSQL takes the even one.
fn shortest<F: fmt::LowerExp + FromStr + PartialEq>(float: F) -> Option<Number> {
    let rusts = formatted(format_args!("{float:e}"))?;
    let places = split(&rusts)?.0.len().saturating_sub(2);
    let rounded = |places: usize| formatted(format_args!("{float:.places$e}"));
    let candidates = [rounded(places), Some(rusts)].into_iter().chain((places + 1..=17).map(rounded));
    candidates.flatten().find(|number| is_well_inside(number, &float) == Some(true)).or(Some(rusts))
}

/// Prints with an exponent unless the power of ten is from -4 to just below `plain_below`.
fn print_magnitude(scientific: &Number, plain_below: i32, out: &mut dyn Write) -> fmt::Result {
    match split(scientific).ok_or(fmt::Error)? {
        (_, exponent) if (-4..plain_below).contains(&exponent) => {
            parse_decimal(scientific.as_str()).map_err(|_| fmt::Error)?.print_text(out)
        }
        (digits, exponent) => write!(out, "{digits}e{exponent:+03}"),
    }
}

macro_rules! float_text {
    ($type:ty, $limits:literal) => {
        text!(
            $type,
            stringify!($type),
            |text| {
                let float: Self = text.parse().map_err(|_| Flaw::syntax("expected a number, Infinity or NaN"))?;
                let digits = text.split(['e', 'E']).next().unwrap_or(text);
                let is_lost =
                    (float == 0.0 || float.is_infinite()) && digits.contains(|digit| matches!(digit, '1'..='9'));
                if is_lost { Err(Flaw::domain(concat!("the type's magnitudes run from ", $limits))) } else { Ok(float) }
            },
            |float, out| match *float {
                Self::INFINITY => out.write_str("Infinity"),
                Self::NEG_INFINITY => out.write_str("-Infinity"),
                float if float.is_nan() => out.write_str("NaN"),
                float => {
                    out.write_str(if float.is_sign_negative() { "-" } else { "" })?;
                    print_magnitude(&shortest(float.abs()).ok_or(fmt::Error)?, Self::DIGITS.cast_signed(), out)
                }
            }
        );
    };
}

float_text!(f32, "1e-45 to 3.4028235e+38");
float_text!(f64, "5e-324 to 1.7976931348623157e+308");
