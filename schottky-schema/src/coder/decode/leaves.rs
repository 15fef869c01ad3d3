//! Values that are shown whole: scalars, collated text, ranges and arrays.

use super::{Decoding, Read};
use crate::{
    Value,
    coder::{
        IMAGE,
        scalar::{ScalarValue, subtype},
    },
    collation::Collation,
    json::{Bracket, Printer},
    model::Type,
};
use schottky::__private::{
    Format, Owned, PrintText, Reader, Style, print_multirange, print_range, read_collated, read_image, read_multirange,
    read_range,
};

/// A value, and whether it is the text of a collation's image, which is emitted inside an object.
type Leaf<'s> = (Value<'s>, bool);

impl<'s> Decoding<'s, '_> {
    #[inline]
    pub(super) fn whole_value<F: Format>(&mut self, ty: &'s Type, reader: &mut Reader<F>, style: Style) -> Read {
        match ty {
            Type::Array(element) => self.array(element, reader, style),
            _ => self.leaf(ty, reader, style).map(|leaf| self.emit_leaf(leaf)),
        }
    }

    /// [`Self::whole_value`] for `explain`, which shows the value beside its bytes and emits nothing.
    pub(super) fn traced<F: Format>(&mut self, ty: &'s Type, reader: &mut Reader<F>, style: Style) -> Read {
        let (mut payload, mut json) = (*reader, String::new());
        payload.tag(style)?;
        let mut printer = Printer::new(&mut json, crate::coder::MAX_ROW_LEN);
        let read = self.with_output(&mut printer, |this| this.whole_value(ty, reader, style));
        if let Some(trace) = &mut self.trace {
            trace.payload(ty, payload, style, read.map(|()| (json, reader.remaining())));
        }
        read
    }

    /// A map's key, as the name of a member.
    pub(super) fn member_name<F: Format>(&mut self, reader: &mut Reader<F>, style: Style) -> Read {
        if self.trace.is_some() {
            self.mark_tag(*reader, style);
            return self.traced(&Type::TEXT, reader, style);
        }
        reader.string(style).map(|name| self.out.name(name.into()))
    }

    #[inline]
    pub(super) fn emit_leaf(&mut self, (value, is_image): Leaf<'s>) {
        if !is_image {
            return self.out.leaf(value);
        }
        self.out.open(Bracket::Object);
        self.out.name(IMAGE.into());
        self.out.leaf(value);
        self.out.close(Bracket::Object);
    }

    pub(super) fn leaf<F: Format>(&mut self, ty: &Type, reader: &mut Reader<F>, style: Style) -> Read<Leaf<'s>> {
        let text = match ty {
            &Type::TEXT => reader.string(style)?,
            Type::ByteArray(len) => {
                reader.tag(style)?;
                let bytes = (0..*len).map(|_| reader.byte(style.mask())).collect::<Read<Vec<u8>>>()?;
                self.budget.text(|out| bytes.print_text(out))?
            }
            Type::Collated(Collation { collator, deterministic: true, .. }) => {
                read_collated(*collator, reader, &mut Owned, style)?
            }
            Type::Collated(collation) => return self.image(collation, reader, style),
            Type::Range(bound) => {
                let read = |reader: &mut Reader<F>, style| ScalarValue::read(bound.ty.to_scalar(), reader, style);
                let range = read_range(reader, style, &subtype(), read)?;
                self.budget.text(|out| print_range(&range, out, ScalarValue::print))?
            }
            Type::Multirange(bound) => {
                let read = |reader: &mut Reader<F>, style| ScalarValue::read(bound.ty.to_scalar(), reader, style);
                let ranges = read_multirange(reader, style, &subtype(), read)?;
                self.budget.text(|out| print_multirange(&ranges, out, ScalarValue::print))?
            }
            _ => return Ok((self.scalar(&ScalarValue::read(ty.to_scalar(), reader, style)?)?, false)),
        };
        Ok((Value::Text(text.into()), false))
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
        Ok(form(self.budget.text(|out| value.print(out))?.into()))
    }

    fn image<F: Format>(&mut self, collation: &Collation, reader: &mut Reader<F>, style: Style) -> Read<Leaf<'s>> {
        let image = read_image(collation.collator, reader, style)?;
        // The image of `char(n)` is its text, escaped. Encoding it again shows whether this one is.
        if matches!(collation.name(), "bin" | "nopad_bin")
            && let Ok(text) = Reader::new(&image).string(Style::bare(0))
            && collation.collator.key(&text, &mut vec![0; image.len()]) == Ok(&image)
        {
            return Ok((Value::Text(text.into()), false));
        }
        Ok((Value::Text(self.budget.text(|out| image.print_text(out))?.into()), true))
    }
}
