//! Lengths of time, in PostgreSQL's default `IntervalStyle`.

use super::{
    datetime::{parse_infinity, print_clock, print_infinity, read_clock, read_fraction},
    scanner::Scanner,
    text, text_form,
};
use crate::types::{
    Duration, Interval,
    clock::{NANOS_PER_DAY, NANOS_PER_SECOND, SignedElapsed, whole_micros},
    error::Flaw,
};
use core::{
    fmt::{self, Write},
    time::Duration as Elapsed,
};

const FORM: Flaw = Flaw::syntax(
    "expected whole years, mons, weeks, days, hours and minutes, then seconds or HH:MM:SS, in that order, \
     such as `1 year 2 mons -3 days +04:05:06.7`",
);
const OUT_OF_RANGE: Flaw =
    Flaw::domain("an interval's months and days each fit 32 bits, and its microseconds 64, short of the infinities");

/// Months, days and nanoseconds.
type Parts = [i128; 3];

/// Each unit's names in the singular, the part that it counts in, and how much of that it is.
const UNITS: [(&[&str], usize, i128); 7] = [
    (&["year"], 0, 12),
    (&["mon", "month"], 0, 1),
    (&["week"], 1, 7),
    (&["day"], 1, 1),
    (&["hour"], 2, 3600 * NANOS_PER_SECOND),
    (&["min", "minute"], 2, 60 * NANOS_PER_SECOND),
    (&["sec", "second"], 2, NANOS_PER_SECOND),
];

fn parse_parts(text: &str) -> Result<Parts, Flaw> {
    let (mut scanner, mut parts, mut units) = (Scanner::new(text), [0; 3], UNITS.iter());
    loop {
        let (sign, count) = (i128::from(scanner.sign()), scanner.number(1).ok_or(FORM)?);
        if count == i64::MAX {
            return Err(OUT_OF_RANGE);
        }
        if scanner.rest.starts_with(':') {
            units.find(|(names, ..)| names[0] == "hour").ok_or(FORM)?;
            parts[2] = sign * read_clock(count, &mut scanner, FORM)?;
            return if scanner.is_done() { Ok(parts) } else { Err(FORM) };
        }
        let fraction = read_fraction(&mut scanner, FORM)?;
        let word = scanner.skip_spaces().take_while(|next| next.is_ascii_alphabetic());
        let word = word.strip_suffix(['s', 'S']).unwrap_or(word);
        let unit = units.find(|(names, ..)| names.iter().any(|name| name.eq_ignore_ascii_case(word)));
        let &(_, part, size) = unit.filter(|&&(.., size)| fraction == 0 || size == NANOS_PER_SECOND).ok_or(FORM)?;
        parts[part] += sign * (i128::from(count) * size + fraction);
        if scanner.is_done() {
            return Ok(parts);
        }
        scanner.need(" ").ok_or(FORM)?;
    }
}

/// The nanoseconds in all, counted as intervals are compared.
fn parse_span(text: &str) -> Result<i128, Flaw> {
    let [months, days, nanos] = parse_parts(text)?;
    Ok(((months * 30 + days).saturating_mul(NANOS_PER_DAY)).saturating_add(nanos))
}

fn parse_interval(text: &str) -> Result<Interval, Flaw> {
    if let Some(infinity) = parse_infinity(text, [Interval::NEG_INFINITY, Interval::INFINITY]) {
        return Ok(infinity);
    }
    let [months, days, nanos] = parse_parts(text)?;
    let (Ok(months), Ok(days), Ok(micros)) = (months.try_into(), days.try_into(), whole_micros(nanos)?.try_into())
    else {
        return Err(OUT_OF_RANGE);
    };
    Some(Interval::new(months, days, micros)).filter(|interval| interval.is_finite()).ok_or(OUT_OF_RANGE)
}

fn print_interval(interval: Interval, out: &mut dyn Write) -> fmt::Result {
    if !interval.is_finite() {
        return print_infinity(interval.months() < 0, out);
    }
    // A part that follows a negative one states its sign.
    let (mut gap, mut plus) = ("", "");
    for (count, unit) in [(interval.months() / 12, "year"), (interval.months() % 12, "mon"), (interval.days(), "day")] {
        if count != 0 {
            let (sign, plural) = (if count > 0 { plus } else { "" }, if count == 1 { "" } else { "s" });
            write!(out, "{gap}{sign}{count} {unit}{plural}")?;
            (gap, plus) = (" ", if count < 0 { "+" } else { "" });
        }
    }
    let nanos = i128::from(interval.micros()) * 1000;
    if nanos == 0 && !gap.is_empty() {
        return Ok(());
    }
    write!(out, "{gap}{}", if nanos < 0 { "-" } else { plus })?;
    print_clock(nanos.abs(), out)
}

text!(Interval, "interval", |text| parse_interval(text), |interval, out| print_interval(*interval, out));
text!(Duration, "duration", |text| Self::from_span(whole_micros(parse_span(text)?)?), |duration, out| {
    print_interval((*duration).into(), out)
});
text_form!(Interval, Duration);

text!(
    Elapsed,
    "elapsed time",
    |text| {
        let nanos = parse_span(text)?;
        let seconds = nanos.div_euclid(NANOS_PER_SECOND).try_into();
        let seconds = seconds.map_err(|_| Flaw::domain("elapsed time is an unsigned 64-bit count of seconds"))?;
        Ok(Self::new(seconds, (nanos % NANOS_PER_SECOND) as u32))
    },
    |elapsed, out| print_clock(elapsed.as_nanos().cast_signed(), out)
);

text!(
    SignedElapsed,
    "signed elapsed time",
    |text| Self::from_nanos(parse_span(text)?).ok_or(Flaw::domain("signed elapsed time is a 64-bit count of seconds")),
    |elapsed, out| {
        out.write_str(if elapsed.to_nanos() < 0 { "-" } else { "" })?;
        print_clock(elapsed.to_nanos().abs(), out)
    }
);
