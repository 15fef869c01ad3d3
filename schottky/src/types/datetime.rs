//! PostgreSQL's dates and times.

use super::{
    by_key::ordered_by,
    error::{Flaw, ValueError},
};
use crate::{
    ErrorKind,
    field::fixed::{Fixed, fixed_field},
    layout::Scalar,
};

pub(super) const MICROS_PER_SECOND: i64 = 1_000_000;
pub(super) const SECONDS_PER_DAY: i64 = 86_400;
pub(super) const MICROS_PER_DAY: i64 = SECONDS_PER_DAY * MICROS_PER_SECOND;

/// Joins the payloads of a value's two parts.
#[inline(always)]
pub(super) fn join(first: [u8; 8], second: [u8; 4]) -> [u8; 12] {
    let mut payload = [0; 12];
    payload[..8].copy_from_slice(&first);
    payload[8..].copy_from_slice(&second);
    payload
}

/// The reverse of [`join`].
#[inline(always)]
pub(super) fn split([first @ .., a, b, c, d]: [u8; 12]) -> ([u8; 8], [u8; 4]) {
    (first, [a, b, c, d])
}

/// Makes a field of a type that wraps a number, and whose `checked` refuses the numbers outside its domain.
macro_rules! counted {
    ($name:ident($number:ty)) => {
        impl Fixed<{ Scalar::$name.width().unwrap() }> for $name {
            #[inline(always)]
            fn to_payload(self) -> [u8; Scalar::$name.width().unwrap()] {
                self.0.to_payload()
            }

            #[inline(always)]
            fn from_payload(payload: [u8; Scalar::$name.width().unwrap()]) -> Result<Self, ErrorKind> {
                Self::checked(<$number>::from_payload(payload)?).ok_or(ErrorKind::OutOfDomain)
            }
        }
        fixed_field!($name, Layout::Scalar(Scalar::$name));
        $crate::field::sorted::ord_field!($name);
    };
}
pub(super) use counted;

/// The items of a count whose type's two extremes stand for the infinities.
macro_rules! with_infinities {
    ($number:ty, $finite:pat) => {
        /// Later than every other value.
        pub const INFINITY: Self = Self(<$number>::MAX);
        /// Earlier than every other value.
        pub const NEG_INFINITY: Self = Self(<$number>::MIN);

        /// Whether this is neither of the infinities.
        #[must_use]
        pub const fn is_finite(self) -> bool {
            matches!(self.0, $finite)
        }

        #[inline(always)]
        fn checked(count: $number) -> Option<Self> {
            matches!(count, $finite | <$number>::MIN | <$number>::MAX).then_some(Self(count))
        }

        /// Never an infinity, however far out `count` is.
        pub(super) fn finite(count: i128) -> Result<Self, Flaw> {
            count.try_into().ok().map(Self).filter(|value| value.is_finite()).ok_or(Self::OUT_OF_RANGE)
        }
    };
}

/// PostgreSQL's `date`: a day of the proleptic Gregorian calendar from 4714-11-24 BC to 5874897-12-31, or an infinity.
///
/// ```
/// # use schottky::types::Date;
/// assert_eq!(Date::from_days(-1)?.to_string(), "1999-12-31");
/// assert!("0044-03-15 BC".parse::<Date>()? < "10000-01-01".parse()?);
/// # Ok::<(), schottky::types::ValueError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Date(i32);

impl Date {
    const OUT_OF_RANGE: Flaw =
        Flaw::domain("dates run from 4714-11-24 BC to 5874897-12-31, or -2451545 to 2145031948 days from 2000-01-01");

    with_infinities!(i32, -2_451_545..=2_145_031_948);

    /// The date that is `days` after 2000-01-01. `i32::MIN` and `i32::MAX` are the infinities.
    ///
    /// ```
    /// assert_eq!(schottky::types::Date::from_days(31)?.to_string(), "2000-02-01");
    /// # Ok::<(), schottky::types::ValueError>(())
    /// ```
    ///
    /// # Errors
    /// For any other count outside -2,451,545 to 2,145,031,948.
    #[inline]
    pub fn from_days(days: i32) -> Result<Self, ValueError> {
        Self::checked(days).ok_or_else(|| Self::OUT_OF_RANGE.of("date", days))
    }

    /// The reverse of [`from_days`](Self::from_days).
    #[must_use]
    pub const fn days(self) -> i32 {
        self.0
    }
}
counted!(Date(i32));

/// PostgreSQL's `time`: microseconds from 00:00:00 to 24:00:00, both included.
///
/// ```
/// # use schottky::types::Time;
/// assert_eq!(Time::from_micros(1_500_000)?.to_string(), "00:00:01.5");
/// # Ok::<(), schottky::types::ValueError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Time(i64);

impl Time {
    pub(super) const OUT_OF_RANGE: Flaw =
        Flaw::domain("times run from 00:00:00 to 24:00:00, or 0 to 86400000000 microseconds");

    #[inline(always)]
    pub(super) fn checked(micros: i64) -> Option<Self> {
        (0..=MICROS_PER_DAY).contains(&micros).then_some(Self(micros))
    }

