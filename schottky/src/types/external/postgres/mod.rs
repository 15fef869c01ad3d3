//! `postgres-types`: the scalar types in PostgreSQL's binary protocol.

mod containers;

use crate::format::decimal::Class;
use crate::types::{
    BitString, Date, Decimal, DecimalRef, Duration, Interval, IpPrefix, Lsn, Mac48, Mac64, Network, Time, Timestamp,
    Token, Uuid, ZonedTime, error::Flaw, text::decimal::MAX_PLACES,
};
use alloc::{boxed::Box, format, string::String, vec, vec::Vec};
use bytes::{BufMut, BytesMut};
use core::{error::Error, fmt::Write, net::IpAddr};
use postgres_types::{FromSql, IsNull, ToSql, Type, accepts, to_sql_checked};

type Result<T> = core::result::Result<T, Box<dyn Error + Sync + Send>>;

const MALFORMED: &str = "the bytes are not this type's binary form in PostgreSQL";

fn take<const N: usize>(raw: &mut &[u8]) -> Result<[u8; N]> {
    let (bytes, rest) = raw.split_first_chunk().ok_or(MALFORMED)?;
    *raw = rest;
    Ok(*bytes)
}

/// Reads all of `raw` with `read`.
fn whole<'a, T>(mut raw: &'a [u8], read: impl FnOnce(&mut &'a [u8]) -> Result<T>) -> Result<T> {
    let value = read(&mut raw)?;
    if raw.is_empty() { Ok(value) } else { Err(MALFORMED.into()) }
}

macro_rules! to_sql {
    ($type:ty, [$($sql:ident),*], |$value:ident, $out:ident| $write:expr) => {
        impl ToSql for $type {
            fn to_sql(&self, _: &Type, $out: &mut BytesMut) -> Result<IsNull> {
                let $value = self;
                $write;
                Ok(IsNull::No)
            }

            accepts!($($sql),*);
            to_sql_checked!();
        }
    };
}

/// `$read` must take all of the bytes.
macro_rules! wire {
    ($type:ty, [$($sql:ident),*], |$raw:ident| $read:expr, |$value:ident, $out:ident| $write:expr) => {
        to_sql!($type, [$($sql),*], |$value, $out| $write);

        impl FromSql<'_> for $type {
            fn from_sql(_: &Type, raw: &[u8]) -> Result<Self> {
                whole(raw, |$raw| Ok($read))
            }

            accepts!($($sql),*);
        }
    };
}

wire!(Date, [DATE], |raw| Self::from_days(i32::from_be_bytes(take(raw)?))?, |date, out| out.put_i32(date.days()));
wire!(Time, [TIME], |raw| Self::from_micros(i64::from_be_bytes(take(raw)?))?, |time, out| out.put_i64(time.micros()));
wire!(Timestamp, [TIMESTAMP, TIMESTAMPTZ], |raw| Self::from_micros(i64::from_be_bytes(take(raw)?))?, |moment, out| {
    out.put_i64(moment.micros())
});
// The protocol counts its offset westward.
wire!(
    ZonedTime,
    [TIMETZ],
    |raw| Self::new(i64::from_be_bytes(take(raw)?), i32::from_be_bytes(take(raw)?).saturating_neg())?,
    |time, out| {
        out.put_i64(time.micros());
        out.put_i32(-time.offset_seconds());
    }
);

fn read_interval(raw: &mut &[u8]) -> Result<Interval> {
    let (micros, days) = (i64::from_be_bytes(take(raw)?), i32::from_be_bytes(take(raw)?));
    Ok(Interval::new(i32::from_be_bytes(take(raw)?), days, micros))
}

fn write_interval(interval: Interval, out: &mut BytesMut) {
    out.put_i64(interval.micros());
    out.put_i32(interval.days());
    out.put_i32(interval.months());
}

wire!(Interval, [INTERVAL], |raw| read_interval(raw)?, |interval, out| write_interval(*interval, out));
wire!(Duration, [INTERVAL], |raw| read_interval(raw)?.try_into()?, |span, out| write_interval((*span).into(), out));

wire!(Uuid, [UUID], |raw| take(raw)?.into(), |uuid, out| out.put_slice(uuid.as_bytes()));
wire!(Mac48, [MACADDR], |raw| take(raw)?.into(), |address, out| out.put_slice(address.as_bytes()));
wire!(Mac64, [MACADDR8], |raw| take(raw)?.into(), |address, out| out.put_slice(address.as_bytes()));
wire!(Lsn, [PG_LSN], |raw| u64::from_be_bytes(take(raw)?).into(), |lsn, out| out.put_u64((*lsn).into()));
wire!(Token, [BYTEA], |raw| core::mem::take(raw).into(), |token, out| out.put_slice(token.as_bytes()));

const FAMILY_V4: u8 = 2;
const FAMILY_V6: u8 = 3;

