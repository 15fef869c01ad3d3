//! The proleptic Gregorian calendar, in which year 0 is 1 BC.
//!
//! Years are counted from March, so that a leap day is the last of its year, and in eras of 400, which repeat.

const DAYS_PER_ERA: i64 = 146_097;
/// From 0000-03-01 to 2000-01-01.
const DAYS_TO_2000: i64 = 730_425;

/// The days of an era before its year `year`.
#[inline]
const fn days_before(year: i64) -> i64 {
    year * 365 + year / 4 - year / 100
}

/// The days from 2000-01-01. A day past its month's end runs on into the next.
#[inline]
pub(in crate::types) const fn to_days(year: i64, month: i64, day: i64) -> i64 {
    let (year, month) = if month > 2 { (year, month - 3) } else { (year - 1, month + 9) };
    let in_era = days_before(year.rem_euclid(400)) + (153 * month + 2) / 5 + day - 1;
    year.div_euclid(400) * DAYS_PER_ERA + in_era - DAYS_TO_2000
}

/// The reverse of [`to_days`].
#[inline]
pub(in crate::types) fn from_days(days: i64) -> (i64, i64, i64) {
    let days = days + DAYS_TO_2000;
    let in_era = days.rem_euclid(DAYS_PER_ERA);
    let year = (in_era - in_era / 1460 + in_era / 36_524 - in_era / (DAYS_PER_ERA - 1)) / 365;
    let in_year = in_era - days_before(year);
    let month = (5 * in_year + 2) / 153;
    let day = in_year - (153 * month + 2) / 5 + 1;
    let year = year + days.div_euclid(DAYS_PER_ERA) * 400;
    if month < 10 { (year, month + 3, day) } else { (year + 1, month - 9, day) }
}
