//! Checks a row's values against their types.

use super::{
    ELEMENTS, IMAGE, LENGTHS, LOWER_BOUNDS,
    scalar::{ScalarValue, Setting, subtype},
    typed::Typed,
};
use crate::{
    Value,
    error::{Error, Result},
    model::{Element, Field, Type, Variant},
    names::is_integer,
    printable::excerpt,
};
use schottky::{
    __private::{Image, ParseText, Scalar, parse_array, parse_list, parse_multirange, parse_range, parse_record},
    types::{Array, ValueError},
};
use std::borrow::Cow;

type Members<'a> = [(Cow<'a, str>, Value<'a>)];

/// A value from a row, or a member of an array or a record that was written as text.
enum Source<'a> {
    Value(&'a Value<'a>),
    Member(Option<String>),
}

impl<'a> Source<'a> {
    fn bind(self, ty: &'a Type, nullable: bool) -> Result<Typed<'a>> {
        match self {
            Self::Value(Value::Null) | Self::Member(None) if nullable => Ok(Typed::Null),
            Self::Value(Value::Null) | Self::Member(None) => Err(Error::value("it cannot be null")),
            Self::Value(value) => from_value(ty, value),
            Self::Member(Some(text)) => from_text(ty, text.into(), Setting::Member),
        }
    }
}

fn sources<'a>(values: &'a [Value<'a>]) -> impl ExactSizeIterator<Item = Source<'a>> {
    values.iter().map(Source::Value)
}

fn members<'a>(texts: Vec<Option<String>>) -> impl ExactSizeIterator<Item = Source<'a>> {
    texts.into_iter().map(Source::Member)
}

fn copy(text: &str) -> Result<String, ValueError> {
    Ok(text.into())
}

pub(super) fn row<'a>(root: &'a Type, row: &'a Value<'a>) -> Result<Typed<'a>> {
    match (root, row) {
        (Type::Record { .. }, Value::List(_) | Value::Object(_)) | (Type::Enum { .. }, _) => from_value(root, row),
        _ => Err(mismatch("a row, as an array or an object", row)),
    }
}

fn mismatch(expected: &str, found: &Value) -> Error {
    Error::value(format_args!("expected {expected}, found {}", excerpt(&found.to_string())))
}

fn from_value<'a>(ty: &'a Type, value: &'a Value<'a>) -> Result<Typed<'a>> {
    match (ty, value) {
        (_, Value::Text(text)) => from_text(ty, Cow::Borrowed(text), Setting::Alone),
        (Type::Scalar(Scalar::Bool, _), Value::Bool(truth)) => Ok(Typed::Scalar(ScalarValue::Bool(*truth))),
        // Data frames write 12 as `12.0` in a column that has NULLs.
        (&Type::Scalar(scalar, _), Value::Number(digits)) if is_integer(scalar) => {
            let whole = digits.trim_end_matches('0').strip_suffix('.').unwrap_or(digits);
            from_text(ty, whole.into(), Setting::Alone)
        }
        (&Type::Scalar(scalar, _), Value::Number(digits)) if takes_numbers(scalar) => {
            from_text(ty, Cow::Borrowed(digits), Setting::Alone)
        }
        (Type::Scalar(Scalar::Jsonb, _), _) => from_text(ty, value.to_string().into(), Setting::Alone),
        (Type::Collated(collation), Value::Object(members)) if !collation.deterministic => {
            let bytes = match by_name(&[IMAGE], |name| name, members)?[0] {
                Value::Text(text) => Vec::<u8>::parse_text(text)?,
                other => return Err(mismatch("a string", other).within(IMAGE)),
            };
            match Image::new(collation.collator, &bytes) {
                Ok(_) => Ok(Typed::Image(collation.collator, bytes)),
                Err(error) => Err(Error::value(format_args!("not an image of `{}`: {error}", collation.name()))),
            }
        }
        (Type::List { element, len }, Value::List(items)) => list(element, *len, sources(items)),
        (Type::Array(element), Value::List(items)) => {
            array(element, sources(items), &[items.len().try_into().unwrap_or(i32::MAX)], &[1])
        }
        (Type::Array(element), Value::Object(members)) => {
            let parts = by_name(&[ELEMENTS, LENGTHS, LOWER_BOUNDS], |name| name, members)?;
            let [lengths, lower_bounds] = [dimensions(parts[1])?, dimensions(parts[2])?];
            array(element, sources(items_of(parts[0])?), &lengths, &lower_bounds)
        }
        (Type::Record { literal, fields }, Value::List(_) | Value::Object(_)) => {
            Ok(Typed::Record { literal, fields, values: fields_from_value(fields, value)? })
        }
        (Type::Enum { literal, variants }, Value::Object(members)) if members.len() == 1 => {
            let variant = variant_named(variants, &members[0].0)?;
            let values = fields_from_value(&variant.fields, &members[0].1);
            Ok(Typed::Variant { literal, variant, values: values.map_err(|error| error.within(&variant.name))? })
        }
        (Type::Enum { .. }, _) => Err(mismatch("a variant's name, or an object with that as its one key", value)),
        _ => {
            let form = match *ty {
                Type::Scalar(scalar, _) if scalar == Scalar::Bool || takes_numbers(scalar) => "value",
                Type::List { .. } | Type::Array(_) | Type::Record { .. } => "value",
                _ => "string",
            };
            Err(mismatch(&format!("a {form} of type {}", excerpt(&ty.to_string())), value))
        }
    }
}

