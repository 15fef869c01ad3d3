//! The layouts of clocks that count nanoseconds, which the types of `std`, `jiff` and `time` are stored as.

use super::{
    Date, Duration, Time, Timestamp,
    datetime::{SECONDS_PER_DAY, counted, join, split},
    error::{Flaw, ValueError},
    text::Text,
};
use crate::{
    ErrorKind,
    field::{
        fixed::{Fixed, fixed_field},
        layout::Scalar,
    },
};
use core::{ops::RangeInclusive, time::Duration as Elapsed};

pub(super) const NANOS_PER_SECOND: i128 = 1_000_000_000;
pub(super) const NANOS_PER_DAY: i128 = SECONDS_PER_DAY as i128 * NANOS_PER_SECOND;
/// From 1970, where instants start, to 2000, where dates and timestamps do.
pub(super) const NANOS_TO_2000: i128 = 10_957 * NANOS_PER_DAY;
/// The years -9999 to 9999, in seconds from 1970.
pub(super) const CIVIL_SECONDS: RangeInclusive<i64> = -377_705_116_800..=253_402_300_799;
pub(super) const CIVIL_YEARS: Flaw = Flaw::domain("civil dates run from 10000-01-01 BC to 9999-12-31");

/// Microseconds, unless that would lose nanoseconds.
pub(super) fn whole_micros(nanos: i128) -> Result<i128, Flaw> {
    match nanos % 1000 {
        0 => Ok(nanos / 1000),
        _ => Err(Flaw::domain("the type holds whole microseconds, and nothing is rounded")),
    }
}

/// A moment in UTC.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Instant {
    /// From 1970, rounded down.
    pub(super) seconds: i64,
    pub(super) nanos: u32,
}

impl Instant {
    #[inline]
    pub(super) fn from_nanos(nanos: i128) -> Option<Self> {
        let seconds = nanos.div_euclid(NANOS_PER_SECOND).try_into().ok()?;
        Some(Self { seconds, nanos: nanos.rem_euclid(NANOS_PER_SECOND) as u32 })
    }

    /// From 1970.
    #[inline]
    pub(super) fn to_nanos(self) -> i128 {
        i128::from(self.seconds) * NANOS_PER_SECOND + i128::from(self.nanos)
    }
}

#[inline(always)]
fn subsecond(payload: [u8; 4]) -> Result<u32, ErrorKind> {
    Some(u32::from_payload(payload)?).filter(|&nanos| nanos < 1_000_000_000).ok_or(ErrorKind::OutOfDomain)
}

impl Fixed<12> for Instant {
    #[inline(always)]
    fn to_payload(self) -> [u8; 12] {
        join(self.seconds.to_payload(), self.nanos.to_payload())
    }

    #[inline(always)]
    fn from_payload(payload: [u8; 12]) -> Result<Self, ErrorKind> {
        let (seconds, nanos) = split(payload);
        Ok(Self { seconds: i64::from_payload(seconds)?, nanos: subsecond(nanos)? })
    }
}
fixed_field!(Instant, Layout::Scalar(Scalar::Instant));

impl Fixed<12> for Elapsed {
    #[inline(always)]
    fn to_payload(self) -> [u8; 12] {
        join(self.as_secs().to_payload(), self.subsec_nanos().to_payload())
    }

    #[inline(always)]
    fn from_payload(payload: [u8; 12]) -> Result<Self, ErrorKind> {
        let (seconds, nanos) = split(payload);
        Ok(Self::new(u64::from_payload(seconds)?, subsecond(nanos)?))
    }
}
fixed_field!(Elapsed, Layout::Scalar(Scalar::Elapsed));

/// A day of the years -9999 to 9999, counted from 2000-01-01.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CivilDate(pub(super) i32);

impl CivilDate {
    #[inline(always)]
    pub(super) fn checked(days: i32) -> Option<Self> {
        (-4_382_544..=2_921_939).contains(&days).then_some(Self(days))
    }
}
counted!(CivilDate(i32));

/// The nanoseconds since midnight, short of a whole day.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CivilTime(pub(super) u64);

impl CivilTime {
    #[inline(always)]
    pub(super) fn checked(nanos: u64) -> Option<Self> {
        (i128::from(nanos) < NANOS_PER_DAY).then_some(Self(nanos))
    }
}
counted!(CivilTime(u64));

/// A date and a time of the years -9999 to 9999 in no zone, counted as if in UTC.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CivilDateTime(pub(super) Instant);

impl CivilDateTime {
    #[inline(always)]
    pub(super) fn checked(instant: Instant) -> Option<Self> {
        CIVIL_SECONDS.contains(&instant.seconds).then_some(Self(instant))
    }
}
counted!(CivilDateTime(Instant));

/// A point in time that counts nanoseconds: `SystemTime`, and the instants and date-times of `jiff` and `time`.
///
/// It is the bound of [`Timestamp::truncate_from`], and is not for implementing by hand.
pub trait Clock {
    #[doc(hidden)]
    fn to_instant(self) -> Instant;
}

