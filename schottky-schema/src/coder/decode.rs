//! Reads a key by its schema.

use super::{
    DecodedField, ELEMENTS, IMAGE, LENGTHS, LOWER_BOUNDS, MAX_ROW_LEN,
    explain::Part,
    scalar::{ScalarValue, subtype},
    trace::Trace,
};
use crate::{
    Value,
    collation::Collation,
    error::{Error, ErrorKind, Result},
    model::{Field, Type, Variant},
};
use schottky::__private::{
    Fault, Owned, PrintText, Reader, Style, print_array, print_multirange, print_range, read_array, read_collated,
    read_image, read_list, read_multirange, read_range, read_rank,
};
use std::fmt;

type Read<T> = Result<T, Fault>;

/// One pass over a key. `'s` is the life of the schema, from which values borrow their names.
pub(super) struct Decoding<'s> {
    key_len: usize,
    /// How much more text the row may have, or `None` once it has had too much. Eight bytes of a decimal can print as
    /// 131,072 digits, and a list repeats the names of its elements' fields.
    allowance: Option<usize>,
    /// The path to a fault, from the inside out.
    failed_in: Vec<String>,
    pub trace: Option<Box<Trace>>,
    /// The key's own fields, if they are wanted.
    pub fields: Option<Vec<DecodedField<'s>>>,
}

/// Text that refuses to grow past a length.
struct Capped(String, usize);

impl fmt::Write for Capped {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        if text.len() > self.1 - self.0.len() { Err(fmt::Error) } else { self.0.write_str(text) }
    }
}

/// It only carries the failure out: the spent allowance tells the cause.
const TOO_MUCH_TEXT: Fault = Fault { kind: schottky::ErrorKind::BufferTooSmall, remaining: 0 };

impl<'s> Decoding<'s> {
    pub(super) fn new(key: &[u8]) -> Self {
        Self { key_len: key.len(), allowance: Some(MAX_ROW_LEN), failed_in: Vec::new(), trace: None, fields: None }
    }

