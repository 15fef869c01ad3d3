//! Checks a row against its schema, and writes its key from the inside out.
//!
//! Each value becomes its payload as soon as it is checked, and a container's payload then replaces those of its parts.
//! So memory follows the length of the key, which has a limit, and not the size of the row.

mod content;
mod leaves;
mod lists;
mod source;

pub(super) use source::Source;

use super::MAX_KEY_LEN;
use crate::{
    Schema,
    depth::Depth,
    error::{Error, Result},
    model::{Field, ListKind, Modifier, Type, Variant},
    printable::excerpt,
};
use content::{Container, Fields, Framed, Leaf, Part, Styled, append};
use schottky::{
    __private::{Frame, MAX_RECURSION, Style, parse_record},
    KeyFormat, Order,
};
use source::{Items, Texts, View};

/// The most text that may be in the middle of being unquoted, counted once for each level that it is inside.
const MAX_UNQUOTED_LEN: usize = 32 << 20;

pub(super) struct Encoding<'s> {
    schema: &'s Schema,
    format: KeyFormat,
    /// The payloads whose container is not yet whole. Each byte here will be a byte of the key.
    payloads: Vec<u8>,
    parts: Vec<Part>,
    scratch: Vec<u8>,
    unquoted_len: usize,
    recursion: u32,
    /// A constant in a query need not meet its column's limit.
    has_limits: bool,
}

/// How many payload bytes and parts there were before a container's.
#[derive(Clone, Copy)]
struct Mark {
    payloads: usize,
    parts: usize,
}

#[inline]
fn payload_style(field: &Field, is_key: bool) -> Style {
    Frame::KEY.field(Order::AscNullsLast, field.fixed, field.raw && is_key).untagged()
}

fn expect_count(what: &str, expected: usize, found: usize) -> Result<()> {
    if expected == found {
        return Ok(());
    }
    let plural = if expected == 1 { "" } else { "s" };
    Err(Error::value(format_args!("expected {expected} {what}{plural}, found {found}")))
}

pub(crate) fn variant_named<'a>(variants: &'a [Variant], name: &str) -> Result<&'a Variant> {
    let variant = variants.iter().find(|variant| variant.name == name);
    variant.ok_or_else(|| Error::value(format_args!("no variant is named {}", excerpt(name))))
}

impl<'s> Encoding<'s> {
    pub(super) fn new(schema: &'s Schema, format: KeyFormat) -> Self {
        let (payloads, parts) = (Vec::with_capacity(256), Vec::with_capacity(16));
        let recursion = matches!(schema.root, Type::Recursive(_)).into();
        Self { schema, format, payloads, parts, scratch: Vec::new(), unquoted_len: 0, recursion, has_limits: true }
    }

    /// Appends the key of `row`, or nothing.
    pub(super) fn key(mut self, row: Source, out: &mut Vec<u8>, depth: Depth) -> Result<()> {
        let ty = self.schema.key();
        if matches!(ty, Type::Record { .. }) && !matches!(row.view()?, View::List(_) | View::Object(_)) {
            return Err(row.mismatch("a row, as an array or an object"));
        }
        let container = &Container::Key(self.members(ty, row, depth.deeper_by(ty.json_levels())?)?);
        append(
            &Framed { container, style: Style::bare(0), parts: &self.parts, payloads: &self.payloads },
            self.format,
            out,
            MAX_KEY_LEN,
        )
    }

    /// The payload of one of the key's own fields.
    pub(super) fn alone(
        mut self,
        field: &'s Field,
        source: Source,
        restyle: fn(Style) -> Style,
        depth: Depth,
    ) -> Result<Vec<u8>> {
        self.has_limits = false;
        self.payload(&field.ty, field.modifier, source, restyle(payload_style(field, true)), depth)
            .map(|()| self.payloads)
    }

    /// Adds a part for a field or an element.
    #[inline]
    fn part(&mut self, field: &'s Field, is_key: bool, source: Source, depth: Depth) -> Result<()> {
        if source.is_null() {
            self.parts.push(Part::NULL);
            return if field.nullable { Ok(()) } else { Err(Error::value("it cannot be null")) };
        }
        let start = self.payloads.len() as u32;
        self.payload(&field.ty, field.modifier, source, payload_style(field, is_key), depth)?;
        self.parts.push(Part { start, end: self.payloads.len() as u32 });
        Ok(())
    }

    fn payload(
        &mut self,
        ty: &'s Type,
        mut modifier: Modifier,
        source: Source,
        style: Style,
        depth: Depth,
    ) -> Result<()> {
        modifier.limit.take_if(|_| !self.has_limits);
        let mark = Mark { payloads: self.payloads.len(), parts: self.parts.len() };
        let depth = depth.deeper_by(ty.json_levels())?;
        let container = match ty {
            Type::Record { .. } | Type::Enum { .. } => Container::Nested(self.members(ty, source, depth)?),
            Type::List(entry, ListKind::Map) => self.map(entry, source, depth)?,
            Type::List(element, kind) => self.list(ty, element, *kind, source, depth)?,
            Type::Array(element) => self.array(ty, element, source, depth)?,
            Type::Recursive(_) => return self.recursive(ty, source, style, depth),
            _ => return leaves::with_leaf(ty, modifier, source, &mut |leaf| self.leaf(leaf, style)),
        };
        self.frame(&container, style, mark)
    }