fn from_text<'a>(ty: &'a Type, text: Cow<'a, str>, setting: Setting) -> Result<Typed<'a>> {
    let bound = |ty: &Type, text: &str| ScalarValue::parse(ty.to_scalar(), text, Setting::Member);
    Ok(match ty {
        &Type::TEXT => Typed::Text(text),
        Type::Scalar(..) | Type::Token { .. } => Typed::Scalar(ScalarValue::parse(ty.to_scalar(), &text, setting)?),
        Type::ByteArray(len) => {
            let bytes = Vec::<u8>::parse_item(&text)?;
            expect_count("byte", *len, bytes.len())?;
            Typed::ByteArray(bytes)
        }
        Type::Collated(collation) => Typed::Collated(collation, text),
        Type::List { element, len } => list(element, *len, members(parse_list(&text, copy)?))?,
        Type::Array(element) => {
            let texts = parse_array(&text, copy)?;
            let (lengths, lower_bounds) = (texts.lengths().to_vec(), texts.lower_bounds().to_vec());
            array(element, members(texts.into_elements()), &lengths, &lower_bounds)?
        }
        Type::Range(ty) => Typed::Range(Box::new(parse_range(&text, &subtype(), |text| bound(ty, text))?)),
        Type::Multirange(ty) => Typed::Multirange(parse_multirange(&text, &subtype(), |text| bound(ty, text))?),
        Type::Record { literal, fields } => Typed::Record { literal, fields, values: fields_from_text(fields, &text)? },
        Type::Enum { literal, variants } => {
            let variant = variant_named(variants, &text)?;
            if !variant.fields.is_empty() {
                return Err(Error::value(format_args!("the variant has fields: write {{\"{text}\": [..]}}")));
            }
            Typed::Variant { literal, variant, values: Vec::new() }
        }
    })
}

fn expect_count(what: &str, expected: usize, found: usize) -> Result<()> {
    if expected == found {
        return Ok(());
    }
    let plural = if expected == 1 { "" } else { "s" };
    Err(Error::value(format_args!("expected {expected} {what}{plural}, found {found}")))
}

fn takes_numbers(scalar: Scalar) -> bool {
    is_integer(scalar) || matches!(scalar, Scalar::F32 | Scalar::F64 | Scalar::Decimal)
}

fn elements<'a>(
    ty: &'a Type,
    nullable: bool,
    items: impl Iterator<Item = Source<'a>>,
) -> impl Iterator<Item = Result<Typed<'a>>> {
    items
        .enumerate()
        .map(move |(index, item)| item.bind(ty, nullable).map_err(|error| error.within(&format!("[{index}]"))))
}

