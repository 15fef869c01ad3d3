//! Lengths of time.

use super::{
    by_key::ordered_by,
    datetime::{MICROS_PER_DAY, counted},
    error::{Flaw, ValueError},
};
use crate::{
    ErrorKind,
    field::fixed::{Fixed, fixed_field},
    layout::Scalar,
};

const DAY: i128 = MICROS_PER_DAY as i128;
const MONTH: i128 = 30 * DAY;

/// A signed count of microseconds: an `interval` in half the bytes, where there are no months and no infinities.
///
/// ```
/// # use schottky::types::Duration;
/// assert_eq!(Duration::from_micros(-90_000_000).to_string(), "-00:01:30");
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Duration(i64);

impl Duration {
    /// The duration of `micros` microseconds.
    #[must_use]
    pub const fn from_micros(micros: i64) -> Self {
        Self(micros)
    }

    /// The length in microseconds.
    #[must_use]
    pub const fn micros(self) -> i64 {
        self.0
    }

    #[inline(always)]
    fn checked(micros: i64) -> Option<Self> {
        Some(Self(micros))
    }

    pub(super) fn from_span(micros: i128) -> Result<Self, Flaw> {
        let limit = Flaw::domain("a duration is a 64-bit count of microseconds, at most 2562047788:00:54.775807");
        micros.try_into().map(Self).map_err(|_| limit)
    }
}
counted!(Duration(i64));

/// Takes a month for 30 days and a day for 24 hours, as comparing does, and refuses a span that is too long.
impl TryFrom<Interval> for Duration {
    type Error = ValueError;

    fn try_from(interval: Interval) -> Result<Self, ValueError> {
        Self::from_span(interval.span()).map_err(|flaw| flaw.of("duration", interval))
    }
}

/// PostgreSQL's `interval`: months, days and microseconds.
///
/// Intervals compare by their span, with 30 days to a month and 24 hours to a day. A key holds the span alone, so
/// decoding gives as many months as fit, then as many days.
///
/// ```
/// # use schottky::types::Interval;
/// assert_eq!(Interval::new(14, -3, 1).to_string(), "1 year 2 mons -3 days +00:00:00.000001");
/// assert_eq!("1 mon".parse::<Interval>()?, "30 days".parse()?);
/// # Ok::<(), schottky::types::ValueError>(())
/// ```
#[derive(Clone, Copy)]
pub struct Interval {
    months: i32,
    days: i32,
    micros: i64,
}

impl Interval {
    /// Longer than every other interval.
    pub const INFINITY: Self = Self::new(i32::MAX, i32::MAX, i64::MAX);
    /// Less than every other interval.
    pub const NEG_INFINITY: Self = Self::new(i32::MIN, i32::MIN, i64::MIN);

    /// The interval of these parts. All three at their least, or all at their greatest, are the infinities.
    ///
    /// ```
    /// assert_eq!(schottky::types::Interval::new(14, 3, 0).to_string(), "1 year 2 mons 3 days");
    /// ```
    #[must_use]
    pub const fn new(months: i32, days: i32, micros: i64) -> Self {
        Self { months, days, micros }
    }

    /// The months, years included.
    #[must_use]
    pub const fn months(self) -> i32 {
        self.months
    }

    /// The days.
    #[must_use]
    pub const fn days(self) -> i32 {
        self.days
    }

    /// The microseconds, hours included.
    #[must_use]
    pub const fn micros(self) -> i64 {
        self.micros
    }

    /// Whether this is neither of the infinities.
    #[must_use]
    pub const fn is_finite(self) -> bool {
        !matches!(self.span(), i128::MIN | i128::MAX)
    }

    #[inline(always)]
    pub(super) const fn span(self) -> i128 {
        match (self.months, self.days, self.micros) {
            (i32::MIN, i32::MIN, i64::MIN) => i128::MIN,
            (i32::MAX, i32::MAX, i64::MAX) => i128::MAX,
            (months, days, micros) => months as i128 * MONTH + days as i128 * DAY + micros as i128,
        }
    }

    #[inline]
    fn from_span(span: i128) -> Option<Self> {
        let whole = |span: i128, unit: i128| {
            let count = (span / unit).clamp(i32::MIN.into(), i32::MAX.into());
            (count as i32, span - count * unit)
        };
        match span {
            i128::MIN => Some(Self::NEG_INFINITY),
            i128::MAX => Some(Self::INFINITY),
            _ => {
                let (months, rest) = whole(span, MONTH);
                let (days, rest) = whole(rest, DAY);
                Some(Self::new(months, days, rest.try_into().ok()?)).filter(|interval| interval.is_finite())
            }
        }
    }
}

impl From<Duration> for Interval {
    fn from(duration: Duration) -> Self {
        Self::new(0, 0, duration.0)
    }
}

impl Fixed<16> for Interval {
    #[inline(always)]
    fn to_payload(self) -> [u8; 16] {
        self.span().to_payload()
    }

    #[inline(always)]
    fn from_payload(payload: [u8; 16]) -> Result<Self, ErrorKind> {
        Self::from_span(i128::from_payload(payload)?).ok_or(ErrorKind::OutOfDomain)
    }
}
fixed_field!(Interval, Layout::Scalar(Scalar::Interval));
ordered_by!([] Interval, |a, b| a.span().cmp(&b.span()));
