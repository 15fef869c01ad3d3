//! `jiff`: instants, and civil dates and times.

use crate::{
    layout::{Domain, Scalar},
    types::{
        self,
        clock::{CivilDate, CivilDateTime, CivilTime, Instant, SignedElapsed, clock, exact_conversions},
        stored_as::stored_as,
        text::calendar,
    },
};
use jiff::{
    SignedDuration,
    civil::{Date, DateTime, Time},
};

const UNIX_EPOCH: DateTime = DateTime::constant(1970, 1, 1, 0, 0, 0, 0);

/// `jiff` rounds its seconds toward zero, and a key rounds them down.
#[inline]
fn to_instant(since_1970: SignedDuration) -> Instant {
    let (seconds, nanos) = (since_1970.as_secs(), since_1970.subsec_nanos());
    Instant { seconds: seconds - i64::from(nanos < 0), nanos: nanos.rem_euclid(1_000_000_000).unsigned_abs() }
}

#[inline]
fn since_1970(instant: Instant) -> SignedDuration {
    SignedDuration::new(instant.seconds, instant.nanos.cast_signed())
}

stored_as!(
    fixed jiff::Timestamp as Instant,
    Layout::Narrowed(Scalar::Instant, Domain::Jiff),
    |timestamp| to_instant(timestamp.as_duration()),
    |instant| Self::new(instant.seconds, instant.nanos.cast_signed()).ok()
);
stored_as!(
    fixed DateTime as CivilDateTime,
    Layout::Scalar(Scalar::CivilDateTime),
    |moment| CivilDateTime(to_instant(moment.duration_since(UNIX_EPOCH))),
    |moment| UNIX_EPOCH.checked_add(since_1970(moment.0)).ok()
);
stored_as!(
    fixed Date as CivilDate,
    Layout::Scalar(Scalar::CivilDate),
    |date| CivilDate(calendar::to_days(date.year().into(), date.month().into(), date.day().into()) as i32),
    |date| {
        let (year, month, day) = calendar::from_days(date.0.into());
        Self::new(year.try_into().ok()?, month as i8, day as i8).ok()
    }
);
stored_as!(
    fixed Time as CivilTime,
    Layout::Scalar(Scalar::CivilTime),
    |time| CivilTime(time.duration_since(Self::midnight()).as_nanos() as u64),
    |time| Self::midnight().checked_add(SignedDuration::from_nanos(time.0.cast_signed())).ok()
);

stored_as!(
    fixed SignedDuration as SignedElapsed,
    Layout::Scalar(Scalar::SignedElapsed),
    |span| SignedElapsed { seconds: span.as_secs(), nanos: span.subsec_nanos() },
    |span| Some(Self::new(span.seconds, span.nanos))
);

crate::field::sorted::ord_field!(jiff::Timestamp, DateTime, Date, Time, SignedDuration);
clock!(jiff::Timestamp as Instant);
clock!(DateTime as CivilDateTime, .0);
exact_conversions!(Date as CivilDate, types::Date);
exact_conversions!(Time as CivilTime, types::Time);