fn read_prefix(raw: &mut &[u8]) -> Result<IpPrefix> {
    let (address, len) = match take(raw)? {
        [FAMILY_V4, len, _, 4] => (take::<4>(raw)?.into(), len),
        [FAMILY_V6, len, _, 16] => (take::<16>(raw)?.into(), len),
        _ => return Err(MALFORMED.into()),
    };
    Ok(IpPrefix::new(address, len)?)
}

fn write_prefix(prefix: IpPrefix, is_network: bool, out: &mut BytesMut) {
    let mut write = |family, octets: &[u8]| {
        out.put_slice(&[family, prefix.prefix_len(), is_network.into(), octets.len() as u8]);
        out.put_slice(octets);
    };
    match prefix.address() {
        IpAddr::V4(address) => write(FAMILY_V4, &address.octets()),
        IpAddr::V6(address) => write(FAMILY_V6, &address.octets()),
    }
}

wire!(IpPrefix, [INET, CIDR], |raw| read_prefix(raw)?, |prefix, out| write_prefix(*prefix, false, out));
wire!(Network, [CIDR, INET], |raw| read_prefix(raw)?.try_into()?, |net, out| write_prefix((*net).into(), true, out));

wire!(
    BitString,
    [BIT, VARBIT],
    |raw| {
        let len = u32::from_be_bytes(take(raw)?);
        Self::from_bytes(core::mem::take(raw).to_vec(), len.into())?
    },
    |bits, out| {
        out.put_i32(bits.len().try_into().map_err(|_| "PostgreSQL holds at most 2147483647 bits")?);
        out.put_slice(bits.as_bytes());
    }
);

#[cfg(feature = "jsonb")]
const _: () = {
    const VERSION: u8 = 1;
    wire!(
        crate::types::Jsonb,
        [JSONB],
        |raw| str::from_utf8(core::mem::take(raw).strip_prefix(&[VERSION]).ok_or(MALFORMED)?)?.parse()?,
        |json, out| {
            out.put_u8(VERSION);
            write!(out, "{json}")?;
        }
    );
};

// A numeric is a count, a weight, a sign and a scale, then groups of four digits. The weight is the first group's
// power of 10,000.
const POSITIVE: u16 = 0;
const NEGATIVE: u16 = 0x4000;
const NAN: u16 = 0xc000;
const INFINITY: u16 = 0xd000;
const NEG_INFINITY: u16 = 0xf000;

fn read_decimal(raw: &mut &[u8]) -> Result<Decimal> {
    let mut word = || take(raw).map(u16::from_be_bytes);
    let (count, weight, sign, scale) = (word()?, word()?.cast_signed(), word()?, word()?);
    let mut text = String::from(match sign {
        POSITIVE if scale <= MAX_PLACES => "0",
        NEGATIVE if scale <= MAX_PLACES => "-0",
        NAN => return Ok(Decimal::NAN),
        INFINITY => return Ok(Decimal::INFINITY),
        NEG_INFINITY => return Ok(Decimal::NEG_INFINITY),
        _ => return Err(MALFORMED.into()),
    });
    for _ in 0..count {
        write!(text, "{:04}", Some(word()?).filter(|&group| group < 10_000).ok_or(MALFORMED)?)?;
    }
    text += &format!("e{}", 4 * (i32::from(weight) + 1 - i32::from(count)));
    Ok(DecimalRef { scale, ..DecimalRef::parse(&text)? }.into())
}

fn write_decimal(decimal: DecimalRef<'_>, out: &mut BytesMut) -> Result<()> {
    if !decimal.fits_postgres() {
        let limit = Flaw::domain("PostgreSQL holds at most 131072 digits before the point, and 16383 after it");
        return Err(limit.of("numeric", decimal).into());
    }
    let exponent = decimal.head.exponent;
    let leading_zeros = 3 - exponent.rem_euclid(4) as usize;
    let mut groups: Vec<u16> = vec![0; (leading_zeros + decimal.digits.count_left()).div_ceil(4)];
    for (place, digit) in (leading_zeros..).zip(decimal.digits) {
        groups[place / 4] += u16::from(digit) * [1000, 100, 10, 1][place % 4];
    }
    let (sign, count) = match decimal.head.class {
        Class::Positive => (POSITIVE, groups.len()),
        Class::Negative => (NEGATIVE, groups.len()),
        Class::Zero => (POSITIVE, 0),
        Class::NaN => (NAN, 0),
        Class::Infinity => (INFINITY, 0),
        Class::NegInfinity => (NEG_INFINITY, 0),
    };
    let header = [count as u16, exponent.div_euclid(4) as u16, sign, decimal.scale.max(decimal.places() as u16)];
    header.iter().chain(&groups[..count]).for_each(|&word| out.put_u16(word));
    Ok(())
}

wire!(Decimal, [NUMERIC], |raw| read_decimal(raw)?, |decimal, out| write_decimal(decimal.as_borrowed(), out)?);
to_sql!(DecimalRef<'_>, [NUMERIC], |decimal, out| write_decimal(*decimal, out)?);
