//! `time`: instants, and civil dates and times.

use crate::{
    layout::{Domain, Scalar},
    types::{
        self,
        clock::{CivilDate, CivilDateTime, CivilTime, Instant, SignedElapsed, clock, exact_conversions},
        stored_as::stored_as,
    },
};
use time::{Date, Duration, OffsetDateTime, PrimitiveDateTime, Time, UtcDateTime, UtcOffset};

/// The Julian day of 2000-01-01.
const DAY_ZERO: i32 = 2_451_545;

#[inline]
fn to_instant(moment: OffsetDateTime) -> Instant {
    Instant { seconds: moment.unix_timestamp(), nanos: moment.nanosecond() }
}

/// In UTC, except within a day of the calendar's two ends, where only another offset gives the instant a date.
#[inline]
fn from_instant(instant: Instant) -> Option<OffsetDateTime> {
    const FIRST: i64 = PrimitiveDateTime::MIN.assume_utc().unix_timestamp();
    const LAST: i64 = PrimitiveDateTime::MAX.assume_utc().unix_timestamp();
    let local = instant.seconds.clamp(FIRST, LAST);
    let offset = UtcOffset::from_whole_seconds((local - instant.seconds).try_into().ok()?).ok()?;
    Some(
        OffsetDateTime::from_unix_timestamp(local).ok()?.replace_nanosecond(instant.nanos).ok()?.replace_offset(offset),
    )
}

stored_as!(fixed OffsetDateTime as Instant, Layout::Narrowed(Scalar::Instant, Domain::Time), to_instant, from_instant);
stored_as!(
    fixed PrimitiveDateTime as CivilDateTime,
    Layout::Scalar(Scalar::CivilDateTime),
    |moment| CivilDateTime(to_instant(moment.assume_utc())),
    |moment| {
        let moment = from_instant(moment.0).filter(|moment| moment.offset().is_utc())?;
        Some(Self::new(moment.date(), moment.time()))
    }
);
stored_as!(
    fixed Date as CivilDate,
    Layout::Scalar(Scalar::CivilDate),
    |date| CivilDate(date.to_julian_day() - DAY_ZERO),
    |date| Self::from_julian_day(date.0.checked_add(DAY_ZERO)?).ok()
);
stored_as!(
    fixed Time as CivilTime,
    Layout::Scalar(Scalar::CivilTime),
    |time| CivilTime((time - Self::MIDNIGHT).whole_nanoseconds() as u64),
    |time| Some(Self::MIDNIGHT + core::time::Duration::from_nanos(time.0))
);

stored_as!(
    fixed UtcDateTime as Instant,
    Layout::Narrowed(Scalar::Instant, Domain::Time),
    |moment| to_instant(moment.into()),
    |instant| Self::from_unix_timestamp(instant.seconds).ok()?.replace_nanosecond(instant.nanos).ok()
);

stored_as!(
    fixed Duration as SignedElapsed,
    Layout::Scalar(Scalar::SignedElapsed),
    |span| SignedElapsed { seconds: span.whole_seconds(), nanos: span.subsec_nanoseconds() },
    |span| Some(Self::new(span.seconds, span.nanos))
);

crate::field::sorted::ord_field!(OffsetDateTime, UtcDateTime, PrimitiveDateTime, Date, Time, Duration);
clock!(OffsetDateTime as Instant);
clock!(UtcDateTime as Instant);
clock!(PrimitiveDateTime as CivilDateTime, .0);
exact_conversions!(Date as CivilDate, types::Date);
exact_conversions!(Time as CivilTime, types::Time);
