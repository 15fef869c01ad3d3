//! Lists, sets, maps and arrays.

use super::{Decoding, Read};
use crate::{
    Value,
    coder::{ELEMENTS, LENGTHS, LOWER_BOUNDS, explain::Part},
    json::Bracket,
    model::{Field, ListKind, Type},
};
use schottky::{
    __private::{Format, PrintText, Reader, Shell, Style, print_array, read_array, read_list},
    ErrorKind,
    types::Array,
};
use std::{fmt, ops::Range};

/// Where an element's text lies among all of them. An array may have millions, so this is small.
struct Printed {
    span: Range<u32>,
    is_image: bool,
}

impl<'s, 'a> Decoding<'s, 'a> {
    /// Whether the bytes from `start` to `end` come after `last`, which they then replace.
    ///
    /// Escaping keeps order and no value is a prefix of another, so values compare as their stored bytes do.
    fn ascends<F: Format>(&self, last: &mut Option<&'a [u8]>, start: &Reader<F>, end: &Reader<F>) -> bool {
        let next = &self.key[self.offset(start)..self.offset(end)];
        last.replace(next).is_none_or(|last| if self.is_flipped { last > next } else { last < next })
    }

    pub(super) fn list<F: Format>(
        &mut self,
        element: &'s Field,
        kind: ListKind,
        reader: &mut Reader<F>,
        style: Style,
    ) -> Read {
        let (mut index, mut last) = (0, None);
        self.out.open(Bracket::Array);
        read_list(kind.len(), reader, style, |reader, style| {
            self.within(format_args!("[{index}]"), |this| {
                let start = *reader;
                this.part(element, reader, element.as_element(style))?;
                let is_in_order = kind != ListKind::Set || this.ascends(&mut last, &start, reader);
                if is_in_order { Ok(()) } else { Err(start.fault(ErrorKind::NotCanonical)) }
            })?;
            index += 1;
            Ok(())
        })?;
        self.out.close(Bracket::Array);
        self.mark(reader, Part::Terminator, "");
        Ok(())
    }

    /// An object if its keys are text, and otherwise an array of pairs.
    pub(super) fn map<F: Format>(&mut self, entry: &'s Field, reader: &mut Reader<F>, style: Style) -> Read {
        let bracket = if entry.entry()[0].ty == Type::TEXT { Bracket::Object } else { Bracket::Array };
        let (mut index, mut last) = (0, None);
        self.out.open(bracket);
        read_list(None, reader, style, |reader, style| {
            self.within(format_args!("[{index}]"), |this| this.entry(entry, &mut last, reader, style))?;
            index += 1;
            Ok(())
        })?;
        self.out.close(bracket);
        self.mark(reader, Part::Terminator, "");
        Ok(())
    }

    fn entry<F: Format>(
        &mut self,
        entry: &'s Field,
        last: &mut Option<&'a [u8]>,
        reader: &mut Reader<F>,
        style: Style,
    ) -> Read {
        let ([key, value], start) = (entry.entry(), *reader);
        self.mark_tag(start, style);
        let is_in_order = Shell::TUPLE.read(reader, style, |reader, frame| {
            let (key_start, is_member) = (*reader, key.ty == Type::TEXT);
            if is_member {
                self.within(&key.name, |this| this.member_name(reader, key.style_in(frame)))?;
            } else {
                self.out.open(Bracket::Array);
                self.within(&key.name, |this| this.part(key, reader, key.style_in(frame)))?;
            }
            let is_in_order = self.ascends(last, &key_start, reader);
            self.within(&value.name, |this| this.part(value, reader, value.style_in(frame)))?;
            if !is_member {
                self.out.close(Bracket::Array);
            }
            Ok(is_in_order)
        })?;
        self.mark(reader, Part::Terminator, "");
        if is_in_order { Ok(()) } else { Err(start.fault(ErrorKind::NotCanonical)) }
    }

    pub(super) fn array<F: Format>(&mut self, element: &'s Field, reader: &mut Reader<F>, style: Style) -> Read {
        // Text inside text doubles its quotes at each level, and some values have none, so those stay JSON.
        if element.ty.json_levels() == 0 && !matches!(element.ty, Type::Recursive(_)) {
            return self.array_of_leaves(element, reader, style);
        }
        let mark = self.out.open(Bracket::Array);
        // The runtime steps over NULLs unseen, so they are emitted by looking ahead: those that lead, and those after
        // each value.
        let _ = Shell::TUPLE.read(&mut { *reader }, style, |reader, frame| {
            read_list(None, reader, frame.part(), |reader, style| {
                self.nulls(*reader, style);
                Err(reader.fault(ErrorKind::TrailingBytes))
            })
        });
        let array = read_array(reader, style, |reader, style| {
            self.within("[]", |this| this.part(element, reader, element.as_element(style)))?;
            self.nulls(*reader, style);
            Ok(())
        })?;
        self.finish_array(&array, mark);
        Ok(())
    }

    fn nulls<F: Format>(&mut self, mut ahead: Reader<F>, style: Style) {
        while ahead.null(style) {
            self.out.leaf(Value::Null);
        }
    }

    fn array_of_leaves<F: Format>(&mut self, element: &'s Field, reader: &mut Reader<F>, style: Style) -> Read {
        let mut texts = String::new();
        let array = read_array(reader, style, |reader, style| {
            let (value, is_image) =
                self.within("[]", |this| this.leaf(&element.ty, reader, element.as_element(style)))?;
            let start = texts.len() as u32;
            match value {
                Value::Text(text) | Value::Number(text) => texts.push_str(&text),
                other => (other == Value::Bool(true)).print_text(&mut texts).expect("a String takes any text"),
            }
            Ok(Printed { span: start..texts.len() as u32, is_image })
        })?;
        let text = |printed: &Printed| &texts[printed.span.start as usize..printed.span.end as usize];
        if !array.elements().iter().flatten().any(|printed| printed.is_image) {
            self.budget.refund(texts.len());
            let print = |printed: &Printed, out: &mut dyn fmt::Write| out.write_str(text(printed));
            self.out.leaf(Value::Text(self.budget.text(|out| print_array(&array, out, print))?.into()));
            return Ok(());
        }
        let mark = self.out.open(Bracket::Array);
        for element in array.elements() {
            match element {
                Some(printed) => self.emit_leaf((Value::Text(text(printed).to_owned().into()), printed.is_image)),
                None => self.out.leaf(Value::Null),
            }
        }
        self.finish_array(&array, mark);
        Ok(())
    }

    /// Closes the elements, and adds the array's shape unless it is a list's.
    fn finish_array<T>(&mut self, array: &Array<T>, mark: usize) {
        self.out.close(Bracket::Array);
        if matches!(array.lower_bounds(), [] | [1]) {
            return;
        }
        self.out.wrap(mark, ELEMENTS);
        for (name, numbers) in [(LENGTHS, array.lengths()), (LOWER_BOUNDS, array.lower_bounds())] {
            self.out.name(name.into());
            self.out.open(Bracket::Array);
            numbers.iter().for_each(|number| self.out.leaf(Value::Number(number.to_string().into())));
            self.out.close(Bracket::Array);
        }
        self.out.close(Bracket::Object);
    }
}
