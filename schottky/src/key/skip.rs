//! Finding where fields end from a description alone, without making their values.

use super::derived::read_rank;
use crate::{
    Error, ErrorKind, Order,
    error::Fault,
    field::{
        layout::{Element, FieldDescription, Layout, Scalar, Variant},
        reader::Reader,
        style::Style,
    },
    types::{decimal, jsonb, network},
};

/// Steps over one field. It checks the tag and what shows the field's end, and not the value.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn skip_field(element: &Element, reader: &mut Reader<'_>, style: Style) -> Result<(), Fault> {
    if element.nullable && reader.null(style) {
        return Ok(());
    }
    reader.tag(style)?;
    match element.layout.width() {
        Some(width) => reader.skip(width),
        None => skip_varying(&element.layout, reader, style.mask()),
    }
}

fn skip_varying(layout: &Layout, reader: &mut Reader<'_>, mask: u8) -> Result<(), Fault> {
    match layout {
        Layout::Enum { literal, variants } => {
            reader.literal(literal, mask)?;
            skip_fields(read_variant(variants, reader, mask)?.fields, reader, mask)
        }
        Layout::Scalar(scalar) | Layout::Narrowed(scalar, _) => match scalar {
            Scalar::Decimal => decimal::layout::skip(reader, mask),
            Scalar::IpAddress | Scalar::IpPrefix | Scalar::Network => network::skip(reader, mask),
            Scalar::Jsonb => jsonb::skip(reader, mask, 0),
            _ => reader.skip_escaped(mask),
        },
        _ => reader.skip_escaped(mask),
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn skip_fields(fields: &[FieldDescription], reader: &mut Reader<'_>, mask: u8) -> Result<(), Fault> {
    for field in fields {
        reader.literal(field.literal, mask)?;
        skip_field(&field.element, reader, Style::new(field.order, mask))?;
    }
    Ok(())
}

fn read_variant(variants: &'static [Variant], reader: &mut Reader<'_>, mask: u8) -> Result<&'static Variant, Fault> {
    let (rank, unknown) = read_rank(reader, mask)?;
    variants.iter().find(|variant| variant.rank == rank).ok_or(unknown)
}

/// Steps over a key's literal and then its top-level fields, one by one.
struct Walk<'a> {
    key: &'a [u8],
    reader: Reader<'a>,
    /// An enum's variants, until its rank is passed.
    variants: Option<&'static [Variant]>,
    fields: &'static [FieldDescription],
    passed: usize,
}

impl<'a> Walk<'a> {
    fn start(description: &Layout, key: &'a [u8]) -> Result<Self, Fault> {
        let mut reader = Reader::new(key);
        reader.literal(description.literal(), 0)?;
        let variants = if let Layout::Enum { variants, .. } = description { Some(*variants) } else { None };
        Ok(Self { key, reader, variants, fields: description.fields(), passed: 0 })
    }

    fn offset(&self) -> usize {
        self.key.len() - self.reader.remaining()
    }

    fn next_name(&self) -> Option<&'static &'static str> {
        if self.variants.is_some() { Some(&"(rank)") } else { self.fields.first().map(|field| &field.name) }
    }

    fn step(&mut self) -> Result<(), Fault> {
        if let Some(variants) = self.variants.take() {
            self.reader.tag(Style::new(Order::AscNullsLast, 0))?;
            self.fields = read_variant(variants, &mut self.reader, 0)?.fields;
        } else {
            let (field, rest) =
                self.fields.split_at_checked(1).ok_or_else(|| self.reader.fault(ErrorKind::NoSuchField))?;
            skip_fields(field, &mut self.reader, 0)?;
            self.fields = rest;
        }
        self.passed += 1;
        Ok(())
    }
}

pub(super) fn prefix_len(description: &Layout, key: &[u8], fields: usize) -> Result<usize, Error> {
    let walk = || {
        let mut walk = Walk::start(description, key)?;
        (0..fields).try_for_each(|_| walk.step())?;
        Ok(walk.offset())
    };
    walk().map_err(|fault: Fault| match fault.kind {
        ErrorKind::NoSuchField => fault.into_error(key),
        _ => locate(description, key, fault),
    })
}

/// The error for a key that is too short to hold its fields, so that stepping over them must fail.
#[cold]
#[inline(never)]
pub(super) fn too_short(description: &Layout, key: &[u8]) -> Error {
    let fields = description.fields().len().max(1);
    prefix_len(description, key, fields).err().unwrap_or(Error::new(ErrorKind::Truncated).at(key.len()))
}

/// Names the field in which a fault lies. Doing that afterwards keeps it off the path of a key that is sound.
#[cold]
#[inline(never)]
pub(super) fn locate(description: &Layout, key: &[u8], fault: Fault) -> Error {
    let error = fault.into_error(key);
    let Ok(mut walk) = Walk::start(description, key) else { return error };
    while let Some(name) = walk.next_name() {
        let index = walk.passed;
        if walk.step().is_err() || walk.offset() > fault.offset(key) {
            return error.in_field(index, Some(name));
        }
    }
    error
}
