//! Whether a Rust type is a column's, and whether it writes the column's bytes.

use super::program::{Kind, Op, Program};
use crate::{
    Coder,
    error::{Error, Result},
    model::{ListKind, Modifier, Type, describe, is_turned},
    printable::excerpt,
};
use schottky::{
    __private::{Element, FieldDescription, Frame, Layout, Scalar, Style, in_format},
    Field, KeyFormat,
};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fit {
    No,
    /// The two differ in a direction, a NULL, a collation, a literal or a limit, so the value goes over leaf by leaf.
    Converted,
    Same,
}

/// A Rust type, as the one field of a key.
#[derive(Clone, Copy)]
pub(super) struct RustType(&'static [FieldDescription; 1], fn() -> &'static str);

impl RustType {
    pub(super) const fn of<T: Field + ?Sized>() -> Self {
        Self(const { &[FieldDescription::part("0", T::ELEMENT)] }, std::any::type_name::<T>)
    }

    /// Whether the column is a [plain](Op::plain) scalar, and `T` is that scalar.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn is_plain<T: Field + ?Sized>(column: &Op) -> bool {
        matches!(T::LAYOUT, Layout::Scalar(scalar) | Layout::Narrowed(scalar, _) if column.plain == Some(scalar))
    }

    pub(super) const fn is_text(self) -> bool {
        matches!(self.0[0].layout.unreversed(), Layout::Scalar(Scalar::Text))
    }

    pub(super) fn name(self) -> &'static str {
        self.1()
    }

    /// The style to give it, so that its bytes have the direction of `style` even if it is a `Reverse`.
    pub(super) fn turned(self, style: Style) -> Style {
        if is_turned(&self.0[0].layout) { style.reversed() } else { style }
    }

    pub(super) fn compile(self, format: KeyFormat) -> Program {
        Program::new(&describe("", format, &Layout::Record { literal: &[], fields: self.0 }), format)
    }

    /// How it fits `column`. [`Fit::No`] becomes an error that names the column.
    pub(super) fn fit(self, coder: &Coder, column: &Op, is_written: bool) -> Result<Fit> {
        let fit = Fitting { program: &coder.program, is_written, met: Vec::new() }.ty(column, &self.0[0].layout);
        if fit != Fit::No {
            return Ok(fit);
        }
        let ty = coder.columns().zip(coder.program.columns()).find(|(_, op)| std::ptr::eq(*op, column));
        let ty = ty.map(|((_, _, field), _)| excerpt(&field.modified().to_string())).unwrap_or_default();
        let advice = if matches!(&column.kind, Kind::Leaf(Type::Collated(_))) && self.is_text() {
            ", whose keys have lost their text"
        } else {
            ""
        };
        Err(coder.blame(Error::value(format_args!("`{}` is not the Rust type of {ty}{advice}", self.name())), column))
    }
}

struct Fitting<'p> {
    program: &'p Program,
    is_written: bool,
    /// Each recursive Rust type with the op that it met. Whatever differs there is found from the first meeting.
    met: Vec<(&'static str, *const Op)>,
}

fn same_if(is_same: bool) -> Fit {
    if is_same { Fit::Same } else { Fit::Converted }
}

