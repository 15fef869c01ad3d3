//! A `jsonb` value, which is kept as its payload in format 1.

use super::{Kind, read_kind};
use crate::{
    ErrorKind, KeyFormat,
    field::prelude::*,
    format::{Content, Format1, scratch::Scratch, sink},
    layout::Scalar,
    types::{DecimalRef, by_key::ordered_by},
};
use alloc::{string::String, vec::Vec};

/// PostgreSQL's `jsonb`, in its order under the C collation: null, strings, numbers, booleans, arrays, objects.
///
/// As there, the empty array comes first of all, a container with more members is the greater, the last of two equal
/// keys wins, and U+0000 is refused. Nesting stops at 128.
///
/// ```
/// use schottky::types::Jsonb;
///
/// let json: Jsonb = r#"{"size":1.0,"id":[]}"#.parse()?;
/// assert_eq!(json.to_string(), r#"{"id": [], "size": 1.0}"#);
/// assert_eq!(json, r#"{"id": [], "size": 1}"#.parse()?);
/// assert!("[9]".parse::<Jsonb>()? < "[1, 1]".parse()?);
/// # Ok::<(), schottky::types::ValueError>(())
/// ```
#[derive(Clone)]
pub struct Jsonb {
    pub(in crate::types) payload: Vec<u8>,
    /// For the numbers that were written with trailing zeros, in order. It is no part of the value, so a decoded one
    /// has none.
    pub(in crate::types) scales: Vec<Scale>,
}

/// Where a number lies in the payload, and how many places to print of it.
#[derive(Clone, Copy)]
pub(in crate::types) struct Scale(u64);

impl Scale {
    pub fn new(offset: usize, places: u16) -> Self {
        Self((offset as u64) << u16::BITS | u64::from(places))
    }

    pub fn offset(self) -> usize {
        (self.0 >> u16::BITS) as usize
    }

    pub fn places(self) -> u16 {
        self.0 as u16
    }
}

/// Where a key stands in its object.
pub(super) fn key_rank(key: &[u8]) -> (usize, &[u8]) {
    (key.len(), key)
}

/// One step of a payload.
#[derive(Clone, Copy)]
pub(in crate::types) enum Piece<'a> {
    Kind(Kind, u32),
    Text(&'a str),
    Number(DecimalRef<'a>),
}

impl Piece<'_> {
    fn write<S: Sink>(self, sink: &mut S, style: Style) {
        match self {
            Self::Kind(kind @ (Kind::Array | Kind::Object), count) => {
                (kind as u8).write_plain(sink, style);
                count.write_plain(sink, style);
            }
            Self::Kind(kind, _) => (kind as u8).write_plain(sink, style),
            Self::Text(text) => text.write_plain(sink, style),
            Self::Number(number) => number.write_plain(sink, style),
        }
    }
}

impl Content for Piece<'_> {
    fn write_to<S: Sink>(&self, sink: &mut S) {
        self.write(sink, Style::bare(0));
    }
}

/// Checks a value that is inside `depth` containers, and hands `take` its pieces. `text` reads each string.
fn walk<'de, F: Format, T: AsRef<str>>(
    reader: &mut Reader<'de, F>,
    (mask, depth): (u8, usize),
    text: &impl Fn(&mut Reader<'de, F>) -> Result<T, Fault>,
    take: &mut impl FnMut(Piece<'_>),
) -> Result<(), Fault> {
    let checked_text = |reader: &mut Reader<'de, F>| {
        let start = *reader;
        Some(text(reader)?)
            .filter(|text| !text.as_ref().contains('\0'))
            .ok_or_else(|| start.fault(ErrorKind::OutOfDomain))
    };
    let start = *reader;
    let (kind, count) = read_kind(reader, mask, depth)?;
    take(Piece::Kind(kind, count));
    match kind {
        Kind::String => take(Piece::Text(checked_text(reader)?.as_ref())),
        Kind::Number => match DecimalRef::read(reader, Style::bare(mask))? {
            number if number.is_finite() => take(Piece::Number(number)),
            _ => return Err(start.fault(ErrorKind::OutOfDomain)),
        },
        _ => {}
    }
    let mut previous = None::<T>;
    for _ in 0..count {
        if kind == Kind::Object {
            let start = *reader;
            let key = checked_text(reader)?;
            if previous.is_some_and(|last| key_rank(last.as_ref().as_bytes()) >= key_rank(key.as_ref().as_bytes())) {
                return Err(start.fault(ErrorKind::NotCanonical));
            }
            take(Piece::Text(key.as_ref()));
            previous = Some(key);
        }
        walk(reader, (mask, depth + 1), text, take)?;
    }
    Ok(())
}

/// A string of a payload, which needs no scratch since it holds no zero.
pub(in crate::types) fn plain_text<'a>(reader: &mut Reader<'a>) -> Result<&'a str, Fault> {
    reader.str_in(Style::bare(0), &mut Scratch::new(&mut []))
}

ordered_by!([] Jsonb, |a, b| a.payload.cmp(&b.payload));

impl Field for Jsonb {
    const LAYOUT: Layout = Layout::Scalar(Scalar::Jsonb);
    operand!(by reference);

    #[inline]
    fn write_field<S: Sink>(&self, sink: &mut S, style: Style) {
        if S::Format::NAME == KeyFormat::Classic {
            return sink.opaque(&self.payload, style);
        }
        sink.tag(style);
        // At worst, each byte of a string needs an escape.
        sink.at_most(2 * self.payload.len(), |sink| {
            let mut write = |piece: Piece<'_>| piece.write(sink, Style::bare(style.mask()));
            walk(&mut Reader::new(&self.payload), (0, 0), &plain_text, &mut write)
                .expect("it was checked when it was made");
        });
    }
}

impl<'de, M> ReadField<'de, M> for Jsonb {
    fn read_field<F: Format>(reader: &mut Reader<'de, F>, _: &mut M, style: Style) -> Result<Self, Fault> {
        reader.tag(style)?;
        // The hint is of where the field ends, and would have each string inside taken for all the rest.
        reader.tail = None;
        let mut payload = Vec::new();
        let text = |reader: &mut Reader<'de, F>| -> Result<String, Fault> { reader.string(Style::bare(style.mask())) };
        walk(reader, (style.mask(), 0), &text, &mut |piece| sink::append::<Format1>(&piece, &mut payload))?;
        Ok(Self { payload, scales: Vec::new() })
    }
}
