//! One type for each scalar, behind one trait, for coding from a description.

use super::{
    BitString, Date, Decimal, DecimalRef, Duration, Interval, IpPrefix, Lsn, Mac48, Mac64, Network, RangeElement, Time,
    Timestamp, Token, Uuid, ZonedTime,
    clock::{CIVIL_SECONDS, CivilDate, CivilDateTime, CivilTime, Instant, SignedElapsed, seconds_of_years},
    decimal::scaled::Scaled,
    range_element::Successor,
    text::ParseText,
};
use crate::{OwnedField, layout::Domain};
use alloc::{string::String, vec::Vec};
use core::{cmp::Ordering, fmt::Debug, net::IpAddr};

/// The type that holds all the values of a scalar.
pub trait ScalarType: OwnedField + RangeElement + ParseText + Clone + Debug + 'static {
    /// Whether the value lies in `domain`. None lies in a domain that is not one of this scalar's.
    fn is_in(&self, _domain: Domain) -> bool {
        false
    }

    /// The order of the values' keys.
    fn compare(&self, other: &Self) -> Ordering {
        self.compare_keys(other)
    }

    /// What a range takes for the next value.
    fn successor(&self) -> Successor<Self> {
        self.next_value()
    }
}

macro_rules! leaf {
    ($($type:ty),*) => {$(
        impl ScalarType for $type {}
    )*};
    ($($type:ty),*; |$value:ident, $domain:ident| $is_in:expr) => {$(
        impl ScalarType for $type {
            fn is_in(&self, $domain: Domain) -> bool {
                let $value = self;
                $is_in
            }
        }
    )*};
}

fn is_of_family(address: IpAddr, domain: Domain) -> bool {
    domain == if address.is_ipv4() { Domain::Ipv4 } else { Domain::Ipv6 }
}

/// The widest offset of `jiff` and of `time`. The first keeps its instants this far inside its years, and the
/// second lets them lie this far outside.
const WIDEST_OFFSET: i64 = 93_599;

fn is_near(seconds: core::ops::RangeInclusive<i64>, instant: &Instant, margin: i64) -> bool {
    (seconds.start() - margin..=seconds.end() + margin).contains(&instant.seconds)
}

leaf!(bool, char, f32, f64, String, Vec<u8>, Token, BitString, Uuid, Mac48, Mac64, Lsn, SignedElapsed);
leaf!(Date, Time, ZonedTime, Timestamp, Duration, Interval, core::time::Duration, CivilDate, CivilTime, CivilDateTime);
#[cfg(feature = "jsonb")]
leaf!(super::Jsonb);
leaf!(i8, i16, i32, i64, i128, u8, u16, u32, u64, u128; |integer, domain| domain == Domain::NonZero && *integer != 0);
leaf!(IpAddr; |address, domain| is_of_family(*address, domain));
leaf!(IpPrefix, Network; |prefix, domain| is_of_family(prefix.address(), domain));
leaf!(Decimal; |decimal, domain| domain == Domain::RustDecimal && Scaled::from_decimal(decimal.as_borrowed()).is_some());
leaf!(Instant; |instant, domain| match domain {
    Domain::Jiff => is_near(seconds_of_years(9999), instant, -WIDEST_OFFSET),
    Domain::Time => is_near(CIVIL_SECONDS, instant, WIDEST_OFFSET),
    _ => false,
});

/// The powers of ten of a decimal's first and last digits that are not zero, if it has any.
#[must_use]
pub fn digit_places(decimal: &Decimal) -> Option<(i64, i64)> {
    let DecimalRef { head, digits, .. } = decimal.as_borrowed();
    head.has_digits().then(|| (head.exponent.into(), i64::from(head.exponent) + 1 - digits.count_left() as i64))
}
