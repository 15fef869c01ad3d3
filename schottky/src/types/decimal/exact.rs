//! The exact decimals of binary numbers, so that integers and floats can share one order.

use super::{DecimalRef, owned::Decimal};
use alloc::format;

fn parsed(text: &str) -> Decimal {
    DecimalRef { scale: 0, ..DecimalRef::parse(text).expect("a number prints as a decimal") }.into()
}

/// Every digit of the float's value: `0.1` is `0.1000000000000000055511151231257827021181583404541015625`.
///
/// ```
/// # use schottky::types::Decimal;
/// assert_eq!(Decimal::from(2f64.powi(60)), Decimal::from(1_i64 << 60));
/// assert!(Decimal::from(2f64.powi(60)) < Decimal::from((1_i64 << 60) + 1));
/// assert!(Decimal::from(-3) < Decimal::from(-2.5));
/// ```
impl From<f64> for Decimal {
    fn from(float: f64) -> Self {
        const FRACTION_BITS: u32 = f64::MANTISSA_DIGITS - 1;
        if !float.is_finite() {
            return if float.is_nan() {
                Self::NAN
            } else if float > 0.0 {
                Self::INFINITY
            } else {
                Self::NEG_INFINITY
            };
        }
        // Each binary place after the point takes one decimal place. With that many, printing rounds nothing.
        let exponent = ((float.abs().to_bits() >> FRACTION_BITS) as u32).max(1);
        let lowest_bit = exponent + float.to_bits().trailing_zeros().min(FRACTION_BITS);
        let places = if float == 0.0 { 0 } else { (1023 + FRACTION_BITS).saturating_sub(lowest_bit) as usize };
        parsed(&format!("{float:.places$}"))
    }
}

/// Every digit of the float's value.
impl From<f32> for Decimal {
    fn from(float: f32) -> Self {
        f64::from(float).into()
    }
}

impl From<i128> for Decimal {
    fn from(integer: i128) -> Self {
        parsed(&format!("{integer}"))
    }
}

impl From<u128> for Decimal {
    fn from(integer: u128) -> Self {
        parsed(&format!("{integer}"))
    }
}
