//! The layouts of clocks that count nanoseconds, which the types of `std`, `jiff` and `time` are stored as.

use super::{
    Date, Duration, Time, Timestamp,
    datetime::{SECONDS_PER_DAY, counted, join, split},
    error::{Flaw, ValueError},
    text::{Text, calendar::to_days},
};
use crate::{
    ErrorKind,
    field::{
        fixed::{Fixed, fixed_field},
        sorted::ord_field,
    },
    layout::Scalar,
};
use core::{ops::RangeInclusive, time::Duration as Elapsed};

pub(super) const NANOS_PER_SECOND: i128 = 1_000_000_000;
pub(super) const NANOS_PER_DAY: i128 = SECONDS_PER_DAY as i128 * NANOS_PER_SECOND;
/// From 1970, where instants start, to 2000, where dates and timestamps do.
pub(super) const NANOS_TO_2000: i128 = 10_957 * NANOS_PER_DAY;
/// The years -999999 to 999999, in days from 2000. They are those of the `time` crate with its `large-dates`, which any
/// crate in a build can turn on. Each outside type refuses the years that it cannot hold itself.
const CIVIL_DAYS: RangeInclusive<i64> = to_days(-999_999, 1, 1)..=to_days(999_999, 12, 31);
pub(super) const CIVIL_SECONDS: RangeInclusive<i64> = seconds_of_years(999_999);
pub(super) const CIVIL_YEARS: Flaw = Flaw::domain("civil dates run from 1000000-01-01 BC to 999999-12-31");

/// The years from `-last` to `last`, in seconds from 1970.
pub(super) const fn seconds_of_years(last: i64) -> RangeInclusive<i64> {
    const fn start_of(year: i64) -> i64 {
        (to_days(year, 1, 1) - to_days(1970, 1, 1)) * SECONDS_PER_DAY
    }
    start_of(-last)..=start_of(last + 1) - 1
}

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

ord_field!(Elapsed);

/// A length of time that may be negative.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SignedElapsed {
    /// Rounded toward zero. Rounded down, those of the least value would not fit.
    pub(super) seconds: i64,
    /// Never of the other sign.
    pub(super) nanos: i32,
}

impl SignedElapsed {
    pub(super) fn from_nanos(nanos: i128) -> Option<Self> {
        Some(Self { seconds: (nanos / NANOS_PER_SECOND).try_into().ok()?, nanos: (nanos % NANOS_PER_SECOND) as i32 })
    }

    pub(super) fn to_nanos(self) -> i128 {
        i128::from(self.seconds) * NANOS_PER_SECOND + i128::from(self.nanos)
    }
}

impl Fixed<12> for SignedElapsed {
    #[inline(always)]
    fn to_payload(self) -> [u8; 12] {
        join(self.seconds.to_payload(), self.nanos.to_payload())
    }

    #[inline(always)]
    fn from_payload(payload: [u8; 12]) -> Result<Self, ErrorKind> {
        let (seconds, nanos) = split(payload);
        let (seconds, nanos) = (i64::from_payload(seconds)?, i32::from_payload(nanos)?);
        let is_valid = nanos.unsigned_abs() < 1_000_000_000 && seconds.signum() * i64::from(nanos) >= 0;
        if is_valid { Ok(Self { seconds, nanos }) } else { Err(ErrorKind::OutOfDomain) }
    }
}
fixed_field!(SignedElapsed, Layout::Scalar(Scalar::SignedElapsed));

/// A day of the civil years, counted from 2000-01-01.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CivilDate(pub(super) i32);

impl CivilDate {
    #[inline(always)]
    pub(super) fn checked(days: i32) -> Option<Self> {
        CIVIL_DAYS.contains(&days.into()).then_some(Self(days))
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

/// A date and a time of the civil years in no zone, counted as if in UTC.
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
/// It is the bound of [`Timestamp::truncate_from`] and [`Timestamp::round_up_from`], and is sealed.
pub trait Clock: sealed::ToInstant {}

pub(super) mod sealed {
    pub trait ToInstant {
        fn to_instant(self) -> super::Instant;
    }
}

impl Timestamp {
    /// The last whole microsecond at or before `clock`. As a range's lower bound it would let in a row just before
    /// `clock`: see [`round_up_from`](Self::round_up_from).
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
        Self::rounded_from(clock.to_instant(), 0)
    }

    /// The first whole microsecond at or after `clock`. It is the bound for `>= clock` and for `< clock`, as
    /// [`truncate_from`](Self::truncate_from) is for `<= clock` and `> clock`.
    ///
    /// ```
    /// # use schottky::types::Timestamp;
    /// let moment = std::time::UNIX_EPOCH + std::time::Duration::from_nanos(1_100);
    /// assert_eq!(Timestamp::round_up_from(moment)?.to_string(), "1970-01-01 00:00:00.000002");
    /// # Ok::<(), schottky::types::ValueError>(())
    /// ```
    ///
    /// # Errors
    /// If that is outside the range of timestamps.
    pub fn round_up_from(clock: impl Clock) -> Result<Self, ValueError> {
        Self::rounded_from(clock.to_instant(), 999)
    }

    fn rounded_from(instant: Instant, added_nanos: i128) -> Result<Self, ValueError> {
        Self::finite((instant.to_nanos() + added_nanos - NANOS_TO_2000).div_euclid(1000))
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
            <$type as $crate::types::stored_as::StoredAs>::to_stored,
            <$type as $crate::types::stored_as::StoredAs>::from_stored
        );
    };
    ($type:ty as $fine:ty, $coarse:ty, $to:expr, $from:expr) => {
        const _: () = {
            use $crate::types::{ValueError, clock::Fine, stored_as::NO_SUCH_VALUE, text::Text};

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
        impl $crate::types::Clock for $type {}

        impl $crate::types::clock::sealed::ToInstant for $type {
            fn to_instant(self) -> Instant {
                $crate::types::stored_as::StoredAs::to_stored(self)$(.$field)?
            }
        }

        $crate::types::clock::exact_conversions!($type as $stored, $crate::types::Timestamp);
    };
}
#[cfg(any(feature = "std", feature = "jiff", feature = "time"))]
pub(super) use clock;
