//! Dates and times, in PostgreSQL's ISO style and in RFC 3339.

use super::{
    calendar,
    scanner::{Scanner, saturating_value},
    text, text_form,
};
use crate::types::{
    Date, Time, Timestamp, ZonedTime,
    clock::{
        CIVIL_YEARS, CivilDate, CivilDateTime, CivilTime, Instant, NANOS_PER_DAY, NANOS_PER_SECOND, NANOS_TO_2000,
        whole_micros,
    },
    error::Flaw,
};
use core::fmt::{self, Write};

const DATE: Flaw = Flaw::syntax("expected YYYY-MM-DD, with ` BC` after it for a year before 1");
const TIME: Flaw = Flaw::syntax("expected HH:MM:SS, with or without a fraction, and no offset");
const ZONED_TIME: Flaw = Flaw::syntax("expected HH:MM:SS and an offset, such as Z, +01 or -03:30");
const MOMENT: Flaw =
    Flaw::syntax("expected YYYY-MM-DD HH:MM:SS, then optionally a fraction, an offset such as Z or +01:00, and ` BC`");

/// Past the range of every type, and small enough for the calendar's arithmetic.
const FARTHEST_YEAR: i64 = 1 << 40;

/// The fraction of a second, if one is next, in nanoseconds.
pub(super) fn read_fraction(scanner: &mut Scanner<'_>, form: Flaw) -> Result<i128, Flaw> {
    if !scanner.eat(".") {
        return Ok(0);
    }
    let digits = Some(scanner.digits()).filter(|digits| !digits.is_empty()).ok_or(form)?.trim_end_matches('0');
    let missing = 9_usize.checked_sub(digits.len());
    let missing = missing.ok_or(Flaw::domain("the fraction is finer than a nanosecond, and nothing is rounded"))?;
    Ok(i128::from(saturating_value(digits)) * 10_i128.pow(missing as u32))
}

/// What follows the hours of `H:MM[:SS[.fraction]]`, and gives all of it in nanoseconds.
pub(super) fn read_clock(hours: i64, scanner: &mut Scanner<'_>, form: Flaw) -> Result<i128, Flaw> {
    let minutes = scanner.need(":").and_then(|()| scanner.two_digits()).ok_or(form)?;
    let (seconds, nanos) =
        if scanner.eat(":") { (scanner.two_digits().ok_or(form)?, read_fraction(scanner, form)?) } else { (0, 0) };
    if minutes > 59 || seconds > 59 {
        return Err(Flaw::domain("minutes and seconds run from 00 to 59"));
    }
    Ok((i128::from(hours) * 3600 + i128::from(minutes * 60 + seconds)) * NANOS_PER_SECOND + nanos)
}

/// A time up to 24:00:00, in nanoseconds.
fn read_time(scanner: &mut Scanner<'_>, form: Flaw) -> Result<i128, Flaw> {
    let nanos = read_clock(scanner.two_digits().ok_or(form)?, scanner, form)?;
    if nanos <= NANOS_PER_DAY { Ok(nanos) } else { Err(Time::OUT_OF_RANGE) }
}

/// An offset, if one is next, in seconds east.
fn read_offset(scanner: &mut Scanner<'_>, form: Flaw) -> Result<Option<i32>, Flaw> {
    if !scanner.rest.starts_with(['+', '-']) {
        return Ok(scanner.eat("Z").then_some(0));
    }
    let (sign, hours) = (scanner.sign(), scanner.two_digits().ok_or(form)?);
    let minutes = if scanner.eat(":") { scanner.two_digits().ok_or(form)? } else { scanner.two_digits().unwrap_or(0) };
    let seconds = if scanner.eat(":") { scanner.two_digits().ok_or(form)? } else { 0 };
    if hours > 23 || minutes > 59 || seconds > 59 {
        return Err(Flaw::domain("an offset's hours run to 23, and its minutes and seconds to 59"));
    }
    Ok(Some((sign * (hours * 3600 + minutes * 60 + seconds)) as i32))
}

