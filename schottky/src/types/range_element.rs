//! What a range needs to know of its bounds.

use super::{
    Date, DecimalRef, Duration, Interval, IpPrefix, Lsn, Mac48, Mac64, Network, Time, Timestamp, Uuid, ZonedTime,
    clock::{CivilDate, CivilDateTime, CivilTime, Instant, SignedElapsed},
    text::PrintText,
};
use crate::field::{Field, fixed::Fixed};
use core::{cmp::Ordering, fmt};

/// What comes right after a value.
pub enum Successor<T> {
    /// Nothing in particular, so a bound stays as it is given.
    Continuous,
    /// This value.
    Next(T),
    /// The type is discrete, and this was its last value.
    Overflow,
}

impl<T> Successor<T> {
    pub(super) fn discrete(next: Option<T>) -> Self {
        next.map_or(Self::Overflow, Self::Next)
    }

    /// This answer for a type that wraps `T`.
    pub fn map<U>(self, wrap: impl FnOnce(T) -> U) -> Successor<U> {
        match self {
            Self::Continuous => Successor::Continuous,
            Self::Next(next) => Successor::Next(wrap(next)),
            Self::Overflow => Successor::Overflow,
        }
    }
}

/// A type that can bound a [`Range`](super::Range): a number, text, bytes, or any scalar value type.
///
/// Integers and dates are discrete, and all others are continuous. The trait is sealed.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot bound a range",
    note = "ranges are over numbers, text, bytes and the scalar value types"
)]
pub trait RangeElement: Field + PrintText + Sized {
    /// No other crate can name this type, and so none can implement the trait.
    #[doc(hidden)]
    const SEAL: Seal;

    #[doc(hidden)]
    fn compare_keys(&self, other: &Self) -> Ordering;

    #[doc(hidden)]
    fn next_value(&self) -> Successor<Self> {
        Successor::Continuous
    }
}

pub struct Seal;

/// A [`RangeElement`] that may be known only at run time.
pub struct Subtype<'a, T> {
    /// The order of the values' keys.
    pub compare: &'a dyn Fn(&T, &T) -> Ordering,
    /// What comes right after a value.
    pub successor: &'a dyn Fn(&T) -> Successor<T>,
    /// A value's text, for error messages.
    pub print: &'a dyn Fn(&T, &mut dyn fmt::Write) -> fmt::Result,
}

impl<'a, T: RangeElement + 'a> Subtype<'a, T> {
    #[inline(always)]
    pub(super) fn of() -> Self {
        Self { compare: &T::compare_keys, successor: &T::next_value, print: &T::print_text }
    }
}

/// For types whose `Ord` is that of their keys. A discrete type also gives its successor.
macro_rules! range_element {
    ($($type:ty),*) => {$(
        $crate::types::range_element::range_element!(@ $type, {});
    )*};
    ($($type:ty),*; |$value:ident| $successor:expr) => {$(
        $crate::types::range_element::range_element!(@ $type, {
            fn next_value(&self) -> Successor<Self> {
                let $value = *self;
                $successor
            }
        });
    )*};
    (@ $type:ty, { $($items:tt)* }) => {
        impl $crate::types::RangeElement for $type {
            const SEAL: $crate::types::range_element::Seal = $crate::types::range_element::Seal;


            #[inline]
            fn compare_keys(&self, other: &Self) -> core::cmp::Ordering {
                Ord::cmp(self, other)
            }

            $($items)*
        }
    };
}
pub(super) use range_element;

range_element!(i8, i16, i32, i64, i128, u8, u16, u32, u64, u128; |integer| Successor::discrete(integer.checked_add(1)));
range_element!(CivilDate; |date| Successor::discrete(Self::checked(date.0 + 1)));
range_element!(Date; |date| match date.is_finite() {
    true => Successor::discrete(Self::finite(i128::from(date.days()) + 1).ok()),
    false => Successor::Continuous,
});
range_element!(bool, char, &str, &[u8], DecimalRef<'_>, Time, ZonedTime, Timestamp, Duration, Interval);
range_element!(Uuid, Mac48, Mac64, Lsn, IpPrefix, Network, Instant, CivilTime, CivilDateTime, core::time::Duration);
#[cfg(feature = "alloc")]
range_element!(alloc::string::String, alloc::vec::Vec<u8>, super::Decimal, super::BitString, super::Token);
#[cfg(feature = "alloc")]
range_element!(alloc::boxed::Box<str>, alloc::borrow::Cow<'_, str>);
#[cfg(feature = "jsonb")]
range_element!(super::Jsonb);

range_element!(SignedElapsed);

impl RangeElement for f32 {
    const SEAL: Seal = Seal;

    fn compare_keys(&self, other: &Self) -> Ordering {
        self.to_payload().cmp(&other.to_payload())
    }
}

impl RangeElement for f64 {
    const SEAL: Seal = Seal;

    fn compare_keys(&self, other: &Self) -> Ordering {
        self.to_payload().cmp(&other.to_payload())
    }
}