impl Timestamp {
    /// The last whole microsecond at or before `clock`.
    ///
    /// ```
    /// # use schottky::types::Timestamp;
    /// let moment = std::time::UNIX_EPOCH + std::time::Duration::from_nanos(1_900);
    /// assert_eq!(Timestamp::truncate_from(moment)?.to_string(), "1970-01-01 00:00:00.000001");
    /// assert!(Timestamp::try_from(moment).is_err());
    /// # Ok::<(), schottky::types::ValueError>(())
    /// ```
    ///
    /// # Errors
    /// If that is outside the range of timestamps.
    pub fn truncate_from(clock: impl Clock) -> Result<Self, ValueError> {
        let instant = clock.to_instant();
        Self::finite((instant.to_nanos() - NANOS_TO_2000).div_euclid(1000))
            .map_err(|flaw| flaw.of("timestamp", Text(&instant)))
    }
}

/// A type that PostgreSQL's type `Coarse` is the microsecond counterpart of.
pub(super) trait Fine: Sized {
    type Coarse;
    const COARSE_NAME: &str;

    fn to_coarse(self) -> Result<Self::Coarse, Flaw>;
    fn from_coarse(coarse: Self::Coarse) -> Option<Self>;
}

impl Fine for Instant {
    type Coarse = Timestamp;
    const COARSE_NAME: &str = "timestamp";

    fn to_coarse(self) -> Result<Timestamp, Flaw> {
        Timestamp::finite(whole_micros(self.to_nanos() - NANOS_TO_2000)?)
    }

    fn from_coarse(timestamp: Timestamp) -> Option<Self> {
        Self::from_nanos(i128::from(timestamp.micros()) * 1000 + NANOS_TO_2000).filter(|_| timestamp.is_finite())
    }
}

impl Fine for CivilDateTime {
    type Coarse = Timestamp;
    const COARSE_NAME: &str = "timestamp";

    fn to_coarse(self) -> Result<Timestamp, Flaw> {
        self.0.to_coarse()
    }

    fn from_coarse(timestamp: Timestamp) -> Option<Self> {
        Instant::from_coarse(timestamp).and_then(Self::checked)
    }
}

impl Fine for CivilDate {
    type Coarse = Date;
    const COARSE_NAME: &str = "date";

    fn to_coarse(self) -> Result<Date, Flaw> {
        Date::finite(self.0.into())
    }

    fn from_coarse(date: Date) -> Option<Self> {
        Self::checked(date.days())
    }
}

impl Fine for CivilTime {
    type Coarse = Time;
    const COARSE_NAME: &str = "time";

    fn to_coarse(self) -> Result<Time, Flaw> {
        Time::checked(whole_micros(self.0.into())? as i64).ok_or(Time::OUT_OF_RANGE)
    }

    fn from_coarse(time: Time) -> Option<Self> {
        Self::checked(time.micros().unsigned_abs() * 1000)
    }
}

impl Fine for Elapsed {
    type Coarse = Duration;
    const COARSE_NAME: &str = "duration";

    fn to_coarse(self) -> Result<Duration, Flaw> {
        Duration::from_span(whole_micros(self.as_nanos().cast_signed())?)
    }

    fn from_coarse(duration: Duration) -> Option<Self> {
        duration.micros().try_into().ok().map(Self::from_micros)
    }
}

/// `TryFrom` both ways between `$type` and PostgreSQL's type `$coarse`, through what `$type` is stored as.
macro_rules! exact_conversions {
    ($type:ty as $fine:ty, $coarse:ty) => {
        $crate::types::clock::exact_conversions!(
            $type as $fine,
            $coarse,
            <$type as $crate::types::stand_in::StandIn>::to_stored,
            <$type as $crate::types::stand_in::StandIn>::from_stored
        );
    };
    ($type:ty as $fine:ty, $coarse:ty, $to:expr, $from:expr) => {
        const _: () = {
            use $crate::types::{ValueError, clock::Fine, stand_in::NO_SUCH_VALUE, text::Text};

            /// Refuses a value that is out of range, or that would have to be rounded.
            impl TryFrom<$type> for $coarse {
                type Error = ValueError;

                fn try_from(value: $type) -> Result<Self, ValueError> {
                    $to(value).to_coarse().map_err(|flaw| flaw.of(<$fine>::COARSE_NAME, Text(&value)))
                }
            }

            /// Refuses a value that is out of range.
            impl TryFrom<$coarse> for $type {
                type Error = ValueError;

                fn try_from(value: $coarse) -> Result<Self, ValueError> {
                    <$fine>::from_coarse(value)
                        .and_then($from)
                        .ok_or_else(|| NO_SUCH_VALUE.of(stringify!($type), value))
                }
            }
        };
    };
}
#[cfg(any(feature = "std", feature = "jiff", feature = "time"))]
pub(super) use exact_conversions;

exact_conversions!(core::time::Duration as Elapsed, Duration, core::convert::identity, Some);

/// Makes a [`Clock`] of a type that is stored as an instant or as a civil date-time.
#[cfg(any(feature = "std", feature = "jiff", feature = "time"))]
macro_rules! clock {
    ($type:ty as $stored:ident $(, .$field:tt)?) => {
        impl $crate::types::Clock for $type {
            fn to_instant(self) -> Instant {
                $crate::types::stand_in::StandIn::to_stored(self)$(.$field)?
            }
        }

        $crate::types::clock::exact_conversions!($type as $stored, $crate::types::Timestamp);
    };
}
#[cfg(any(feature = "std", feature = "jiff", feature = "time"))]
pub(super) use clock;
