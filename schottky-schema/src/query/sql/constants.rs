//! Constants, their casts, and where they lie among the values of a column.

use super::unsupported;
use crate::{
    Coder, Schema, Value,
    error::{Error, Result},
    model::{Field, Type},
    names::is_integer,
    printable::excerpt,
    schema::format_number,
};
use schottky::{
    __private::{ParseText, Scalar, digit_places},
    KeyFormat,
    types::Decimal,
};
use std::{borrow::Cow, sync::Arc};

#[derive(Clone)]
pub(super) struct Constant<'a> {
    pub value: Cow<'a, Value<'a>>,
    pub ty: Typing,
}

#[derive(Clone, PartialEq)]
pub(super) enum Typing {
    /// A quoted string, NULL or a parameter: it takes the type of what it meets.
    Open,
    /// A number without quotes, which is exact.
    Number,
    /// The value is then as `decode` writes it.
    Cast(Arc<Field>),
}

/// Where a constant lies among the values of a type.
pub(super) enum Position<'a> {
    At(Cow<'a, Value<'a>>),
    /// Between this value and the next.
    After(Value<'a>),
    BelowAll,
    AboveAll,
}

pub(super) fn scalar_of(ty: &Type) -> Option<Scalar> {
    if let Type::Scalar(scalar, _) = ty { Some(*scalar) } else { None }
}

pub(super) fn is_exact_number(scalar: Scalar) -> bool {
    is_integer(scalar) || scalar == Scalar::Decimal
}

/// Whether an `f64` holds each value of this integer type.
fn fits_f64(scalar: Scalar) -> bool {
    is_integer(scalar) && scalar.width() <= Some(4)
}

/// Whether the text of a date or a time of PostgreSQL's means the same in another type.
fn is_same_moment(from: Scalar, to: Scalar) -> bool {
    use Scalar::{CivilDate, CivilDateTime, CivilTime, Date, Instant, Time, Timestamp};
    matches!(
        (from, to),
        (Date | Timestamp, Timestamp | Instant | CivilDateTime) | (Date, CivilDate) | (Time, CivilTime)
    )
}

fn is_text(ty: &Type) -> bool {
    matches!(ty, &Type::TEXT | Type::Collated(_))
}

pub(super) fn text_of<'v>(value: &'v Value) -> Option<&'v str> {
    if let Value::Number(text) | Value::Text(text) = value { Some(text) } else { None }
}

pub(super) fn no_cast(from: &dyn std::fmt::Display, to: &Field) -> Error {
    unsupported(format_args!("a cast of {from} to {}, which may change a value,", excerpt(&to.modified().to_string())))
}

/// Whether a cast from one type to the other keeps every value, and their order.
pub(super) fn changes_nothing(from: &Field, to: &Field) -> bool {
    use Scalar::{Date, Decimal, F32, F64, I16, I32, I64, Timestamp};
    let is_wider = match (scalar_of(&from.ty), scalar_of(&to.ty)) {
        (Some(from), Some(to)) if from == to => true,
        (Some(from), Some(to @ (I16 | I32 | I64))) => is_integer(from) && from.width() < to.width(),
        (Some(from), Some(Decimal)) => is_integer(from),
        (Some(from), Some(F64)) => from == F32 || fits_f64(from),
        (Some(Date), Some(Timestamp)) => true,
        _ => match (&from.ty, &to.ty) {
            (Type::Array(from), Type::Array(to)) => {
                return changes_nothing(from, to) && (from.ty == to.ty || from.ty == Type::TEXT);
            }
            (from, to) => from == to || is_text(from) && *to == Type::TEXT,
        },
    };
    is_wider && from.modifier.is_within(to.modifier) && to.ty.as_scalar().is_none_or(|(_, domain)| domain.is_none())
}