impl Fitting<'_> {
    fn ty(&mut self, op: &Op, layout: &Layout) -> Fit {
        let (program, ty, mut layout) = (self.program, self.program.resolve(op), *layout.unreversed());
        // Both must count a value toward the limit on recursion alike. A Rust type cannot know that the key itself counts.
        let mut counts_alike = op.kind != Kind::Recursive;
        if let Layout::Recursive(recursion) = layout {
            let meeting = (recursion.identity.1(), std::ptr::from_ref(ty));
            counts_alike = op.kind == Kind::Recursive && program.ops[0].kind != Kind::Recursive;
            match self.met.len() {
                _ if self.met.contains(&meeting) => return same_if(counts_alike),
                ..256 => self.met.push(meeting),
                _ => return Fit::No,
            }
            layout = *(recursion.layout)();
        }
        let (parts, each) = (program.parts(ty), Frame::KEY.element());
        let fit = match (&ty.kind, layout) {
            (Kind::Leaf(leaf), _) => self.leaf(leaf, op.modifier, &layout),
            (Kind::List(ListKind::Plain), Layout::List { element, len: None })
            | (Kind::List(ListKind::Set), Layout::Set(element))
            | (Kind::List(ListKind::Map), Layout::Map(element)) => self.part(&parts[0], element, each),
            (Kind::List(kind), Layout::List { element, len: len @ Some(_) }) if kind.len() == len => {
                self.part(&parts[0], element, Frame::KEY.part())
            }
            (Kind::Array, Layout::Array(&layout)) => self.part(&parts[0], &Element { nullable: true, layout }, each),
            (Kind::Record(_) | Kind::Entry, Layout::Record { fields, .. }) => self.fields(parts, fields),
            (Kind::Enum(_), Layout::Enum { variants, .. }) if variants.len() == parts.len() => {
                let fits = variants.iter().map(|variant| match program.variant_ranked(ty, variant.rank) {
                    Some(op) if op.name == variant.name => self.fields(program.parts(op), variant.fields),
                    _ => Fit::No,
                });
                fits.fold(Fit::Same, Fit::min)
            }
            _ => Fit::No,
        };
        fit.min(same_if(counts_alike && ty.envelope().literal == layout.literal()))
    }

    /// A tuple's fields go by their positions, and any others must have the column's names too.
    fn fields(&mut self, ops: &[Op], fields: &[FieldDescription]) -> Fit {
        let fits = ops.iter().zip(fields).map(|(op, field)| {
            let is_named =
                op.name == field.name || [&*op.name, field.name].iter().any(|name| name.parse::<usize>().is_ok());
            let fit = self.part(
                op,
                &Element { nullable: field.options.nullable, layout: field.layout },
                Frame::NESTED.field(field.options.order, field.options.fixed, field.options.raw),
            );
            if is_named { fit.min(same_if(op.literal == field.literal)) } else { Fit::No }
        });
        fits.fold(if ops.len() == fields.len() { Fit::Same } else { Fit::No }, Fit::min)
    }

    fn part(&mut self, op: &Op, element: &Element, style: Style) -> Fit {
        let style = if is_turned(&element.layout) { style.reversed() } else { style };
        let has_tag = element.nullable || in_format!(self.program.format, F => style.has_tag::<F>());
        let is_same = style.nullable_if(op.nullable && has_tag) == op.style.within(Frame::NESTED)
            && (op.nullable || !element.nullable);
        self.ty(op, &element.layout).min(same_if(is_same))
    }

    fn leaf(&self, ty: &Type, modifier: Modifier, layout: &Layout) -> Fit {
        let fit = match (ty, *layout) {
            (&Type::Scalar(ours, domain), Layout::Scalar(scalar) | Layout::Narrowed(scalar, _)) if ours == scalar => {
                same_if(domain.is_none() || !self.is_written)
            }
            (&Type::ByteArray(ours), Layout::ByteArray(len)) if ours == len => Fit::Same,
            (Type::Token { .. }, Layout::Token { .. }) => Fit::Same,
            (Type::Collated(ours), Layout::Scalar(Scalar::Text)) if self.is_written || ours.keeps_text() => {
                Fit::Converted
            }
            (Type::Collated(ours), Layout::Collated { name, deterministic, .. })
                if ours.deterministic == deterministic
                    && name.parse().is_ok_and(|collator| ours.collator == collator) =>
            {
                Fit::Same
            }
            (Type::Range(bound), Layout::Range(inner)) | (Type::Multirange(bound), Layout::Multirange(inner)) => {
                self.leaf(&bound.ty, bound.modifier, inner)
            }
            _ => Fit::No,
        };
        fit.min(same_if(modifier.limit.is_none() || !self.is_written))
    }
}
