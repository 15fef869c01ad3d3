//! What a column's type says in SQL besides its layout, as in `numeric(10, 2)`. It limits the values, and changes no key.

use super::Type;
use crate::error::{Error, Result};
use schottky::__private::Scalar;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Modifier {
    pub limit: Option<Limit>,
    /// Whether this is a timestamp without a time zone, in whose text PostgreSQL would ignore an offset.
    pub is_zoneless: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Limit {
    /// A decimal's digits in all, and how many of them follow the point.
    Digits { precision: i64, scale: i64 },
    /// The digits of a second's fraction.
    Fraction(i64),
    /// In characters or bits.
    MaxLength(i64),
    /// In bits.
    Length(i64),
}

impl Modifier {
    /// Refuses what `ty` cannot have, and drops a limit that all its values meet.
    pub(crate) fn new(ty: &Type, limit: Option<Limit>, is_zoneless: bool) -> Result<Self> {
        use {Limit::*, Scalar::*, Type::Scalar as Plain};
        let is_valid = match (limit, ty) {
            (None, _) => true,
            (Some(Digits { precision, scale }), Plain(Decimal, None)) => {
                matches!((precision, scale), (1..=1000, -1000..=1000))
            }
            (Some(Fraction(digits)), Plain(Time | ZonedTime | Timestamp | Interval, _)) => matches!(digits, 0..=6),
            (Some(MaxLength(len)), Plain(Text | BitString, _) | Type::Collated(_)) => len > 0,
            (Some(Length(len)), Plain(BitString, _)) => len > 0,
            _ => false,
        };
        if !is_valid || is_zoneless && *ty != Plain(Timestamp, None) {
            return Err(Error::schema(
                "no such modifier: a decimal has 1 to 1000 digits and a scale from -1000 to 1000, \
                 a time has 0 to 6 digits after the second, and text and bits have a length of 1 or more",
            ));
        }
        Ok(Self { limit: limit.filter(|&limit| limit != Fraction(6)), is_zoneless })
    }

    /// Whether each value that meets this limit meets that of `outer`.
    pub(crate) fn is_within(self, outer: Self) -> bool {
        use Limit::*;
        match (self.limit, outer.limit) {
            (Some(Digits { precision, scale }), Some(Digits { precision: outer_precision, scale: outer_scale })) => {
                scale <= outer_scale && precision - scale <= outer_precision - outer_scale
            }
            (Some(Fraction(inner)), Some(Fraction(outer)))
            | (Some(MaxLength(inner) | Length(inner)), Some(MaxLength(outer))) => inner <= outer,
            (inner, outer) => outer.is_none() || inner == outer,
        }
    }
}