/// Where an exact number lies among the integers of a type.
fn among_integers<'a>(text: &str, scalar: Scalar) -> Result<Position<'a>> {
    let number = Decimal::parse_item(text)?;
    let is_negative = number < Decimal::from(0);
    let outside = if is_negative { Position::BelowAll } else { Position::AboveAll };
    let (magnitude, is_whole) = match digit_places(&number) {
        None if number.is_finite() => (Some(0), true),
        Some((..0, _)) => (Some(0), false),
        Some((0..40, last @ -16_383..)) => (
            number.to_string().trim_start_matches('-').split('.').next().and_then(|whole| whole.parse::<u128>().ok()),
            last >= 0,
        ),
        Some((0..40, _)) => return Err(Error::value("the number has more than 16383 digits after its point")),
        _ => (None, false),
    };
    let (bits, is_signed) = (
        8 * scalar.width().unwrap_or(16),
        matches!(scalar, Scalar::I8 | Scalar::I16 | Scalar::I32 | Scalar::I64 | Scalar::I128),
    );
    let greatest = u128::MAX >> (128 - bits + usize::from(is_signed));
    let floor = match magnitude.and_then(|magnitude| magnitude.checked_add((is_negative && !is_whole).into())) {
        Some(magnitude) if is_negative && is_signed && magnitude - 1 <= greatest => {
            Value::Number(format!("-{magnitude}").into())
        }
        Some(magnitude) if !is_negative && magnitude <= greatest => magnitude.into(),
        _ => return Ok(outside),
    };
    Ok(if is_whole { Position::At(Cow::Owned(floor)) } else { Position::After(floor) })
}

/// PostgreSQL compares a `real` with any other number as a `double precision`.
fn among_f32s<'a>(number: f64) -> Position<'a> {
    match number as f32 {
        nearest if f64::from(nearest) == number || number.is_nan() => Position::At(Cow::Owned(nearest.into())),
        nearest => Position::After(if f64::from(nearest) < number { nearest } else { nearest.next_down() }.into()),
    }
}

/// The moment with its zone as our own text has it, where that is ` UTC` or an offset after a space.
fn with_plain_offset(text: &str) -> Option<String> {
    let (moment, zone) = text.rsplit_once(' ').filter(|(moment, _)| moment.contains(':'))?;
    let is_utc = ["UTC", "GMT", "Z"].iter().any(|name| zone.eq_ignore_ascii_case(name));
    (is_utc || zone.starts_with(['+', '-'])).then(|| format!("{moment}{}", if is_utc { "+00" } else { zone }))
}

impl<'a> Constant<'a> {
    pub(super) fn new(value: Value<'a>, ty: Typing) -> Self {
        Self { value: Cow::Owned(value), ty }
    }

    pub(super) fn is_null(&self) -> bool {
        *self.value == Value::Null
    }

    pub(super) fn scalar(&self) -> Option<Scalar> {
        match (&self.ty, &*self.value) {
            (Typing::Cast(field), _) => scalar_of(&field.ty),
            (_, Value::Number(_)) => Some(Scalar::Decimal),
            (_, Value::Bool(_)) => Some(Scalar::Bool),
            _ => None,
        }
    }

