//! A row whose values have been checked against their types, and so can be written without failing.

use super::scalar::ScalarValue;
use crate::{
    collation::Collation,
    model::{Field, Variant},
};
use schottky::{
    __private::{
        Content, Image, Layout, Required, Sink, Style, write_array, write_collated, write_list, write_literal,
        write_multirange, write_range, write_rank,
    },
    Collator,
    types::{Array, Multirange, Range},
};
use std::borrow::Cow;

pub(super) enum Typed<'a> {
    Null,
    /// Apart from the other scalars, so that it need not be copied.
    Text(Cow<'a, str>),
    Scalar(ScalarValue),
    ByteArray(Vec<u8>),
    Collated(&'a Collation, Cow<'a, str>),
    Image(Collator, Vec<u8>),
    List(Vec<Typed<'a>>),
    Array(Box<Array<Typed<'a>>>),
    Range(Box<Range<ScalarValue>>),
    Multirange(Multirange<ScalarValue>),
    Record {
        literal: &'a [u8],
        fields: &'a [Field],
        values: Vec<Typed<'a>>,
    },
    Variant {
        literal: &'a [u8],
        variant: &'a Variant,
        values: Vec<Typed<'a>>,
    },
}

fn write_fields<S: Sink>(fields: &[Field], values: &[Typed], sink: &mut S, mask: u8) {
    for (field, value) in fields.iter().zip(values) {
        write_literal(&field.literal, sink, mask);
        value.write(sink, Style::new(field.order, mask));
    }
}

impl Typed<'_> {
    fn write<S: Sink>(&self, sink: &mut S, style: Style) {
        match self {
            Self::Null => sink.null(style),
            Self::Text(text) => sink.field(text, style),
            Self::Scalar(value) => value.write(sink, style),
            Self::ByteArray(bytes) => {
                sink.tag(style);
                sink.put_slice(bytes, style.mask());
            }
            Self::Collated(collation, text) => {
                write_collated(collation.collator, collation.deterministic, text, sink, style)
            }
            Self::Image(collator, bytes) => Image::new(*collator, bytes).expect("it was checked").write(sink, style),
            Self::List(elements) => write_list(elements, sink, style, Self::write),
            Self::Array(array) => write_array(array, sink, style, Self::write),
            Self::Range(range) => write_range(range, sink, style, ScalarValue::write),
            Self::Multirange(ranges) => write_multirange(ranges, sink, style, ScalarValue::write),
            Self::Record { .. } => sink.nested(style, |sink| self.write_to(sink)),
            Self::Variant { literal, variant, values } => {
                sink.tag(style);
                write_literal(literal, sink, style.mask());
                write_rank(variant.rank, sink, style.mask());
                write_fields(&variant.fields, values, sink, style.mask());
            }
        }
    }
}

/// A record or a variant as a whole key.
impl Content for Typed<'_> {
    fn write_to<S: Sink>(&self, sink: &mut S) {
        match self {
            Self::Record { literal, fields, values } => {
                write_literal(literal, sink, 0);
                write_fields(fields, values, sink, 0);
            }
            Self::Variant { literal, variant, values } => {
                write_literal(literal, sink, 0);
                sink.tag(Style::INNER);
                write_rank(variant.rank, sink, 0);
                write_fields(&variant.fields, values, sink, 0);
            }
            _ => unreachable!("a key is a record or an enum"),
        }
    }
}

/// Lets a `Builder` write a whole key, since a builder measures what does not fit and allocates nothing for it.
pub(super) struct WholeKey<'a>(pub &'a Typed<'a>);

impl schottky::Field for WholeKey<'_> {
    const LAYOUT: Layout = Layout::Record { literal: &[], fields: &[] };
    type Presence = Required;
    type Operand<'x>
        = &'x Self
    where
        Self: 'x;

    fn write_field<S: Sink>(&self, sink: &mut S, _: Style) {
        self.0.write_to(sink);
    }

    fn write_operand<'x, S: Sink>(key: &'x Self, sink: &mut S, _: Style)
    where
        Self: 'x,
    {
        key.0.write_to(sink);
    }
}
