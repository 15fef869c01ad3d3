//! Floats, in the fewest digits that read back as the same value.

use super::{ShortText, text};
use crate::types::error::Flaw;
use core::fmt::{self, Write};

/// Prints a finite float, with an exponent unless its power of ten is from -4 to just below `plain_below`.
fn print_finite(float: impl fmt::Display + fmt::LowerExp, plain_below: i32, out: &mut dyn Write) -> fmt::Result {
    let mut scientific = ShortText::<32>::new();
    write!(scientific, "{float:e}")?;
    let (digits, exponent) = scientific.as_str().split_once('e').ok_or(fmt::Error)?;
    match exponent.parse().map_err(|_| fmt::Error)? {
        exponent if (-4..plain_below).contains(&exponent) => write!(out, "{float}"),
        exponent => write!(out, "{digits}e{exponent:+03}"),
    }
}

macro_rules! float {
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
                float => print_finite(float, Self::DIGITS.cast_signed(), out),
            }
        );
    };
}

float!(f32, "1e-45 to 3.4028235e+38");
float!(f64, "5e-324 to 1.7976931348623157e+308");
