//! Values that hold no other.

use super::{
    content::Leaf,
    expect_count,
    source::{Source, View},
};
use crate::{
    coder::{
        IMAGE, MAX_KEY_LEN,
        scalar::{ScalarValue, Setting, subtype},
    },
    collation::Collation,
    error::{Error, Result},
    model::{Field, Limit, Modifier, Type},
    names::is_integer,
    printable::excerpt,
};
use schottky::__private::{ParseText, Scalar, check_image, image_of, parse_multirange, parse_range};

/// A multirange is held whole to be merged, so its text may have few more ranges than the longest key can.
const MAX_RANGES: usize = MAX_KEY_LEN / 8;

type Take<'a> = &'a mut dyn FnMut(Leaf) -> Result<()>;

fn takes_numbers(scalar: Scalar) -> bool {
    is_integer(scalar) || matches!(scalar, Scalar::F32 | Scalar::F64 | Scalar::Decimal)
}

pub(super) fn wrong_form(ty: &Type, source: Source) -> Error {
    let form = match *ty {
        Type::Scalar(scalar, _) if scalar == Scalar::Bool || takes_numbers(scalar) => "value",
        Type::List(..) | Type::Array(_) => "value",
        _ => "string",
    };
    source.mismatch(&format!("a {form} of type {}", excerpt(&ty.to_string())))
}

/// Gives `take` the value of `ty` that `source` is.
pub(super) fn with_leaf(ty: &Type, modifier: Modifier, source: Source, take: Take) -> Result<()> {
    match (ty, source.view()?) {
        (_, View::Text(text)) => from_text(ty, modifier, &text, Setting::Alone, take),
        (_, View::Member(text)) => from_text(ty, modifier, text, Setting::Member, take),
        (Type::Scalar(Scalar::Bool, _), View::Bool(truth)) => take(Leaf::Scalar(&ScalarValue::Bool(truth))),
        // Data frames write 12 as `12.0` in a column that has NULLs.
        (&Type::Scalar(scalar, _), View::Number(digits)) if is_integer(scalar) => from_text(
            ty,
            modifier,
            digits.trim_end_matches('0').strip_suffix('.').unwrap_or(digits),
            Setting::Alone,
            take,
        ),
        (&Type::Scalar(scalar, _), View::Number(digits)) if takes_numbers(scalar) => {
            from_text(ty, modifier, digits, Setting::Alone, take)
        }
        (Type::Scalar(Scalar::Jsonb, _), _) => from_text(ty, modifier, &source.to_json(), Setting::Alone, take),
        (Type::Collated(collation), View::Object(members)) if !collation.deterministic => {
            take(Leaf::Image(&given_image(collation, members.by_name(&[IMAGE], |name| name)?[0])?, None))
        }
        _ => Err(wrong_form(ty, source)),
    }
}

fn given_image(collation: &Collation, source: Source) -> Result<Vec<u8>> {
    let View::Text(text) = source.view()? else { return Err(source.mismatch("a string").within(IMAGE)) };
    let image = Vec::<u8>::parse_text(&text)?;
    match check_image(collation.collator, &image) {
        Ok(()) => Ok(image),
        Err(error) => Err(Error::value(format_args!("not an image of `{}`: {error}", collation.name()))),
    }
}

/// A range has a comma or is `empty`, and commas part the ranges.
fn most_ranges(multirange: &str) -> usize {
    let empties = multirange.as_bytes().windows(5).filter(|word| word.eq_ignore_ascii_case(b"empty")).count();
    (multirange.matches(',').count() + empties).div_ceil(2)
}

fn from_text(ty: &Type, modifier: Modifier, text: &str, setting: Setting, take: Take) -> Result<()> {
    let bound =
        |bound: &Field, text: &str| ScalarValue::parse(bound.ty.to_scalar(), bound.modifier, text, Setting::Member);
    if let (Some(Limit::MaxLength(len)), &Type::TEXT | Type::Collated(_)) = (modifier.limit, ty)
        && if ty.is_padded() { text.trim_end_matches(' ') } else { text }.chars().count() as i64 > len
    {
        return Err(Error::value(format_args!(
            "{} does not fit: the field has at most {len} characters",
            excerpt(text)
        )));
    }
    match ty {
        &Type::TEXT => take(Leaf::String(text.as_bytes())),
        Type::ByteArray(len) => {
            let bytes = Vec::<u8>::parse_item(text)?;
            expect_count("byte", *len, bytes.len())?;
            take(Leaf::Opaque(&bytes))
        }
        // An image can be many times as long as its text.
        Type::Collated(_) if text.trim_end_matches(' ').len() > MAX_KEY_LEN => {
            Err(Error::too_large(format_args!("collated text has at most {MAX_KEY_LEN} bytes")))
        }
        Type::Collated(Collation { collator, deterministic, .. }) => {
            take(Leaf::Image(&image_of(*collator, text).map_err(Error::value)?, deterministic.then_some(text)))
        }
        Type::Range(element) => take(Leaf::Range(&parse_range(text, &subtype(), |text| bound(element, text))?)),
        Type::Multirange(_) if most_ranges(text) > MAX_RANGES => {
            Err(Error::too_large(format_args!("a multirange has at most {MAX_RANGES} ranges")))
        }
        Type::Multirange(element) => {
            take(Leaf::Multirange(&parse_multirange(text, &subtype(), |text| bound(element, text))?))
        }
        _ => take(Leaf::Scalar(&ScalarValue::parse(ty.to_scalar(), modifier, text, setting)?)),
    }
}
