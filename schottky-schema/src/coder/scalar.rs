//! A value of whichever scalar a schema names. All that it does, the runtime's type for that scalar does.

use crate::model::{Limit, Modifier};
use schottky::{
    __private::{
        CivilDate, CivilDateTime, CivilTime, Domain, Fault, Flaw, Format, Instant, Leaf, Owned, ParseText, PrintText,
        ReadField, Reader, Scalar, SignedElapsed, Sink, Style, Subtype, Successor, digit_places,
    },
    ErrorKind,
    types::*,
};
use std::{cmp::Ordering, fmt, net::IpAddr};

/// Where a value's text stands. Inside an array, a range or a record, spaces may surround it.
#[derive(Clone, Copy)]
pub(super) enum Setting {
    Alone,
    Member,
}

macro_rules! scalars {
    ($($variant:ident $type:ty,)*) => {
        pub(crate) enum ScalarValue {
            $($variant($type),)*
        }

        impl ScalarValue {
            fn parse_any(scalar: Scalar, text: &str, setting: Setting) -> Result<Self, ValueError> {
                match (scalar, setting) {
                    $((Scalar::$variant, Setting::Alone) => <$type>::parse_text(text).map(Self::$variant),)*
                    $((Scalar::$variant, Setting::Member) => <$type>::parse_item(text).map(Self::$variant),)*
                }
            }

            fn read_any<F: Format>(scalar: Scalar, reader: &mut Reader<'_, F>, style: Style) -> Result<Self, Fault> {
                match scalar {
                    $(Scalar::$variant => <$type as ReadField<_>>::read_field(reader, &mut Owned, style).map(Self::$variant),)*
                }
            }

            pub(super) fn write<S: Sink>(&self, sink: &mut S, style: Style) {
                match self { $(Self::$variant(value) => <$type as schottky::Field>::write_field(value, sink, style),)* }
            }

            pub(super) fn print(&self, out: &mut dyn fmt::Write) -> fmt::Result {
                match self { $(Self::$variant(value) => value.print_text(out),)* }
            }

            fn is_in(&self, domain: Domain) -> bool {
                match self { $(Self::$variant(value) => value.is_in(domain),)* }
            }

            fn successor(&self) -> Successor<Self> {
                match self { $(Self::$variant(value) => value.successor().map(Self::$variant),)* }
            }

            fn compare(&self, other: &Self) -> Ordering {
                match (self, other) {
                    $((Self::$variant(a), Self::$variant(b)) => a.compare(b),)*
                    _ => unreachable!("the bounds of a range are of one type"),
                }
            }
        }
    };
}

scalars! {
    Bool bool, Char char,
    U8 u8, U16 u16, U32 u32, U64 u64, U128 u128,
    I8 i8, I16 i16, I32 i32, I64 i64, I128 i128,
    F32 f32, F64 f64, Decimal Decimal,
    Text String, Bytes Vec<u8>, BitString BitString, Jsonb Jsonb,
    Date Date, Time Time, ZonedTime ZonedTime, Timestamp Timestamp, Duration Duration, Interval Interval,
    Uuid Uuid, Mac48 Mac48, Mac64 Mac64, Lsn Lsn,
    IpAddress IpAddr, IpPrefix IpPrefix, Network Network,
    Instant Instant, Elapsed std::time::Duration, SignedElapsed SignedElapsed,
    CivilDate CivilDate, CivilTime CivilTime, CivilDateTime CivilDateTime,
}

pub(super) fn subtype() -> Subtype<'static, ScalarValue> {
    Subtype { compare: &ScalarValue::compare, successor: &ScalarValue::successor, print: &ScalarValue::print }
}

fn rule(domain: Domain) -> &'static str {
    match domain {
        Domain::NonZero => "the field has no zero",
        Domain::Ipv4 => "the field holds IPv4 only",
        Domain::Ipv6 => "the field holds IPv6 only",
        Domain::RustDecimal => "the field holds only what `rust_decimal` does: 96 bits and 28 decimal places",
        Domain::Jiff => "the field holds only the instants of the `jiff` crate",
        Domain::Time => "the field holds only the instants of the `time` crate",
    }
}

impl ScalarValue {
    pub(super) fn parse(
        (scalar, domain): (Scalar, Option<Domain>),
        modifier: Modifier,
        text: &str,
        setting: Setting,
    ) -> Result<Self, ValueError> {
        let value = Self::parse_any(scalar, text, setting)?;
        if modifier.is_zoneless && text.split_once(':').is_some_and(|(_, time)| time.contains(['+', '-', 'Z', 'z'])) {
            return Err(Flaw::domain("the field has no time zone; leave out the offset, or make it a timestamptz")
                .of("timestamp", text));
        }
        if modifier.limit.is_some_and(|limit| !value.meets(limit)) {
            return Err(
                Flaw::domain("it does not fit the field's modifier, and nothing is rounded or cut").of("value", text)
            );
        }
        match domain {
            Some(domain) if !value.is_in(domain) => Err(Flaw::domain(rule(domain)).of("value", text)),
            _ => Ok(value),
        }
    }

    fn meets(&self, limit: Limit) -> bool {
        let is_whole = |micros: i64, digits: i64| micros % 10_i64.pow(6 - digits as u32) == 0;
        match (self, limit) {
            (Self::Decimal(decimal), Limit::Digits { precision, scale }) => match digit_places(decimal) {
                Some((first, last)) => first < precision - scale && last >= -scale,
                None => decimal.is_finite() || decimal.is_nan(),
            },
            (Self::Time(time), Limit::Fraction(digits)) => is_whole(time.micros(), digits),
            (Self::ZonedTime(time), Limit::Fraction(digits)) => is_whole(time.micros(), digits),
            (Self::Timestamp(time), Limit::Fraction(digits)) => !time.is_finite() || is_whole(time.micros(), digits),
            (Self::Interval(time), Limit::Fraction(digits)) => !time.is_finite() || is_whole(time.micros(), digits),
            (Self::BitString(bits), Limit::Length(len)) => bits.len() == len as u64,
            (Self::BitString(bits), Limit::MaxLength(len)) => bits.len() <= len as u64,
            (Self::Text(text), Limit::MaxLength(len)) => text.chars().count() as i64 <= len,
            _ => true,
        }
    }

    /// The value, if it is an integer that fits.
    pub(super) fn to_i64(&self) -> Option<i64> {
        macro_rules! convert {
            ($($variant:ident)*) => {
                match *self { $(Self::$variant(integer) => integer.try_into().ok(),)* _ => None }
            };
        }
        convert!(U8 U16 U32 U64 U128 I8 I16 I32 I64 I128)
    }

    #[inline]
    pub(super) fn read<F: Format>(
        (scalar, domain): (Scalar, Option<Domain>),
        reader: &mut Reader<'_, F>,
        style: Style,
    ) -> Result<Self, Fault> {
        let start = *reader;
        let value = Self::read_any(scalar, reader, style)?;
        if domain.is_some_and(|domain| !value.is_in(domain)) {
            return Err(start.payload_fault(ErrorKind::OutOfDomain, style));
        }
        Ok(value)
    }
}
