//! A value that is coded whole: a scalar, collated text or a range.

use super::{
    MAX_KEY_LEN,
    scalar::{ScalarValue, subtype},
};
use crate::{
    collation::Collation,
    error::{Error, Result},
    model::{Field, Limit, Modifier, Type},
    printable::excerpt,
};
use schottky::{
    __private::{
        Fault, Format, Owned, ParseText, PrintText, Reader, Sink, Style, check_image, parse_multirange, parse_range,
        print_multirange, print_range, read_any_text, read_image, read_multirange, read_range, write_collated,
        write_image, write_multirange, write_range,
    },
    types::{Multirange, Range},
};
use std::{borrow::Cow, fmt, ops::Bound};

/// A multirange is held whole to be merged, so its text may have few more ranges than the longest key can.
const MAX_RANGES: usize = MAX_KEY_LEN / 8;

pub(super) enum Leaf<'a> {
    Scalar(ScalarValue),
    /// Plain or collated.
    Text(Cow<'a, str>),
    ByteArray(Vec<u8>),
    /// The image of collated text, where the key does not hold the text itself.
    Image(Vec<u8>),
    Range(Box<Range<ScalarValue>>),
    Multirange(Multirange<ScalarValue>),
}

/// An upper bound on the ranges in a multirange's text. Each has a comma or is `empty`, and commas stand between them.
fn most_ranges(multirange: &str) -> usize {
    let empties = multirange.as_bytes().windows(5).filter(|word| word.eq_ignore_ascii_case(b"empty")).count();
    (multirange.matches(',').count() + empties).div_ceil(2)
}

impl<'a> Leaf<'a> {
    /// `is_member` is for text from inside an array or a record, where spaces may surround it.
    #[inline]
    pub(super) fn parse(ty: &Type, modifier: Modifier, text: &'a str, is_member: bool) -> Result<Self> {
        let parse_bound =
            |bound: &Field, text: &str| ScalarValue::parse(bound.ty.to_scalar().0, bound.modifier, text, true);
        Ok(match ty {
            &Type::TEXT | Type::Collated(_) => Self::Text(text.into()),
            Type::ByteArray(_) => Self::ByteArray(Vec::parse_item(text)?),
            Type::Range(bound) => Self::Range(parse_range(text, &subtype(), |text| parse_bound(bound, text))?.into()),
            Type::Multirange(_) if most_ranges(text) > MAX_RANGES => {
                return Err(Error::too_large(format_args!("a multirange has at most {MAX_RANGES} ranges")));
            }
            Type::Multirange(bound) => {
                Self::Multirange(parse_multirange(text, &subtype(), |text| parse_bound(bound, text))?)
            }
            _ => Self::Scalar(ScalarValue::parse(ty.to_scalar().0, modifier, text, is_member)?),
        })
    }

    pub(super) fn parse_image(collation: &Collation, text: &str) -> Result<Self> {
        let image = Vec::<u8>::parse_text(text)?;
        check_image(collation.collator, &image)
            .map_err(|error| Error::value(format_args!("not an image of `{}`: {error}", collation.name())))?;
        let text = collation.keeps_text().then(|| Reader::new(&image).string(Style::bare(0)).ok()).flatten();
        Ok(text.map_or(Self::Image(image), |text| Self::Text(text.into())))
    }

    #[inline]
    pub(super) fn read<F: Format>(ty: &Type, reader: &mut Reader<F>, style: Style) -> Result<Self, Fault> {
        let scalar = || ty.element().map_or(ty, |bound| &bound.ty).to_scalar();
        let read_scalar = |reader: &mut Reader<F>, style| ScalarValue::read(scalar(), reader, style);
        Ok(match ty {
            &Type::TEXT => Self::Text(reader.string(style)?.into()),
            Type::Collated(collation) if collation.keeps_text() => {
                Self::Text(read_any_text(collation.collator, collation.deterministic, reader, &mut Owned, style)?)
            }
            Type::Collated(collation) => Self::Image(read_image(collation.collator, reader, style)?),
            Type::ByteArray(len) => {
                reader.tag(style)?;
                Self::ByteArray((0..*len).map(|_| reader.byte(style.mask())).collect::<Result<_, _>>()?)
            }
            Type::Range(_) => Self::Range(read_range(reader, style, &subtype(), read_scalar)?.into()),
            Type::Multirange(_) => Self::Multirange(read_multirange(reader, style, &subtype(), read_scalar)?),
            _ => Self::Scalar(read_scalar(reader, style)?),
        })
    }

    /// Refuses a value that has no key as a `ty`.
    #[inline]
    pub(super) fn check(&self, ty: &Type) -> Result<()> {
        match (self, ty) {
            (Self::ByteArray(bytes), &Type::ByteArray(len)) => Error::expect_count("byte", len, bytes.len()),
            // An image can be many times as long as its text.
            (Self::Text(text), Type::Collated(_)) if text.trim_end_matches(' ').len() > MAX_KEY_LEN => {
                Err(Error::too_large(format_args!("collated text has at most {MAX_KEY_LEN} bytes")))
            }
            _ => Ok(()),
        }
    }

    /// Refuses a value that lies outside its field's domain or limit.
    pub(super) fn check_limits(&self, ty: &Type, modifier: Modifier) -> Result<()> {
        let ranges = match (self, modifier.limit) {
            (Self::Scalar(value), limit) => return value.check_limits(ty.to_scalar().1, limit),
            (Self::Text(text), Some(Limit::MaxLength(len))) if text.len() as i64 > len => {
                let count = if ty.is_padded() { text.trim_end_matches(' ') } else { text }.chars().count();
                let too_long = || {
                    Error::value(format_args!("{} has {count} characters, and the field at most {len}", excerpt(text)))
                };
                return if count as i64 > len { Err(too_long()) } else { Ok(()) };
            }
            (Self::Range(range), _) => std::slice::from_ref(&**range),
            (Self::Multirange(ranges), _) => ranges.ranges(),
            _ => return Ok(()),
        };
        ranges.iter().filter_map(Range::bounds).flat_map(<[_; 2]>::from).try_for_each(|end| match (end, ty.element()) {
            (Bound::Included(value) | Bound::Excluded(value), Some(bound)) => {
                value.check_limits(bound.ty.to_scalar().1, bound.modifier.limit)
            }
            _ => Ok(()),
        })
    }

    pub(super) fn write<S: Sink>(&self, ty: &Type, sink: &mut S, style: Style) {
        match (self, ty) {
            (Self::Scalar(value), _) => value.write(sink, style),
            (Self::Text(text), Type::Collated(it)) => write_collated(it.collator, it.deterministic, text, sink, style),
            (Self::Text(text), _) => sink.string(text.as_bytes(), style),
            (Self::ByteArray(bytes), _) => sink.opaque(bytes, style),
            (Self::Image(image), _) => write_image(image, sink, style),
            (Self::Range(range), _) => write_range(range, sink, style, ScalarValue::write),
            (Self::Multirange(ranges), _) => write_multirange(ranges, sink, style, ScalarValue::write),
        }
    }

    pub(super) fn print(&self, out: &mut dyn fmt::Write) -> fmt::Result {
        match self {
            Self::Scalar(value) => value.print(out),
            Self::Text(text) => out.write_str(text),
            Self::ByteArray(bytes) | Self::Image(bytes) => bytes.print_text(out),
            Self::Range(range) => print_range(range, out, ScalarValue::print),
            Self::Multirange(ranges) => print_multirange(ranges, out, ScalarValue::print),
        }
    }
}