/// A date as it is written, before its era is known.
struct Written {
    year: i64,
    month: i64,
    day: i64,
}

impl Written {
    fn read(scanner: &mut Scanner<'_>) -> Option<Self> {
        let year = scanner.number(4)?.min(FARTHEST_YEAR);
        let mut part = || scanner.need("-").and_then(|()| scanner.two_digits());
        Some(Self { year, month: part()?, day: part()? })
    }

    /// Reads the era, which ends the text, and gives the days from 2000-01-01. Only RFC 3339 has a year 0.
    fn finish(self, mut scanner: Scanner<'_>, is_rfc_3339: bool, form: Flaw) -> Result<i64, Flaw> {
        let before_christ = scanner.eat(" BC");
        if !scanner.is_done() {
            return Err(form);
        }
        if self.year == 0 && (before_christ || !is_rfc_3339) {
            return Err(Flaw::domain("there is no year 0: the year before 0001 is 0001 BC"));
        }
        let year = if before_christ { 1 - self.year } else { self.year };
        let days = calendar::to_days(year, self.month, self.day);
        let exists = calendar::from_days(days) == (year, self.month, self.day);
        if exists { Ok(days) } else { Err(Flaw::domain("the calendar has no such day")) }
    }
}

fn parse_days(text: &str) -> Result<i64, Flaw> {
    let mut scanner = Scanner::new(text);
    Written::read(&mut scanner).ok_or(DATE)?.finish(scanner, false, DATE)
}

/// The nanoseconds from 2000-01-01 in UTC, and whether an offset was given.
fn parse_moment(text: &str) -> Result<(i128, bool), Flaw> {
    let mut scanner = Scanner::new(text);
    let date = Written::read(&mut scanner).ok_or(MOMENT)?;
    let is_rfc_3339 = scanner.eat("T");
    let has_time = is_rfc_3339 || (!scanner.rest.eq_ignore_ascii_case(" BC") && scanner.eat(" "));
    let (time, offset) =
        if has_time { (read_time(&mut scanner, MOMENT)?, read_offset(&mut scanner, MOMENT)?) } else { (0, None) };
    let local = i128::from(date.finish(scanner, is_rfc_3339, MOMENT)?) * NANOS_PER_DAY + time;
    Ok((local - i128::from(offset.unwrap_or(0)) * NANOS_PER_SECOND, offset.is_some()))
}

fn parse_time(text: &str) -> Result<i128, Flaw> {
    let mut scanner = Scanner::new(text);
    Some(read_time(&mut scanner, TIME)?).filter(|_| scanner.is_done()).ok_or(TIME)
}

/// One of the two `infinities`, negative first, if `text` names it.
pub(super) fn parse_infinity<T: Copy>(text: &str, infinities: [T; 2]) -> Option<T> {
    let mut scanner = Scanner::new(text);
    let infinity = infinities[usize::from(scanner.sign() > 0)];
    scanner.rest.eq_ignore_ascii_case("infinity").then_some(infinity)
}

pub(super) fn print_infinity(negative: bool, out: &mut dyn Write) -> fmt::Result {
    out.write_str(if negative { "-infinity" } else { "infinity" })
}

