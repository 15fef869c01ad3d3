//! Reads a key by its schema, and emits its row.

mod budget;
mod leaves;
mod lists;
mod records;

use super::{explain::Part, trace::Trace};
use crate::{
    Schema, Value,
    depth::Depth,
    error::{Error, ErrorKind, Result},
    json::Emit,
    model::{Field, ListKind, Type},
};
use budget::Budget;
use schottky::{
    __private::{Fault, Format, Reader, Style, in_format},
    KeyFormat,
};
use std::fmt;

type Read<T = ()> = Result<T, Fault>;

/// One pass over a key. `'s` is the life of the schema, from which values borrow their names.
pub(super) struct Decoding<'s, 'a> {
    schema: &'s Schema,
    key: &'a [u8],
    out: &'a mut dyn Emit<'s>,
    budget: Budget,
    /// Whether the value being read is stored in the reverse of its order.
    is_flipped: bool,
    /// The path to a fault, from the inside out.
    failed_in: Vec<String>,
    pub fault: Option<Fault>,
    pub trace: Option<&'a mut Trace>,
    /// Where the key's literal ends, and then each of its own fields, if that is wanted.
    pub ends: Option<&'a mut Vec<usize>>,
}

impl<'s, 'a> Decoding<'s, 'a> {
    pub(super) fn new(schema: &'s Schema, key: &'a [u8], out: &'a mut dyn Emit<'s>, depth: Depth) -> Self {
        let (budget, failed_in) = (Budget::new(depth), Vec::new());
        Self { schema, key, out, budget, is_flipped: false, failed_in, fault: None, trace: None, ends: None }
    }

    pub(super) fn key(&mut self, format: KeyFormat) -> Result<()> {
        let Err(fault) = in_format!(format, F => self.whole_key(&mut Reader::<F>::start(self.key))) else {
            return Ok(());
        };
        let error = self.budget.refusal.take().unwrap_or_else(|| {
            self.fault = Some(fault);
            // Encoding gives the same kind, as no such key can be written.
            let kind =
                if fault.kind == schottky::ErrorKind::TooDeep { ErrorKind::TooLarge } else { ErrorKind::InvalidKey };
            Error::new(kind, fault.kind).at(self.key.len() - fault.remaining)
        });
        Err(self.failed_in.iter().fold(error, |error, step| error.within(step)))
    }

    fn offset<F: Format>(&self, reader: &Reader<F>) -> usize {
        self.key.len() - reader.remaining()
    }

    #[inline]
    fn mark<F: Format>(&mut self, reader: &Reader<F>, part: Part, value: impl fmt::Display) {
        if let Some(trace) = &mut self.trace {
            trace.mark(reader.remaining(), part, value);
        }
    }

    /// Notes a value's tag, and leaves it for the runtime to read.
    fn mark_tag<F: Format>(&mut self, mut reader: Reader<F>, style: Style) {
        if self.trace.is_some() && style.has_tag::<F>() && reader.tag(style).is_ok() {
            self.mark(&reader, Part::Tag, "present");
        }
    }

    #[inline]
    fn within<T>(&mut self, step: impl fmt::Display, read: impl FnOnce(&mut Self) -> Read<T>) -> Read<T> {
        let outer_path = self.trace.as_mut().map(|trace| trace.enter(&step));
        let value = read(self).inspect_err(|_| self.failed_in.push(step.to_string()));
        if let (Some(trace), Some(path)) = (&mut self.trace, outer_path) {
            trace.path = path;
        }
        value
    }

    /// Lets `read` emit to `out`, with no trace.
    fn with_output(&mut self, out: &mut dyn Emit<'s>, read: impl FnOnce(&mut Decoding<'s, '_>) -> Read) -> Read {
        let mut inner =
            Decoding { is_flipped: self.is_flipped, ..Decoding::new(self.schema, self.key, out, self.budget.depth) };
        std::mem::swap(&mut inner.budget, &mut self.budget);
        let outcome = read(&mut inner);
        self.budget = inner.budget;
        self.failed_in.append(&mut inner.failed_in);
        outcome
    }

    /// A field after its literal, or an element.
    #[inline]
    fn part<F: Format>(&mut self, field: &'s Field, reader: &mut Reader<F>, style: Style) -> Read {
        if field.nullable && reader.null(style) {
            self.mark(reader, Part::Tag, "null");
            self.out.leaf(Value::Null);
            return Ok(());
        }
        self.mark_tag(*reader, style);
        let (before, descending) = (reader.remaining(), field.order.is_descending());
        self.is_flipped ^= descending;
        self.value(&field.ty, reader, style)?;
        self.is_flipped ^= descending;
        if reader.remaining() == before { self.budget.spend_on_nothing() } else { Ok(()) }
    }

    fn value<F: Format>(&mut self, ty: &'s Type, reader: &mut Reader<F>, style: Style) -> Read {
        let outer = self.budget.descend(ty)?;
        match ty {
            Type::Record { .. } | Type::Enum { .. } => self.nested(ty, reader, style),
            Type::List(entry, ListKind::Map) => self.map(entry, reader, style),
            Type::List(element, kind) => self.list(element, *kind, reader, style),
            Type::Recursive(_) => reader.recursive(|reader| self.value(self.schema.resolve(ty), reader, style)),
            _ if self.trace.is_some() => self.traced(ty, reader, style),
            _ => self.whole_value(ty, reader, style),
        }?;
        self.budget.depth = outer;
        Ok(())
    }
}