fn list<'a>(
    element: &'a Element,
    len: Option<usize>,
    items: impl ExactSizeIterator<Item = Source<'a>>,
) -> Result<Typed<'a>> {
    expect_count("element", len.unwrap_or(items.len()), items.len())?;
    elements(&element.ty, element.nullable, items).collect::<Result<_>>().map(Typed::List)
}

fn array<'a>(
    ty: &'a Type,
    items: impl Iterator<Item = Source<'a>>,
    lengths: &[i32],
    lower_bounds: &[i32],
) -> Result<Typed<'a>> {
    let present = |element| Some(element).filter(|element| !matches!(element, Typed::Null));
    let elements = elements(ty, true, items).map(|element| element.map(present)).collect::<Result<_>>()?;
    Ok(Typed::Array(Box::new(Array::new(elements, lengths, lower_bounds)?)))
}

fn items_of<'a>(value: &'a Value<'a>) -> Result<&'a [Value<'a>]> {
    if let Value::List(items) = value { Ok(items) } else { Err(mismatch("an array", value)) }
}

fn dimensions(value: &Value) -> Result<Vec<i32>> {
    items_of(value)?.iter().map(|number| Ok(i32::parse_text(&number.to_string())?)).collect()
}

fn variant_named<'a>(variants: &'a [Variant], name: &str) -> Result<&'a Variant> {
    let variant = variants.iter().find(|variant| variant.name == name);
    variant.ok_or_else(|| Error::value(format_args!("no variant is named {}", excerpt(name))))
}

fn bind_fields<'a>(fields: &'a [Field], values: impl ExactSizeIterator<Item = Source<'a>>) -> Result<Vec<Typed<'a>>> {
    if let Some(missing) = fields.get(values.len()) {
        return Err(Error::value("it is missing").within(&missing.name));
    }
    expect_count("value", fields.len(), values.len())?;
    let mut typed = Vec::with_capacity(fields.len());
    for (Field { name, element, .. }, value) in fields.iter().zip(values) {
        typed.push(value.bind(&element.ty, element.nullable).map_err(|error| error.within(name))?);
    }
    Ok(typed)
}

fn fields_from_text<'a>(fields: &'a [Field], text: &str) -> Result<Vec<Typed<'a>>> {
    bind_fields(fields, members(parse_record(text, fields.len(), |_, text| copy(text))?))
}

fn fields_from_value<'a>(fields: &'a [Field], value: &'a Value<'a>) -> Result<Vec<Typed<'a>>> {
    match value {
        Value::List(values) => bind_fields(fields, sources(values)),
        Value::Object(members) => {
            bind_fields(fields, by_name(fields, |field| &field.name, members)?.into_iter().map(Source::Value))
        }
        Value::Text(text) => fields_from_text(fields, text),
        _ => Err(mismatch("fields, as an array or an object", value)),
    }
}

/// The member for each of `wanted`, in that order. There must be one for each, and no others.
fn by_name<'a, T>(wanted: &[T], name_of: fn(&T) -> &str, members: &'a Members<'a>) -> Result<Vec<&'a Value<'a>>> {
    if wanted.iter().map(name_of).eq(members.iter().map(|(name, _)| name)) {
        return Ok(members.iter().map(|(_, value)| value).collect());
    }
    let mut places: Vec<_> = wanted.iter().map(name_of).zip(0..).collect();
    places.sort_unstable();
    let mut found = vec![None; wanted.len()];
    for (name, value) in members {
        let Ok(index) = places.binary_search_by_key(&&**name, |(name, _)| name) else {
            return Err(Error::value(format_args!("unknown field {}", excerpt(name))));
        };
        if found[places[index].1].replace(value).is_some() {
            return Err(Error::value("it is given twice").within(name));
        }
    }
    let required = |(value, name): (Option<_>, _)| value.ok_or_else(|| Error::value("it is missing").within(name));
    found.into_iter().zip(wanted.iter().map(name_of)).map(required).collect()
}
