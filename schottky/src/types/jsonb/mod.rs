//! `jsonb`: a byte for each value's kind, in PostgreSQL's order of kinds, then its content.
//!
//! A container's count comes before its members, because PostgreSQL ranks the longer container higher.

#[cfg(feature = "jsonb")]
pub(super) mod draft;
#[cfg(feature = "jsonb")]
pub(super) mod value;

use crate::{
    ErrorKind,
    error::Fault,
    field::fixed,
    format::{Format, Reader, Style, decimal},
};

/// How many arrays and objects a value may be inside.
pub(super) const MAX_NESTING: usize = 128;

/// The kinds of value, in order. Each is stored as its discriminant.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    /// The empty array at the top level, which PostgreSQL sorts below null.
    EmptyDocument,
    Null,
    String,
    Number,
    False,
    True,
    Array,
    Object,
}

/// Reads the kind of a value that is inside `depth` containers, and how many members it has.
pub(super) fn read_kind<F: Format>(reader: &mut Reader<'_, F>, mask: u8, depth: usize) -> Result<(Kind, u32), Fault> {
    use Kind::*;
    let start = *reader;
    let kinds = [EmptyDocument, Null, String, Number, False, True, Array, Object];
    let kind = *kinds.get(usize::from(reader.byte(mask)?)).ok_or_else(|| start.fault(ErrorKind::OutOfDomain))?;
    let count = match kind {
        Array | Object if depth == MAX_NESTING => return Err(start.fault(ErrorKind::TooDeep)),
        Array | Object => fixed::read(reader, Style::bare(mask))?,
        _ => 0,
    };
    match (kind, count, depth) {
        (EmptyDocument, _, 1..) | (Array, 0, 0) => Err(start.fault(ErrorKind::NotCanonical)),
        _ => Ok((kind, count)),
    }
}

/// Steps over a field.
pub(crate) fn skip<F: Format>(reader: &mut Reader<'_, F>, style: Style) -> Result<(), Fault> {
    reader.tag(style)?;
    skip_value(reader, style.mask(), 0)
}

fn skip_value<F: Format>(reader: &mut Reader<'_, F>, mask: u8, depth: usize) -> Result<(), Fault> {
    match read_kind(reader, mask, depth)? {
        (Kind::String, _) => reader.skip_escaped(mask),
        (Kind::Number, _) => decimal::read(reader, Style::bare(mask), |_, _| {}).map(drop),
        (kind, count) => (0..count).try_for_each(|_| {
            if kind == Kind::Object {
                reader.skip_escaped(mask)?;
            }
            skip_value(reader, mask, depth + 1)
        }),
    }
}