    /// The time that is `micros` after midnight.
    ///
    /// ```
    /// assert_eq!(schottky::types::Time::from_micros(90_000_000)?.to_string(), "00:01:30");
    /// # Ok::<(), schottky::types::ValueError>(())
    /// ```
    ///
    /// # Errors
    /// Outside 0 to 86,400,000,000.
    #[inline]
    pub fn from_micros(micros: i64) -> Result<Self, ValueError> {
        Self::checked(micros).ok_or_else(|| Self::OUT_OF_RANGE.of("time", micros))
    }

    /// The microseconds since midnight.
    #[must_use]
    pub const fn micros(self) -> i64 {
        self.0
    }
}
counted!(Time(i64));

/// PostgreSQL's `timestamp` and `timestamptz`: a microsecond from 4714-11-24 BC to 294276-12-31, or an infinity.
///
/// Text with an offset is converted to UTC, and no offset is printed. A [`Clock`](super::Clock) that counts nanoseconds
/// converts with `TryFrom`, which refuses to lose them, or with [`truncate_from`](Self::truncate_from).
///
/// ```
/// # use schottky::types::Timestamp;
/// let moment: Timestamp = "2026-03-01T09:30:00.25+01:00".parse()?;
/// assert_eq!(moment.to_string(), "2026-03-01 08:30:00.25");
/// # Ok::<(), schottky::types::ValueError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Timestamp(i64);

impl Timestamp {
    const OUT_OF_RANGE: Flaw = Flaw::domain(
        "timestamps run from 4714-11-24 BC to 294276-12-31, \
         or -211813488000000000 to 9223371331199999999 microseconds from 2000-01-01",
    );

    with_infinities!(i64, -211_813_488_000_000_000..=9_223_371_331_199_999_999);

    /// The moment that is `micros` after 2000-01-01 00:00:00 UTC. `i64::MIN` and `i64::MAX` are the infinities.
    ///
    /// ```
    /// use schottky::types::Timestamp;
    ///
    /// assert_eq!(Timestamp::from_micros(1_000_000)?, "2000-01-01 00:00:01".parse()?);
    /// # Ok::<(), schottky::types::ValueError>(())
    /// ```
    ///
    /// # Errors
    /// For any other count outside -211,813,488,000,000,000 to 9,223,371,331,199,999,999.
    #[inline]
    pub fn from_micros(micros: i64) -> Result<Self, ValueError> {
        Self::checked(micros).ok_or_else(|| Self::OUT_OF_RANGE.of("timestamp", micros))
    }

    /// The reverse of [`from_micros`](Self::from_micros).
    #[must_use]
    pub const fn micros(self) -> i64 {
        self.0
    }
}
counted!(Timestamp(i64));

/// PostgreSQL's `timetz`: a local time and its offset. Values sort by their time in UTC, and then from east to west.
///
/// ```
/// # use schottky::types::ZonedTime;
/// let paris = ZonedTime::new(13 * 3_600_000_000, 3600)?;
/// assert_eq!(paris.to_string(), "13:00:00+01");
/// assert!(paris < "12:00:00+00".parse()?);
/// # Ok::<(), schottky::types::ValueError>(())
/// ```
#[derive(Clone, Copy)]
pub struct ZonedTime {
    local: Time,
    offset: i32,
}

impl ZonedTime {
    #[inline(always)]
    pub(super) fn checked(micros: i64, offset: i32) -> Result<Self, Flaw> {
        let local = Time::checked(micros).ok_or(Time::OUT_OF_RANGE)?;
        match offset {
            -57_599..=57_599 => Ok(Self { local, offset }),
            _ => Err(Flaw::domain("an offset is at most 15:59:59, or 57599 seconds, either way")),
        }
    }

    /// The local time that is `micros` after midnight, in a zone `offset_seconds` east of UTC.
    ///
    /// ```
    /// assert_eq!(schottky::types::ZonedTime::new(0, 3600)?.to_string(), "00:00:00+01");
    /// # Ok::<(), schottky::types::ValueError>(())
    /// ```
    ///
    /// # Errors
    /// If `micros` is outside 0 to 86,400,000,000, or the offset is past 57,599 seconds either way.
    pub fn new(micros: i64, offset_seconds: i32) -> Result<Self, ValueError> {
        Self::checked(micros, offset_seconds)
            .map_err(|flaw| flaw.of("zoned time", format_args!("{micros} microseconds at offset {offset_seconds}")))
    }

    /// The microseconds since local midnight.
    #[must_use]
    pub const fn micros(self) -> i64 {
        self.local.0
    }

    /// The seconds east of UTC.
    #[must_use]
    pub const fn offset_seconds(self) -> i32 {
        self.offset
    }
}

impl Fixed<12> for ZonedTime {
    #[inline(always)]
    fn to_payload(self) -> [u8; 12] {
        let utc = self.micros() - i64::from(self.offset) * MICROS_PER_SECOND;
        join(utc.to_payload(), (-self.offset).to_payload())
    }

    #[inline(always)]
    fn from_payload(payload: [u8; 12]) -> Result<Self, ErrorKind> {
        let (utc, west) = split(payload);
        let offset = i32::from_payload(west)?.saturating_neg();
        let local = i64::from_payload(utc)?.saturating_add(i64::from(offset) * MICROS_PER_SECOND);
        Self::checked(local, offset).map_err(|_| ErrorKind::OutOfDomain)
    }
}
fixed_field!(ZonedTime, Layout::Scalar(Scalar::ZonedTime));
ordered_by!([] ZonedTime, |a, b| a.to_payload().cmp(&b.to_payload()));