/// Prints a length of time, which is not negative, with as many hours as it takes.
pub(super) fn print_clock(nanos: i128, out: &mut dyn Write) -> fmt::Result {
    let (seconds, mut fraction, mut places) = (nanos / NANOS_PER_SECOND, nanos % NANOS_PER_SECOND, 9);
    write!(out, "{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)?;
    if fraction == 0 {
        return Ok(());
    }
    while fraction % 10 == 0 {
        (fraction, places) = (fraction / 10, places - 1);
    }
    write!(out, ".{fraction:0places$}")
}

/// Prints a date, with `between` before its era.
fn print_date(days: i64, out: &mut dyn Write, between: impl FnOnce(&mut dyn Write) -> fmt::Result) -> fmt::Result {
    let (year, month, day) = calendar::from_days(days);
    let (year, era) = if year > 0 { (year, "") } else { (1 - year, " BC") };
    write!(out, "{year:04}-{month:02}-{day:02}")?;
    between(out)?;
    out.write_str(era)
}

/// Prints the moment that is `nanos` from 2000-01-01.
fn print_moment(nanos: i128, offset: &str, out: &mut dyn Write) -> fmt::Result {
    print_date(nanos.div_euclid(NANOS_PER_DAY) as i64, out, |out| {
        out.write_char(' ')?;
        print_clock(nanos.rem_euclid(NANOS_PER_DAY), out)?;
        out.write_str(offset)
    })
}

fn print_offset(offset: i32, out: &mut dyn Write) -> fmt::Result {
    let (sign, seconds) = (if offset < 0 { '-' } else { '+' }, offset.abs());
    write!(out, "{sign}{:02}", seconds / 3600)?;
    match (seconds / 60 % 60, seconds % 60) {
        (0, 0) => Ok(()),
        (minutes, 0) => write!(out, ":{minutes:02}"),
        (minutes, seconds) => write!(out, ":{minutes:02}:{seconds:02}"),
    }
}

text!(
    Date,
    "date",
    |text| match parse_infinity(text, [Self::NEG_INFINITY, Self::INFINITY]) {
        Some(infinity) => Ok(infinity),
        None => Self::finite(parse_days(text)?.into()),
    },
    |date, out| match date.is_finite() {
        true => print_date(date.days().into(), out, |_| Ok(())),
        false => print_infinity(date.days() < 0, out),
    }
);
text!(
    Time,
    "time",
    |text| Self::checked(whole_micros(parse_time(text)?)? as i64).ok_or(Self::OUT_OF_RANGE),
    |time, out| print_clock(i128::from(time.micros()) * 1000, out)
);
text!(
    ZonedTime,
    "zoned time",
    |text| {
        let mut scanner = Scanner::new(text);
        let nanos = read_time(&mut scanner, ZONED_TIME)?;
        let offset = read_offset(&mut scanner, ZONED_TIME)?.filter(|_| scanner.is_done()).ok_or(ZONED_TIME)?;
        Self::checked(whole_micros(nanos)? as i64, offset)
    },
    |time, out| {
        print_clock(i128::from(time.micros()) * 1000, out)?;
        print_offset(time.offset_seconds(), out)
    }
);
text!(
    Timestamp,
    "timestamp",
    |text| match parse_infinity(text, [Self::NEG_INFINITY, Self::INFINITY]) {
        Some(infinity) => Ok(infinity),
        None => Self::finite(whole_micros(parse_moment(text)?.0)?),
    },
    |timestamp, out| match timestamp.is_finite() {
        true => print_moment(i128::from(timestamp.micros()) * 1000, "", out),
        false => print_infinity(timestamp.micros() < 0, out),
    }
);
text_form!(Date, Time, ZonedTime, Timestamp);

text!(
    Instant,
    "instant",
    |text| Self::from_nanos(parse_moment(text)?.0 + NANOS_TO_2000)
        .ok_or(Flaw::domain("an instant is a 64-bit count of seconds from 1970")),
    |instant, out| print_moment(instant.to_nanos() - NANOS_TO_2000, "+00", out)
);
text!(
    CivilDate,
    "civil date",
    |text| parse_days(text)?.try_into().ok().and_then(Self::checked).ok_or(CIVIL_YEARS),
    |date, out| print_date(date.0.into(), out, |_| Ok(()))
);
text!(
    CivilTime,
    "civil time",
    |text| Self::checked(parse_time(text)? as u64).ok_or(Flaw::domain("civil times end before 24:00:00")),
    |time, out| print_clock(time.0.into(), out)
);
text!(
    CivilDateTime,
    "civil date-time",
    |text| match parse_moment(text)? {
        (nanos, false) => Instant::from_nanos(nanos + NANOS_TO_2000).and_then(Self::checked).ok_or(CIVIL_YEARS),
        (_, true) => Err(Flaw::syntax("a civil date-time has no offset")),
    },
    |moment, out| print_moment(moment.0.to_nanos() - NANOS_TO_2000, "", out)
);
