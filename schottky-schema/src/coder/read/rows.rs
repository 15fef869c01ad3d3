//! The client of a walk that makes JSON.

use super::{Client, Event, Stop, Walk};
use crate::{
    Value,
    coder::{
        ELEMENTS, IMAGE, LENGTHS, LOWER_BOUNDS, MAX_ROW_LEN,
        leaf::Leaf,
        program::{Kind, Op, Program},
        row_too_long,
        scalar::ScalarValue,
    },
    error::Result,
    json::{Bracket, Emit},
    model::{ListKind, Type},
};
use schottky::{
    __private::{Format, Style, print_array},
    types::Array,
};
use std::{fmt, mem, ops::Range};

/// Text that counts toward the limit of a row. A short key can stand for a huge one: eight bytes of a decimal can print
/// as 131,072 digits, and a list repeats the names of its elements' fields.
#[derive(Default)]
struct Counted {
    text: String,
    spent: usize,
}

impl Counted {
    fn spend(&mut self, len: usize) -> Result<()> {
        self.spent += len;
        if self.spent > MAX_ROW_LEN { Err(row_too_long()) } else { Ok(()) }
    }
}

impl fmt::Write for Counted {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.spend(text.len()).map(|()| self.text.push_str(text)).map_err(|_| fmt::Error)
    }
}

#[derive(Default)]
pub(crate) struct Rows<E> {
    pub out: E,
    /// Whether an array of leaves is a JSON array, where a row has its text form.
    pub(super) takes_arrays_apart: bool,
    /// The text of a leaf, or of the elements of an array of them.
    printed: Counted,
    /// Where each of those elements lies in it.
    elements: Option<Vec<Option<Range<u32>>>>,
    /// Whether the next leaf is a map's key, and names a member.
    is_name: bool,
    /// Where each open array starts.
    marks: Vec<usize>,
}

/// Whether this is the entry of a map whose keys are text, which is an object.
fn is_member(program: &Program, op: &Op) -> bool {
    op.kind == Kind::Entry && program.part(op, 0).kind == Kind::Leaf(Type::TEXT)
}

fn bracket(program: &Program, op: &Op) -> Bracket {
    match op.kind {
        Kind::Record(_) | Kind::Variant(_) => Bracket::Object,
        Kind::List(ListKind::Map) if is_member(program, program.part(op, 0)) => Bracket::Object,
        _ => Bracket::Array,
    }
}

/// Whether an array of these is printed as text, as in `{1,2}`. Containers are not, since their quotes would double at each
/// level, and nor is an image, which has no text.
fn has_text_form(element: &Op) -> bool {
    matches!(&element.kind, Kind::Leaf(ty) if !matches!(ty, Type::Collated(collation) if !collation.keeps_text()))
}

impl<'p, E: Emit<'p>> Rows<E> {
    fn name(&mut self, name: &'p str) -> Result<()> {
        self.printed.spend(name.len()).map(|()| self.out.name(name.into()))
    }

    fn open(&mut self, program: &Program, op: &'p Op) -> Result<()> {
        match op.kind {
            Kind::Variant(_) if program.parts(op).is_empty() => {
                return self.printed.spend(op.name.len()).map(|()| self.out.leaf(Value::Text(op.name.as_str().into())));
            }
            Kind::Variant(_) => {
                self.out.open(Bracket::Object);
                self.name(&op.name)?;
                self.out.open(Bracket::Object);
            }
            Kind::Array if has_text_form(program.part(op, 0)) && !self.takes_arrays_apart => {
                self.elements = Some(Vec::new())
            }
            Kind::Array => self.marks.push(self.out.open(Bracket::Array)),
            _ if is_member(program, op) => {}
            _ => _ = self.out.open(bracket(program, op)),
        }
        Ok(())
    }

    fn close_array(&mut self, array: &Array<()>) -> Result<()> {
        if let Some(elements) = self.elements.take() {
            let (texts, array) =
                (mem::take(&mut self.printed.text), Array::new(elements, array.lengths(), array.lower_bounds())?);
            self.printed.spent -= texts.len();
            let print = |span: &Range<u32>, out: &mut dyn fmt::Write| {
                out.write_str(&texts[span.start as usize..span.end as usize])
            };
            print_array(&array, &mut self.printed, print).map_err(|_| row_too_long())?;
            self.out.leaf(Value::Text(mem::take(&mut self.printed.text).into()));
            return Ok(());
        }
        self.out.close(Bracket::Array);
        if let Some(mark) = self.marks.pop().filter(|_| !matches!(array.lower_bounds(), [] | [1])) {
            self.out.wrap(mark, ELEMENTS);
            for (name, numbers) in [(LENGTHS, array.lengths()), (LOWER_BOUNDS, array.lower_bounds())] {
                self.name(name)?;
                self.out.lend(&numbers.iter().copied().collect());
            }
            self.out.close(Bracket::Object);
        }
        Ok(())
    }
}

impl<'p, E: Emit<'p>> Client<'p> for Rows<E> {
    #[inline]
    fn take<F: Format>(&mut self, event: Event<'p, '_>, &Walk { program, .. }: &Walk<'p, '_, F>) -> Result<()> {
        match event {
            Event::Part(op, index) if matches!(op.kind, Kind::Record(_) | Kind::Variant(_)) => {
                self.name(&program.part(op, index).name)?
            }
            Event::Part(op, index) => self.is_name = index == 0 && is_member(program, op),
            Event::Null => {
                self.elements.as_mut().map_or_else(|| self.out.leaf(Value::Null), |elements| elements.push(None))
            }
            Event::Open(op) => self.open(program, op)?,
            Event::Close(_, Some(array)) => self.close_array(array)?,
            Event::Close(op, _) if op.rank().is_some() => {
                (0..if program.parts(op).is_empty() { 0 } else { 2 }).for_each(|_| self.out.close(Bracket::Object));
            }
            Event::Close(op, _) if !is_member(program, op) => self.out.close(bracket(program, op)),
            Event::Close(..) | Event::Literal | Event::Present(_) => {}
        }
        Ok(())
    }

    fn leaf<F: Format>(&mut self, ty: &'p Type, style: Style, walk: &mut Walk<'p, '_, F>) -> Result<(), Stop> {
        let (leaf, start) = (Leaf::read(ty, &mut walk.reader, style)?, self.printed.text.len() as u32);
        match (&leaf, &self.elements) {
            (Leaf::Text(text), None) => self.printed.spend(text.len())?,
            _ => leaf.print(&mut self.printed).map_err(|_| row_too_long())?,
        }
        let text = self.printed.text.as_str();
        if let Some(elements) = &mut self.elements {
            elements.push(Some(start..text.len() as u32));
            return Ok(());
        }
        match leaf {
            Leaf::Text(name) if mem::take(&mut self.is_name) => self.out.name(name),
            Leaf::Text(text) => self.out.leaf(Value::Text(text)),
            Leaf::Scalar(ScalarValue::Bool(truth)) => self.out.leaf(Value::Bool(truth)),
            Leaf::Scalar(value) if value.is_json_number() => self.out.lend(&Value::Number(text.into())),
            Leaf::Image(_) => self.out.lend(&Value::Object(vec![(IMAGE.into(), text.into())])),
            _ => self.out.lend(&text.into()),
        }
        self.printed.text.clear();
        Ok(())
    }
}
