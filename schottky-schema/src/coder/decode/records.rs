//! Records and enums, as whole keys and as fields.

use super::{Decoding, Read};
use crate::{
    Value,
    coder::explain::Part,
    json::Bracket,
    model::{Field, Type, Variant},
};
use schottky::__private::{Format, Frame, Reader, Shell, Style};

fn shell(ty: &Type) -> Shell<'_> {
    Shell { literal: ty.literal(), is_enum: matches!(ty, Type::Enum { .. }) }
}

impl<'s> Decoding<'s, '_> {
    pub(super) fn whole_key<F: Format>(&mut self, reader: &mut Reader<F>) -> Read {
        let (ty, is_recursive) = (self.schema.key(), matches!(self.schema.root, Type::Recursive(_)));
        self.budget.descend(ty)?;
        let mut read =
            |reader: &mut Reader<F>| shell(ty).read_key(reader, |reader, frame| self.body(ty, reader, frame));
        if is_recursive { reader.recursive(read) } else { read(reader) }?;
        reader.finish()
    }

    pub(super) fn nested<F: Format>(&mut self, ty: &'s Type, reader: &mut Reader<F>, style: Style) -> Read {
        shell(ty).read(reader, style, |reader, frame| self.body(ty, reader, frame))?;
        self.mark(reader, Part::Terminator, "");
        Ok(())
    }

    #[inline]
    fn note_end<F: Format>(&mut self, reader: &Reader<F>, frame: Frame) {
        let end = self.offset(reader);
        if let Some(ends) = self.ends.as_mut().filter(|_| frame.is_key()) {
            ends.push(end);
        }
    }

    /// All that follows the literal.
    fn body<F: Format>(&mut self, ty: &'s Type, reader: &mut Reader<F>, frame: Frame) -> Read {
        self.mark(reader, Part::Prefix, "");
        self.note_end(reader, frame);
        let Type::Enum { variants, .. } = ty else { return self.fields(ty.fields(), reader, frame) };
        let Variant { name, fields, .. } = self.variant(variants, reader, frame)?;
        if fields.is_empty() {
            self.out.leaf(Value::Text(name.into()));
            return Ok(());
        }
        self.out.open(Bracket::Object);
        self.out.name(name.into());
        self.within(name, |this| this.fields(fields, reader, frame))?;
        self.out.close(Bracket::Object);
        Ok(())
    }

    fn variant<F: Format>(
        &mut self,
        variants: &'s [Variant],
        reader: &mut Reader<F>,
        frame: Frame,
    ) -> Read<&'s Variant> {
        self.mark_tag(*reader, frame.rank());
        let (rank, unknown) = frame.read_rank(reader)?;
        let variant = &variants[variants.binary_search_by_key(&rank, |variant| variant.rank).map_err(|_| unknown)?];
        self.budget.spend(variant.name.len())?;
        self.mark(reader, Part::Rank, Value::Text(variant.name.as_str().into()));
        self.note_end(reader, frame);
        Ok(variant)
    }

    fn fields<F: Format>(&mut self, fields: &'s [Field], reader: &mut Reader<F>, frame: Frame) -> Read {
        self.out.open(Bracket::Object);
        for field in fields {
            self.out.name(field.name.as_str().into());
            self.within(&field.name, |this| {
                this.budget.spend(field.name.len())?;
                frame.read_literal(&field.literal, reader)?;
                this.mark(reader, Part::Prefix, "");
                this.part(field, reader, field.style_in(frame))
            })?;
            self.note_end(reader, frame);
        }
        self.out.close(Bracket::Object);
        Ok(())
    }
}
