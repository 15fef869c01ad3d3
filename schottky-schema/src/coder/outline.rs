//! A schema as the runtime steps over keys by it.

use super::{
    program::{Kind, Program},
    read::Walk,
};
use crate::model::{Field, Type};
use schottky::{
    __private::{Delegate, Fault, Member, Outline, Scalar, Structure},
    KeyFormat,
};
use std::collections::HashSet;

/// How many levels of a compact key the runtime steps over itself, with a frame of the call stack for each. It leaves deeper
/// ones to the program's walk.
/// In format 1 it steps over most nested values as it does over strings.
const DEEPEST: u8 = 32;

/// A type of a compiled schema.
#[derive(Clone, Copy)]
pub(crate) struct Outlined<'s> {
    program: &'s Program,
    ty: &'s Type,
    /// The index of its op, and how many types it lies in.
    op: usize,
    depth: u8,
    /// Whether this is a descending element, which the runtime must first be shown as a `Reverse`.
    is_reversed: bool,
}

impl<'s> Outlined<'s> {
    /// `ty` is the record or the enum that the key is, or a leaf.
    pub(crate) fn new(program: &'s Program, ty: &'s Type) -> Self {
        Self { program, ty, op: usize::from(program.ops[0].kind == Kind::Recursive), depth: 0, is_reversed: false }
    }

    /// `field`, which is the part at `index` of the op `holder`.
    fn part(self, field: &'s Field, holder: usize, index: usize) -> Self {
        let op = self.program.ops[holder].parts.start + index;
        Self { ty: &field.ty, op, depth: self.depth.saturating_add(1), is_reversed: false, ..self }
    }
}

impl<'s> Outline<'s> for Outlined<'s> {
    #[inline]
    fn structure(self) -> Structure<'s, Self> {
        let of = |element: &'s Field| Self {
            is_reversed: element.options.order.is_descending(),
            ..self.part(element, self.op, 0)
        };
        match self.ty {
            _ if self.is_reversed => Structure::Reversed(Self { is_reversed: false, ..self }),
            Type::List(..) | Type::Array(_) | Type::Record { .. } | Type::Enum { .. }
                if self.depth == DEEPEST && self.program.format == KeyFormat::Compact =>
            {
                Structure::Delegated(self.program, self.op)
            }
            Type::Scalar(scalar, _) => Structure::Scalar(*scalar),
            Type::ByteArray(len) => Structure::ByteArray(*len),
            Type::Token { .. } => Structure::Scalar(Scalar::Bytes),
            Type::Collated(collation) => Structure::Collated {
                image: collation.collator.__image_shape(),
                deterministic: collation.deterministic,
            },
            Type::List(element, kind) => {
                Structure::List { element: of(element), nullable: element.options.nullable, len: kind.len() }
            }
            Type::Array(element) => Structure::Array(of(element)),
            Type::Range(element) => Structure::Range(of(element)),
            Type::Multirange(element) => Structure::Multirange(of(element)),
            Type::Record { literal, .. } => Structure::Record { literal },
            Type::Enum { literal, .. } => Structure::Enum { literal },
            Type::Recursive(_) => Structure::Delegated(self.program, self.op),
        }
    }

    fn member(self, variant: usize, index: usize) -> Option<Member<'s, Self>> {
        let (fields, holder) = match self.ty.variants().get(variant) {
            Some(chosen) => (&chosen.fields[..], self.program.ops[self.op].parts.start + variant),
            None => (self.ty.fields(), self.op),
        };
        let field @ &Field { ref literal, options, .. } = fields.get(index)?;
        Some(Member { name: None, literal, options, outline: self.part(field, holder, index) })
    }

    fn variant_count(self) -> usize {
        self.ty.variants().len()
    }

    fn variant_of(self, rank: u32) -> Option<usize> {
        self.ty.variants().binary_search_by_key(&rank, |variant| variant.rank).ok()
    }
}

impl Delegate for Program {
    fn skip(&self, number: usize, rest: &[u8], mask: u8) -> Result<usize, Fault> {
        Walk::skip_payload(self, &self.ops[number], rest, mask)
    }

    fn holds_literal(&self, number: usize, budget: &mut usize) -> bool {
        let (mut unseen, mut seen) = (vec![number], HashSet::new());
        while let Some(op) = unseen.pop().map(|index| &self.ops[index]) {
            *budget = budget.saturating_sub(1);
            if *budget == 0
                || !op.envelope().literal.is_empty()
                || self.parts(op).iter().any(|part| !part.literal.is_empty())
            {
                return true;
            }
            unseen.extend(op.parts.clone().filter(|&part| seen.insert(part)));
        }
        false
    }
}
