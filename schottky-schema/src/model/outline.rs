//! A schema as the runtime steps over keys by it.

use super::{Field, Type};
use crate::Schema;
use schottky::__private::{Member, Outline, Scalar, Shape};
use std::cell::Cell;

/// A type in its schema.
#[derive(Clone, Copy)]
pub(crate) struct Outlined<'s, 'w> {
    schema: &'s Schema,
    ty: &'s Type,
    /// Whether this is an element whose direction is yet to be turned.
    is_reversed: bool,
    /// How many more types the walk may go into.
    room: u32,
    ran_out: &'w Cell<bool>,
}

impl<'s, 'w> Outlined<'s, 'w> {
    /// A walk that goes more than `room` types deep fails, and sets `ran_out`.
    pub(crate) fn key(schema: &'s Schema, room: u32, ran_out: &'w Cell<bool>) -> Self {
        Self { schema, ty: &schema.root, is_reversed: false, room, ran_out }
    }

    fn part(self, field: &'s Field, is_reversed: bool) -> Self {
        Self { ty: &field.ty, is_reversed, room: self.room.saturating_sub(1), ..self }
    }

    fn element(self, element: &'s Field) -> Self {
        self.part(element, element.order.is_descending())
    }
}

impl<'s> Outline<'s> for Outlined<'s, '_> {
    fn shape(self) -> Shape<'s, Self> {
        match self.ty {
            // A type that is nothing but itself, at which the runtime stops by its own limit.
            _ if self.room == 0 => {
                self.ran_out.set(true);
                Shape::Recursive(self)
            }
            _ if self.is_reversed => Shape::Reversed(Self { is_reversed: false, ..self }),
            Type::Scalar(scalar, _) => Shape::Scalar(*scalar),
            Type::ByteArray(len) => Shape::ByteArray(*len),
            Type::Token { .. } => Shape::Scalar(Scalar::Bytes),
            Type::Collated(collation) => {
                Shape::Collated { image: collation.collator.__image_shape(), deterministic: collation.deterministic }
            }
            Type::List(element, kind) => {
                Shape::List { element: self.element(element), nullable: element.nullable, len: kind.len() }
            }
            Type::Array(element) => Shape::Array(self.element(element)),
            Type::Range(element) => Shape::Range(self.element(element)),
            Type::Multirange(element) => Shape::Multirange(self.element(element)),
            Type::Record { literal, .. } => Shape::Record { literal },
            Type::Enum { literal, .. } => Shape::Enum { literal },
            Type::Recursive(_) => Shape::Recursive(Self { ty: self.schema.resolve(self.ty), ..self }),
        }
    }

    fn member(self, variant: usize, index: usize) -> Option<Member<'s, Self>> {
        let fields = self.ty.variants().get(variant).map_or(self.ty.fields(), |variant| &variant.fields);
        let field @ &Field { ref literal, order, nullable, fixed, raw, .. } = fields.get(index)?;
        Some(Member { name: None, literal, order, nullable, fixed, raw, outline: self.part(field, false) })
    }

    fn variant_count(self) -> usize {
        self.ty.variants().len()
    }

    fn variant_of(self, rank: u32) -> Option<usize> {
        self.ty.variants().binary_search_by_key(&rank, |variant| variant.rank).ok()
    }
}
