//! A value of whichever scalar a schema names. All that it does, the runtime's type for that scalar does.

use crate::{
    error::Error,
    model::{Limit, Modifier},
};
use schottky::{
    __private::{
        CivilDate, CivilDateTime, CivilTime, Domain, Fault, Flaw, Format, Instant, Owned, ParseText, PrintText,
        ReadField, Reader, Scalar, ScalarType, SignedElapsed, Sink, Style, Subtype, Successor, digit_places,
    },
    ErrorKind,
    types::*,
};
use std::{cmp::Ordering, fmt, net::IpAddr};

macro_rules! scalars {
    ($($variant:ident $type:ty,)*) => {
        pub(crate) enum ScalarValue {
            $($variant($type),)*
        }

        impl ScalarValue {
            fn parse_any(scalar: Scalar, text: &str, is_member: bool) -> Result<Self, ValueError> {
                match (scalar, is_member) {
                    $((Scalar::$variant, false) => <$type>::parse_text(text).map(Self::$variant),)*
                    $((Scalar::$variant, true) => <$type>::parse_item(text).map(Self::$variant),)*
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
    /// `is_member` is for text from inside an array, a range or a record, where spaces may surround it.
    #[inline]
    pub(super) fn parse(scalar: Scalar, modifier: Modifier, text: &str, is_member: bool) -> Result<Self, ValueError> {
        if modifier.is_zoneless && text.split_once(':').is_some_and(|(_, time)| time.contains(['+', '-', 'Z', 'z'])) {
            let rule = "the field has no time zone; leave out the offset, or make it a timestamptz";
            return Err(Flaw::domain(rule).of("timestamp", text));
        }
        Self::parse_any(scalar, text, is_member)
    }

    pub(super) fn check_limits(&self, domain: Option<Domain>, limit: Option<Limit>) -> Result<(), Error> {
        let broken = match (domain, limit) {
            (Some(domain), _) if !self.is_in(domain) => rule(domain),
            (_, Some(limit)) if !self.meets(limit) => {
                "it does not fit the field's precision or length, and nothing is rounded or cut"
            }
            _ => return Ok(()),
        };
        let mut text = String::new();
        _ = self.print(&mut text);
        Err(Flaw::domain(broken).of("value", text).into())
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

    /// Whether it is a number that survives a reader of JSON who takes each one for an `f64`.
    pub(super) fn is_json_number(&self) -> bool {
        macro_rules! is_exact {
            ($($variant:ident)*) => {
                match *self {
                    $(Self::$variant(integer) => integer.abs_diff(0) as u128 >> f64::MANTISSA_DIGITS == 0,)*
                    Self::F32(float) => float.is_finite(),
                    Self::F64(float) => float.is_finite(),
                    _ => false,
                }
            };
        }
        is_exact!(U8 U16 U32 U64 U128 I8 I16 I32 I64 I128)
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