    fn recursive(&mut self, ty: &'s Type, source: Source, style: Style, depth: Depth) -> Result<()> {
        if self.recursion == MAX_RECURSION {
            return Err(Error::too_large(format_args!(
                "more than {MAX_RECURSION} recursive values lie inside one another"
            )));
        }
        self.recursion += 1;
        self.payload(self.schema.resolve(ty), Modifier::default(), source, style, depth)?;
        self.recursion -= 1;
        Ok(())
    }

    fn leaf(&mut self, leaf: Leaf, style: Style) -> Result<()> {
        let room = MAX_KEY_LEN - self.payloads.len();
        append(&Styled(leaf, style), self.format, &mut self.payloads, room)
    }

    /// Replaces the parts since `mark` with the payload of their container.
    fn frame(&mut self, container: &Container, style: Style, mark: Mark) -> Result<()> {
        let framed = Framed { container, style, parts: &self.parts[mark.parts..], payloads: &self.payloads };
        self.scratch.clear();
        append(&framed, self.format, &mut self.scratch, MAX_KEY_LEN - mark.payloads)?;
        self.parts.truncate(mark.parts);
        self.payloads.truncate(mark.payloads);
        self.payloads.extend_from_slice(&self.scratch);
        Ok(())
    }

    /// Lets `read` take apart `text`, whose members it will hold a copy of.
    fn unquoting<T>(&mut self, text: &str, read: impl FnOnce(&mut Self, Texts) -> Result<T>) -> Result<T> {
        self.unquoted_len += text.len();
        if self.unquoted_len > MAX_UNQUOTED_LEN {
            return Err(Error::too_large(format_args!(
                "arrays and records written as text have more than {MAX_UNQUOTED_LEN} bytes inside one another; write them as JSON"
            )));
        }
        let value = read(self, Texts::default());
        self.unquoted_len -= text.len();
        value
    }

    /// Adds the parts of a record or of an enum's value.
    fn members(&mut self, ty: &'s Type, source: Source, depth: Depth) -> Result<Fields<'s>> {
        // A recursive type is both the key and nested in it, and only the outermost starts with nothing around it.
        let is_key = std::ptr::eq(ty, self.schema.key()) && self.recursion <= 1;
        let Type::Enum { literal, variants } = ty else {
            self.fields(ty.fields(), is_key, source, depth)?;
            return Ok(Fields { literal: ty.literal(), rank: None, fields: ty.fields() });
        };
        let (variant, values) = choose_variant(variants, source)?;
        if let Some(values) = values {
            self.fields(&variant.fields, is_key, values, depth).map_err(|error| error.within(&variant.name))?;
        }
        Ok(Fields { literal, rank: Some(variant.rank), fields: &variant.fields })
    }

    fn fields(&mut self, fields: &'s [Field], is_key: bool, source: Source, depth: Depth) -> Result<()> {
        let text = match source.view()? {
            View::List(items) => return self.fields_in_order(fields, is_key, items, depth),
            View::Object(members) => {
                let values = members.by_name(fields, |field| &field.name)?;
                return fields
                    .iter()
                    .zip(values)
                    .try_for_each(|(field, value)| self.field(field, is_key, value, depth));
            }
            View::Text(text) => text,
            View::Member(text) => text.into(),
            _ => return Err(source.mismatch("fields, as an array or an object")),
        };
        self.unquoting(&text, |this, mut texts| {
            let ends = parse_record(&text, fields.len(), |_, member| texts.push(member))?;
            this.fields_in_order(fields, is_key, texts.items(&ends), depth)
        })
    }

    fn fields_in_order(&mut self, fields: &'s [Field], is_key: bool, items: Items, depth: Depth) -> Result<()> {
        let (mut rest, before) = (items.clone(), self.parts.len());
        let added = fields.iter().zip(&mut rest).try_for_each(|(field, value)| self.field(field, is_key, value, depth));
        if added.is_ok() && self.parts.len() - before == fields.len() && rest.next().is_none() {
            return Ok(());
        }
        // A wrong count explains any other fault.
        let count = items.count();
        match fields.get(count) {
            Some(missing) => Err(Error::value("it is missing").within(&missing.name)),
            None => expect_count("value", fields.len(), count).and(added),
        }
    }

    #[inline]
    fn field(&mut self, field: &'s Field, is_key: bool, source: Source, depth: Depth) -> Result<()> {
        self.part(field, is_key, source, depth).map_err(|error| error.within(&field.name))
    }
}

/// The variant that `source` names, and its fields if they are given.
fn choose_variant<'s, 'a>(variants: &'s [Variant], source: Source<'a>) -> Result<(&'s Variant, Option<Source<'a>>)> {
    let mismatch = || source.mismatch("a variant's name, or an object with that as its one key");
    let name = match source.view()? {
        View::Text(name) => name,
        View::Member(name) => name.into(),
        View::Object(mut members) => {
            let (Some((name, fields)), None) = (members.next()?, members.next()?) else { return Err(mismatch()) };
            return Ok((variant_named(variants, &name)?, Some(fields)));
        }
        _ => return Err(mismatch()),
    };
    match variant_named(variants, &name)? {
        variant if variant.fields.is_empty() => Ok((variant, None)),
        _ => Err(Error::value(format_args!("the variant has fields: write {{\"{name}\": [..]}}"))),
    }
}
