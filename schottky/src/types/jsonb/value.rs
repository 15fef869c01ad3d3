//! A `jsonb` value, which is kept as its payload.

use super::{Kind, read_kind};
use crate::{
    ErrorKind,
    error::Fault,
    field::{
        Field,
        fixed::Fixed,
        layout::{Layout, Scalar},
        operand,
        read::ReadField,
        reader::Reader,
        sink::{self, Content, Sink},
        style::Style,
    },
    types::{DecimalRef, by_key::ordered_by},
};
use alloc::{borrow::Cow, string::String, vec::Vec};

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
    /// How many places to print of each number in turn. It is no part of the value, so a decoded one has none.
    pub(in crate::types) scales: Vec<u16>,
}

/// A value on its way from text. No container has more than `u32::MAX` members, and no string holds U+0000.
pub(in crate::types) enum Tree<'a> {
    Bare(Kind),
    String(Cow<'a, str>),
    Number(DecimalRef<'a>),
    Array(Vec<Self>),
    Object(Vec<(Cow<'a, str>, Self)>),
}

/// Where a key stands in its object.
fn key_rank(key: &str) -> (usize, &str) {
    (key.len(), key)
}

/// One step of a payload.
enum Piece<'a> {
    Kind(Kind, u32),
    Text(&'a str),
    Number(DecimalRef<'a>),
}

impl Content for Piece<'_> {
    fn write_to<S: Sink>(&self, sink: &mut S) {
        match *self {
            Self::Kind(kind, count) => {
                sink.put([kind as u8], 0);
                sink.put_if(matches!(kind, Kind::Array | Kind::Object), count.to_payload(), 0);
            }
            Self::Text(text) => sink.string(text.as_bytes(), 0),
            Self::Number(number) => number.write_payload(sink, 0),
        }
    }
}

impl Jsonb {
    const BLANK: Self = Self { payload: Vec::new(), scales: Vec::new() };

    pub(in crate::types) fn from_tree(tree: Tree<'_>) -> Self {
        let mut jsonb = Self::BLANK;
        match tree {
            Tree::Array(values) if values.is_empty() => jsonb.push(Piece::Kind(Kind::EmptyDocument, 0)),
            _ => jsonb.push_tree(tree),
        }
        jsonb
    }

    fn push(&mut self, piece: Piece<'_>) {
        sink::append(&piece, &mut self.payload);
    }

    fn push_tree(&mut self, tree: Tree<'_>) {
        match tree {
            Tree::Bare(kind) => self.push(Piece::Kind(kind, 0)),
            Tree::String(text) => {
                self.push(Piece::Kind(Kind::String, 0));
                self.push(Piece::Text(&text));
            }
            Tree::Number(number) => {
                self.push(Piece::Kind(Kind::Number, 0));
                self.push(Piece::Number(number));
                self.scales.push(number.scale);
            }
            Tree::Array(values) => {
                self.push(Piece::Kind(Kind::Array, values.len() as u32));
                values.into_iter().for_each(|value| self.push_tree(value));
            }
            Tree::Object(mut pairs) => {
                // The sort is stable and `dedup_by` keeps the first, so reversing makes the last of equal keys win.
                pairs.reverse();
                pairs.sort_by(|a, b| key_rank(&a.0).cmp(&key_rank(&b.0)));
                pairs.dedup_by(|a, b| a.0 == b.0);
                self.push(Piece::Kind(Kind::Object, pairs.len() as u32));
                for (key, value) in pairs {
                    self.push(Piece::Text(&key));
                    self.push_tree(value);
                }
            }
        }
    }

    fn copy_text(&mut self, reader: &mut Reader<'_>, mask: u8) -> Result<String, Fault> {
        let start = *reader;
        let text = reader.string(mask)?;
        if text.contains('\0') {
            return Err(start.fault(ErrorKind::OutOfDomain));
        }
        self.push(Piece::Text(&text));
        Ok(text)
    }

    /// Checks and copies a value that is inside `depth` containers.
    fn copy_value(&mut self, reader: &mut Reader<'_>, mask: u8, depth: usize) -> Result<(), Fault> {
        let start = *reader;
        let (kind, count) = read_kind(reader, mask, depth)?;
        self.push(Piece::Kind(kind, count));
        match kind {
            Kind::String => drop(self.copy_text(reader, mask)?),
            Kind::Number => match DecimalRef::read_payload(reader, mask)? {
                number if number.is_finite() => self.push(Piece::Number(number)),
                _ => return Err(start.fault(ErrorKind::OutOfDomain)),
            },
            _ => {}
        }
        let mut previous = None::<String>;
        for _ in 0..count {
            if kind == Kind::Object {
                let start = *reader;
                let key = self.copy_text(reader, mask)?;
                if previous.is_some_and(|previous| key_rank(&previous) >= key_rank(&key)) {
                    return Err(start.fault(ErrorKind::NotCanonical));
                }
                previous = Some(key);
            }
            self.copy_value(reader, mask, depth + 1)?;
        }
        Ok(())
    }
}

ordered_by!([] Jsonb, |a, b| a.payload.cmp(&b.payload));

impl Field for Jsonb {
    const LAYOUT: Layout = Layout::Scalar(Scalar::Jsonb);
    operand!(by reference);

    #[inline]
    fn write_field<S: Sink>(&self, sink: &mut S, style: Style) {
        sink.tag(style);
        sink.put_slice(&self.payload, style.mask());
    }
}

impl<'de, M> ReadField<'de, M> for Jsonb {
    fn read_field(reader: &mut Reader<'de>, _: &mut M, style: Style) -> Result<Self, Fault> {
        reader.tag(style)?;
        // The hint is of where the field ends, and would have each string inside taken for all the rest.
        reader.expect_tail(None);
        let mut jsonb = Self::BLANK;
        jsonb.copy_value(reader, style.mask(), 0)?;
        Ok(jsonb)
    }
}
