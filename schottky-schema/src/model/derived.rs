//! Makes a schema from the constant description of a derived key.

use super::{Definition, Field, FormerNames, ListKind, Modifier, Type, Variant, order, settle::settle};
use crate::{Schema, collation::Collation, schema::format_number};
use schottky::{
    __private::{self as runtime, FieldDescription, FieldOptions, Layout, Recursion},
    KeyFormat,
};

/// The recursive types that have been met.
#[derive(Default)]
struct Describing(Vec<&'static Recursion>);

pub(crate) fn describe(name: &str, format: KeyFormat, layout: &Layout) -> Schema {
    let mut describing = Describing::default();
    let root = describing.ty(layout);
    let mut definitions = Vec::<Definition>::new();
    while let Some(&recursion) = describing.0.get(definitions.len()) {
        // Two types can have one name, as `Tree<u8>` and `Tree<i8>` do.
        let mut names = [recursion.name.into()].into_iter().chain((2..).map(|n| format!("{}_{n}", recursion.name)));
        let name = names.find(|name| definitions.iter().all(|other| other.name != *name)).expect("names never run out");
        definitions.push(Definition { name, ty: describing.ty((recursion.layout)()) });
    }
    settle(Schema { name: Some(name.into()), key_format: format_number(format), root, definitions })
}

impl Describing {
    fn ty(&mut self, layout: &Layout) -> Type {
        match *layout {
            Layout::Scalar(scalar) => Type::Scalar(scalar, None),
            Layout::Narrowed(scalar, domain) => Type::Scalar(scalar, Some(domain)),
            Layout::ByteArray(len) => Type::ByteArray(len),
            Layout::Token { producer, version } => {
                Type::Token { producer: producer.map(String::from), version: version.map(String::from) }
            }
            Layout::Collated { name, deterministic, .. } => {
                Type::Collated(Collation::named(name, deterministic).expect("the derive checked the name"))
            }
            Layout::List { element, len } => self.list(element, len.map_or(ListKind::Plain, ListKind::Sized)),
            Layout::Set(element) => self.list(element, ListKind::Set),
            Layout::Map(element) => self.list(element, ListKind::Map),
            Layout::Array(element) => Type::Array(self.element(element, true)),
            Layout::Range(element) => Type::Range(self.element(element, false)),
            Layout::Multirange(element) => Type::Multirange(self.element(element, false)),
            Layout::Record { literal, fields } => Type::Record { literal: literal.into(), fields: self.fields(fields) },
            Layout::Enum { literal, variants } => {
                Type::Enum { literal: literal.into(), variants: self.variants(variants) }
            }
            // The field or the element that holds a `Reverse` records it, as its direction.
            Layout::Reversed(inner) => self.ty(inner),
            Layout::Recursive(recursion) => Type::link(self.index_of(recursion)),
        }
    }

    fn index_of(&mut self, recursion: &'static Recursion) -> usize {
        let identity = |recursion: &Recursion| (recursion.identity.0, (recursion.identity.1)());
        self.0.iter().position(|known| identity(known) == identity(recursion)).unwrap_or_else(|| {
            self.0.push(recursion);
            self.0.len() - 1
        })
    }

    fn list(&mut self, element: &runtime::Element, kind: ListKind) -> Type {
        Type::List(self.element(&element.layout, element.nullable), kind)
    }

    fn element(&mut self, layout: &Layout, nullable: bool) -> Box<Field> {
        Box::new(Field::element(self.ty(layout), nullable, is_turned(layout)))
    }

    fn fields(&mut self, described: &[FieldDescription]) -> Vec<Field> {
        let mut fields = Vec::with_capacity(described.len());
        for field in described {
            let descending = field.options.order.is_descending() != is_turned(&field.layout);
            fields.push(Field {
                name: field.name.into(),
                former_names: owned(field.former_names),
                literal: field.literal.into(),
                options: FieldOptions {
                    order: order(descending, field.options.order.nulls_come_first()),
                    ..field.options
                },
                modifier: Modifier::default(),
                ty: self.ty(&field.layout),
            });
        }
        fields
    }

    fn variants(&mut self, described: &[runtime::Variant]) -> Vec<Variant> {
        let mut variants = Vec::with_capacity(described.len());
        for &runtime::Variant { name, former_names, rank, fields } in described {
            variants.push(Variant {
                name: name.into(),
                former_names: owned(former_names),
                rank,
                fields: self.fields(fields),
            });
        }
        variants.sort_by_key(|variant| variant.rank);
        variants
    }
}

fn owned(names: &[&str]) -> FormerNames {
    FormerNames(names.iter().map(|&name| name.into()).collect())
}

pub(crate) fn is_turned(layout: &Layout) -> bool {
    matches!(layout, Layout::Reversed(inner) if !is_turned(inner))
}