    pub(super) fn key(&mut self, root: &'s Type, key: &[u8]) -> Result<Value<'s>> {
        let mut reader = Reader::new(key);
        self.whole(root, &mut reader, true).and_then(|row| reader.finish().map(|()| row)).map_err(|fault| {
            let error = match self.allowance {
                Some(_) => Error::new(ErrorKind::InvalidKey, fault.kind).at(fault.offset(key)),
                None => Error::too_large(format_args!("the row has more than {MAX_ROW_LEN} bytes of text")),
            };
            self.failed_in.iter().fold(error, |error, step| error.within(step))
        })
    }

    fn spend(&mut self, len: usize) -> Read<()> {
        self.allowance = self.allowance.and_then(|left| left.checked_sub(len));
        self.allowance.map(drop).ok_or(TOO_MUCH_TEXT)
    }

    fn text(&mut self, print: impl FnOnce(&mut dyn fmt::Write) -> fmt::Result) -> Read<String> {
        let mut text = Capped(String::with_capacity(24), self.allowance.unwrap_or(0));
        let len = print(&mut text).map_or(usize::MAX, |()| text.0.len());
        self.spend(len).map(|()| text.0)
    }

    fn mark(&mut self, reader: &Reader, part: Part, value: impl fmt::Display) {
        if let Some(trace) = &mut self.trace {
            trace.mark(reader, part, value);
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

    #[inline]
    fn literal(&mut self, literal: &[u8], reader: &mut Reader, mask: u8) -> Read<()> {
        if !literal.is_empty() {
            reader.literal(literal, mask)?;
            self.mark(reader, Part::Prefix, "");
        }
        Ok(())
    }

    /// A record or an enum, laid out as a whole key.
    fn whole(&mut self, ty: &'s Type, reader: &mut Reader, is_root: bool) -> Read<Value<'s>> {
        match ty {
            Type::Record { literal, fields } => {
                self.literal(literal, reader, 0)?;
                self.record(fields, reader, 0, is_root)
            }
            Type::Enum { literal, variants } => {
                self.literal(literal, reader, 0)?;
                let start = *reader;
                reader.tag(Style::INNER)?;
                self.mark(reader, Part::Tag, "present");
                self.variant(variants, reader, 0, Some(start))
            }
            _ => unreachable!("a key is a record or an enum"),
        }
    }

    #[inline]
    fn keep(&mut self, name: &'s str, start: &Reader, end: &Reader, value: &Value<'s>) {
        if let Some(fields) = &mut self.fields {
            let span = self.key_len - start.remaining()..self.key_len - end.remaining();
            fields.push(DecodedField { name, span, value: value.clone() });
        }
    }

    fn record(&mut self, fields: &'s [Field], reader: &mut Reader, mask: u8, is_root: bool) -> Read<Value<'s>> {
        let mut members = Vec::with_capacity(fields.len());
        for Field { name, literal, order, element } in fields {
            let start = *reader;
            let value = self.within(name, |this| {
                this.spend(name.len())?;
                this.literal(literal, reader, mask)?;
                this.element(&element.ty, element.nullable, reader, Style::new(*order, mask))
            })?;
            if is_root {
                self.keep(name, &start, reader, &value);
            }
            members.push((name.into(), value));
        }
        Ok(Value::Object(members))
    }

    /// `root_tag` is where the tag is, for an enum that is the whole key.
    fn variant(
        &mut self,
        variants: &'s [Variant],
        reader: &mut Reader,
        mask: u8,
        root_tag: Option<Reader>,
    ) -> Read<Value<'s>> {
        let (rank, unknown) = read_rank(reader, mask)?;
        let index = variants.binary_search_by_key(&rank, |variant| variant.rank).map_err(|_| unknown)?;
        let Variant { name, fields, .. } = &variants[index];
        self.spend(name.len())?;
        let named = Value::Text(name.into());
        self.mark(reader, Part::Rank, &named);
        if let Some(start) = root_tag {
            self.keep("", &start, reader, &named);
        }
        if fields.is_empty() {
            return Ok(named);
        }
        let fields = self.within(name, |this| this.record(fields, reader, mask, root_tag.is_some()))?;
        Ok(Value::Object(vec![(name.into(), fields)]))
    }

    #[inline(always)]
    fn element(&mut self, ty: &'s Type, nullable: bool, reader: &mut Reader, style: Style) -> Read<Value<'s>> {
        if nullable && reader.null(style) {
            self.mark(reader, Part::Tag, "null");
            return Ok(Value::Null);
        }
        match *ty {
            // The usual fields, when nobody is watching.
            Type::TEXT if self.trace.is_none() => Ok(Value::Text(reader.field::<String, _>(&mut Owned, style)?.into())),
            Type::Scalar(scalar, domain) if self.trace.is_none() => {
                self.scalar(&ScalarValue::read((scalar, domain), reader, style)?)
            }
            _ => self.present(ty, reader, style),
        }
    }

    fn present(&mut self, ty: &'s Type, reader: &mut Reader, style: Style) -> Read<Value<'s>> {
        let mut payload = *reader;
        payload.tag(style)?;
        self.mark(&payload, Part::Tag, "present");
        let value = match ty {
            Type::Record { .. } => reader.nested(style, |reader| self.whole(ty, reader, false))?,
            Type::List { element, len } => {
                let mut items = Vec::new();
                let mut end = None;
                read_list(reader, style, |reader, style| {
                    if Some(items.len()) == *len {
                        return Err(reader.fault(schottky::ErrorKind::WrongLength));
                    }
                    let read = |this: &mut Self| this.element(&element.ty, element.nullable, reader, style);
                    items.push(self.within(format_args!("[{}]", items.len()), read)?);
                    end = Some(reader.remaining());
                    Ok(())
                })?;
                if len.is_some_and(|len| len != items.len()) {
                    return Err(Fault {
                        kind: schottky::ErrorKind::WrongLength,
                        remaining: end.unwrap_or(payload.remaining()),
                    });
                }
                Value::List(items)
            }
            Type::Enum { literal, variants } => {
                *reader = payload;
                self.literal(literal, reader, style.mask())?;
                return self.variant(variants, reader, style.mask(), None);
            }
            _ => {
                // An array's elements are not traced: it is shown as one value, as a range is.
                let mut trace = self.trace.take();
                let value = self.leaf(ty, reader, style);
                if let Some(trace) = &mut trace {
                    trace.payload(ty, payload, style.mask(), value.as_ref().map(|value| (value, reader.remaining())));
                }
                self.trace = trace;
                return value;
            }
        };
        self.mark(reader, Part::Terminator, "");
        Ok(value)
    }

    fn leaf(&mut self, ty: &'s Type, reader: &mut Reader, style: Style) -> Read<Value<'s>> {
        let text = match ty {
            &Type::TEXT => return reader.field::<String, _>(&mut Owned, style).map(|text| Value::Text(text.into())),
            Type::ByteArray(len) => {
                reader.tag(style)?;
                let bytes = (0..*len).map(|_| reader.byte(style.mask())).collect::<Read<Vec<u8>>>()?;
                self.text(|out| bytes.print_text(out))?
            }
            Type::Collated(Collation { collator, deterministic: true, .. }) => {
                read_collated(*collator, reader, &mut Owned, style)?
            }
            Type::Collated(collation) => return self.image(collation, reader, style),
            Type::Array(element) => return self.array(element, reader, style),
            Type::Range(bound) => {
                let range = read_range(reader, style, &subtype(), |reader, style| {
                    ScalarValue::read(bound.to_scalar(), reader, style)
                })?;
                self.text(|out| print_range(&range, out, ScalarValue::print))?
            }
            Type::Multirange(bound) => {
                let read = |reader: &mut Reader, style| ScalarValue::read(bound.to_scalar(), reader, style);
                let ranges = read_multirange(reader, style, &subtype(), read)?;
                self.text(|out| print_multirange(&ranges, out, ScalarValue::print))?
            }
            _ => return self.scalar(&ScalarValue::read(ty.to_scalar(), reader, style)?),
        };
        Ok(Value::Text(text.into()))
    }

    /// A JSON number where that survives a reader who takes each one for an `f64`, and otherwise text.
    fn scalar(&mut self, value: &ScalarValue) -> Read<Value<'s>> {
        if let Some(integer) = value.to_i64().filter(|integer| integer.unsigned_abs() < 1 << f64::MANTISSA_DIGITS) {
            return Ok(Value::Number(integer.to_string().into()));
        }
        let form = match *value {
            ScalarValue::Bool(truth) => return Ok(Value::Bool(truth)),
            ScalarValue::F32(float) if float.is_finite() => Value::Number,
            ScalarValue::F64(float) if float.is_finite() => Value::Number,
            _ => Value::Text,
        };
        Ok(form(self.text(|out| value.print(out))?.into()))
    }

    fn image(&mut self, collation: &Collation, reader: &mut Reader, style: Style) -> Read<Value<'s>> {
        let image: Vec<u8> = read_image(collation.collator, reader, &mut Owned, style)?;
        // The image of `char(n)` is its text, escaped. Encoding it again shows whether this one is.
        if matches!(collation.name(), "bin" | "nopad_bin")
            && let Ok(text) = Reader::new(&image).string(0)
            && collation.collator.key(&text, &mut vec![0; image.len()]) == Ok(&image)
        {
            return Ok(Value::Text(text.into()));
        }
        Ok(Value::Object(vec![(IMAGE.into(), Value::Text(self.text(|out| image.print_text(out))?.into()))]))
    }

    fn array(&mut self, ty: &'s Type, reader: &mut Reader, style: Style) -> Read<Value<'s>> {
        let array = read_array(reader, style, |reader, style| {
            self.within("[]", |this| this.element(ty, false, reader, style))
        })?;
        // Text inside text doubles its quotes at each level, and some values have none, so those stay JSON.
        let is_composite = matches!(ty, Type::List { .. } | Type::Array(_) | Type::Record { .. } | Type::Enum { .. });
        if !is_composite && !array.elements().iter().any(|element| matches!(element, Some(Value::Object(_)))) {
            let print = |element: &Value, out: &mut dyn fmt::Write| match element {
                Value::Bool(truth) => truth.print_text(out),
                Value::Text(text) | Value::Number(text) => out.write_str(text),
                _ => unreachable!("no other value is left"),
            };
            return Ok(Value::Text(self.text(|out| print_array(&array, out, print))?.into()));
        }
        let numbers = |numbers: &[i32]| {
            Value::List(numbers.iter().map(|number| Value::Number(number.to_string().into())).collect())
        };
        let shape =
            (!matches!(array.lower_bounds(), [] | [1])).then(|| [array.lengths(), array.lower_bounds()].map(numbers));
        let elements =
            Value::List(array.into_elements().into_iter().map(|element| element.unwrap_or(Value::Null)).collect());
        Ok(match shape {
            None => elements,
            Some([lengths, lower_bounds]) => Value::Object(vec![
                (ELEMENTS.into(), elements),
                (LENGTHS.into(), lengths),
                (LOWER_BOUNDS.into(), lower_bounds),
            ]),
        })
    }
}