    /// Where it lies among the values of `ty`, as PostgreSQL would compare it with them. It must not be NULL.
    pub(super) fn position(&self, ty: &Type) -> Result<Position<'a>> {
        use Scalar::{Date, Decimal, F32, F64, Instant, Jsonb, Timestamp, ZonedTime};
        let (text, as_it_is) = (text_of(&self.value).unwrap_or_default(), || Ok(Position::At(self.value.clone())));
        let at = |value| Ok(Position::At(Cow::Owned(value)));
        let as_f64 =
            || if self.scalar() == Some(F32) { f32::parse_item(text).map(f64::from) } else { f64::parse_item(text) };
        match (&self.ty, self.scalar(), scalar_of(ty)) {
            (_, Some(from), Some(to)) if is_integer(to) && is_exact_number(from) => among_integers(text, to),
            (Typing::Open, None, Some(Timestamp | Instant | ZonedTime)) => {
                with_plain_offset(text).map_or_else(as_it_is, |text| at(text.into()))
            }
            (Typing::Open, ..) => as_it_is(),
            (Typing::Number, _, Some(Jsonb)) => {
                Err(Error::value(format_args!("put the JSON {} in quotes", excerpt(text))))
            }
            (_, Some(F32 | F64), Some(to)) if fits_f64(to) => {
                among_integers(text_of(&as_f64()?.into()).unwrap_or_default(), to)
            }
            (_, Some(from), Some(F32)) if is_exact_number(from) || matches!(from, F32 | F64) => {
                Ok(among_f32s(as_f64()?))
            }
            (_, Some(from), Some(F64)) if is_exact_number(from) || matches!(from, F32 | F64) => at(as_f64()?.into()),
            (Typing::Number, ..) => as_it_is(),
            (_, Some(from), Some(to))
                if from == to || to == Decimal && is_integer(from) || is_same_moment(from, to) =>
            {
                as_it_is()
            }
            (_, Some(Timestamp), Some(Date)) => {
                let (day, time) = text.split_once(' ').unwrap_or((text, "00:00:00"));
                let day = Value::from(format!("{day}{}", if time.ends_with(" BC") { " BC" } else { "" }));
                if time.trim_end_matches(" BC") == "00:00:00" { at(day) } else { Ok(Position::After(day)) }
            }
            // As text, a `char(n)` has no trailing spaces, and as a `char(n)`, text loses its own.
            (Typing::Cast(from), ..)
                if from.ty == Type::TEXT && is_text(ty) && !(ty.is_padded() && text.ends_with(' ')) =>
            {
                as_it_is()
            }
            (Typing::Cast(from), ..) if from.ty.unmodified() == ty.unmodified() => as_it_is(),
            (Typing::Cast(from), ..) => Err(unsupported(format_args!(
                "comparing {} with {} of type {}",
                excerpt(&ty.to_string()),
                excerpt(&self.value.to_string()),
                excerpt(&from.modified().to_string())
            ))),
        }
    }

    /// The constant as a value of `to`, if it is exactly one. A decimal number becomes the nearest float, as it does anywhere.
    pub(super) fn cast(&self, to: &Arc<Field>) -> Result<Self> {
        let (from, refuse) = (self.scalar(), || no_cast(&excerpt(&self.value.to_string()), to));
        let is_text_to_padded = from == Some(Scalar::Text) && to.ty.is_padded();
        let is_padded_to_text = matches!(&self.ty, Typing::Cast(from) if from.ty.is_padded()) && to.ty == Type::TEXT;
        let value = match scalar_of(&to.ty) {
            _ if self.is_null() => return Ok(Self::new(Value::Null, Typing::Cast(to.clone()))),
            Some(Scalar::F32) if from.is_some_and(is_exact_number) => self.value.clone(),
            _ if is_text_to_padded || is_padded_to_text => self.value.clone(),
            _ => match self.position(&to.ty).map_err(|_| refuse())? {
                Position::At(value) => value,
                _ => return Err(refuse()),
            },
        };
        // Through a key, which checks the value and gives its one form.
        let root =
            Type::Record { literal: Vec::new(), fields: vec![Field { name: String::new(), ..Field::clone(to) }] };
        let coder = Coder::new(&Schema {
            name: None,
            key_format: format_number(KeyFormat::Compact),
            root,
            definitions: Vec::new(),
        })?;
        let mut key = Vec::new();
        let mut writer = coder.writer(&mut key);
        writer.push_value(&value).and_then(|()| writer.finish())?;
        Ok(Self::new(coder.reader(&key).read_value()?.into_owned(), Typing::Cast(to.clone())))
    }

    pub(super) fn negated(&self) -> Result<Self> {
        let is_number =
            self.scalar().is_some_and(|scalar| is_exact_number(scalar) || matches!(scalar, Scalar::F32 | Scalar::F64));
        let text = text_of(&self.value)
            .filter(|_| is_number)
            .ok_or_else(|| unsupported("a sign before anything but a number"))?;
        let text = text.strip_prefix('-').map_or_else(|| format!("-{text}"), String::from);
        Ok(Self::new(Value::Number(text.into()), self.ty.clone()))
    }
}

/// The type of a constant that has been cast to this scalar.
pub(super) fn plain(scalar: Scalar) -> Arc<Field> {
    Arc::new(Field::element(Type::Scalar(scalar, None), true, false))
}
