//! A schema as the runtime steps over keys by it.

use super::{Field, Type};
use crate::Schema;
use schottky::__private::{Member, Outline, Scalar, Shape};

/// A type in its schema.
#[derive(Clone, Copy)]
pub(crate) struct Outlined<'s> {
    schema: &'s Schema,
    ty: &'s Type,
    /// Whether this is an element whose direction is yet to be turned.
    is_reversed: bool,
}

impl<'s> Outlined<'s> {
    pub(crate) fn key(schema: &'s Schema) -> Self {
        Self { schema, ty: &schema.root, is_reversed: false }
    }

    fn of(self, ty: &'s Type) -> Self {
        Self { ty, is_reversed: false, ..self }
    }

    fn element(self, element: &'s Field) -> Self {
        Self { ty: &element.ty, is_reversed: element.order.is_descending(), ..self }
    }
}

impl<'s> Outline<'s> for Outlined<'s> {
    fn shape(self) -> Shape<'s, Self> {
        match self.ty {
            ty if self.is_reversed => Shape::Reversed(self.of(ty)),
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
            Type::Recursive(_) => Shape::Recursive(self.of(self.schema.resolve(self.ty))),
        }
    }

    fn member(self, variant: usize, index: usize) -> Option<Member<'s, Self>> {
        let fields = self.ty.variants().get(variant).map_or(self.ty.fields(), |variant| &variant.fields);
        let &Field { ref literal, order, nullable, fixed, raw, ref ty, .. } = fields.get(index)?;
        Some(Member { name: None, literal, order, nullable, fixed, raw, outline: self.of(ty) })
    }

    fn variant_count(self) -> usize {
        self.ty.variants().len()
    }

    fn variant_of(self, rank: u32) -> Option<usize> {
        self.ty.variants().binary_search_by_key(&rank, |variant| variant.rank).ok()
    }
}
