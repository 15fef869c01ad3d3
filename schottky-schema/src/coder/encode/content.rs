//! What the runtime is given to write: a value that holds no other, or the frame around payloads that are ready.

use crate::{
    coder::{MAX_KEY_LEN, scalar::ScalarValue},
    error::{Error, Result},
    model::Field,
};
use schottky::{
    __private::{
        Content, Frame, Shell, Sink, Style, Unfit, in_format, try_append, write_array, write_image, write_list,
        write_multirange, write_range,
    },
    KeyFormat,
    types::{Array, Multirange, Range},
};

/// Where a payload lies among those that are ready. NULL has none.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Part {
    pub start: u32,
    pub end: u32,
}

impl Part {
    pub(super) const NULL: Self = Self { start: u32::MAX, end: u32::MAX };

    pub(super) fn of(self, payloads: &[u8]) -> &[u8] {
        &payloads[self.start as usize..self.end as usize]
    }
}

pub(super) enum Leaf<'a> {
    Scalar(&'a ScalarValue),
    String(&'a [u8]),
    Opaque(&'a [u8]),
    /// A collation's image, and the text too if the field is deterministic.
    Image(&'a [u8], Option<&'a str>),
    Range(&'a Range<ScalarValue>),
    Multirange(&'a Multirange<ScalarValue>),
}

impl Leaf<'_> {
    fn write<S: Sink>(&self, sink: &mut S, style: Style) {
        match *self {
            Self::Scalar(value) => value.write(sink, style),
            Self::String(bytes) => sink.string(bytes, style),
            Self::Opaque(bytes) => sink.opaque(bytes, style),
            Self::Image(image, text) => write_image(image, text, sink, style),
            Self::Range(range) => write_range(range, sink, style, ScalarValue::write),
            Self::Multirange(ranges) => write_multirange(ranges, sink, style, ScalarValue::write),
        }
    }
}

pub(super) struct Styled<'a>(pub Leaf<'a>, pub Style);

impl Content for Styled<'_> {
    fn write_to<S: Sink>(&self, sink: &mut S) {
        self.0.write(sink, self.1);
    }
}

/// The fields of a record, or those of a variant with its rank.
#[derive(Clone, Copy)]
pub(super) struct Fields<'a> {
    pub literal: &'a [u8],
    pub rank: Option<u32>,
    pub fields: &'a [Field],
}

pub(super) enum Container<'a> {
    Key(Fields<'a>),
    Nested(Fields<'a>),
    List {
        element: &'a Field,
        is_sized: bool,
    },
    /// Its parts are a key and a value by turns.
    Map(&'a Field),
    Array(&'a Field, Array<Part>),
}

/// A container with its parts, each an ascending payload.
pub(super) struct Framed<'a> {
    pub container: &'a Container<'a>,
    /// It has no tag and no mask, but may be left open.
    pub style: Style,
    pub parts: &'a [Part],
    pub payloads: &'a [u8],
}

impl Framed<'_> {
    /// A payload is the same wherever it stands, but for its mask.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn part<S: Sink>(&self, part: Part, sink: &mut S, style: Style) {
        if part == Part::NULL { sink.null(style) } else { sink.opaque(part.of(self.payloads), style) }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn fields<S: Sink>(&self, fields: &[Field], parts: &[Part], sink: &mut S, frame: Frame) {
        for (field, &part) in fields.iter().zip(parts) {
            frame.write_literal(&field.literal, sink);
            self.part(part, sink, field.style_in(frame));
        }
    }
}

impl Content for Framed<'_> {
    fn write_to<S: Sink>(&self, sink: &mut S) {
        let (parts, bare) = (self.parts, self.style);
        match *self.container {
            Container::Key(Fields { literal, rank, fields }) | Container::Nested(Fields { literal, rank, fields }) => {
                let shell = Shell { literal, is_enum: rank.is_some() };
                let body = |sink: &mut S, frame: Frame| {
                    if let Some(rank) = rank {
                        frame.write_rank(rank, sink);
                    }
                    self.fields(fields, parts, sink, frame);
                };
                if let Container::Key(_) = self.container {
                    shell.write_key(sink, body)
                } else {
                    shell.write(sink, bare, body)
                }
            }
            Container::List { element, is_sized } => {
                write_list(parts, is_sized, sink, bare, |&part, sink, style| {
                    self.part(part, sink, element.as_element(style))
                });
            }
            Container::Map(entry) => write_list(parts.chunks(2), false, sink, bare, |pair, sink, style| {
                Shell::TUPLE.write(sink, style, |sink, frame| self.fields(entry.entry(), pair, sink, frame));
            }),
            Container::Array(element, ref array) => {
                write_array(array, sink, bare, |&part, sink, style| self.part(part, sink, element.as_element(style)));
            }
        }
    }
}

pub(super) fn too_long() -> Error {
    Error::too_large(format_args!("the key would be longer than the limit of {MAX_KEY_LEN} bytes"))
}

/// Appends all of `content` or nothing. It is measured first, since format 1 can double a value at each level.
pub(super) fn append(content: &impl Content, format: KeyFormat, out: &mut Vec<u8>, room: usize) -> Result<()> {
    in_format!(format, F => try_append::<F>(content, out, room)).map_err(|_: Unfit| too_long())
}
