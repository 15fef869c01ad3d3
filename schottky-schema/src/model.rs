//! The owned twin of a key's constant description, and the rules that one read from text must meet.

use crate::{
    collation::Collation,
    error::{Error, Result},
    limits::MAX_NAME_LEN,
    printable::excerpt,
};
use schottky::{
    __private::{self as runtime, Domain, Layout, Scalar},
    Order,
};
use std::collections::HashSet;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Type {
    Scalar(Scalar, Option<Domain>),
    ByteArray(usize),
    Token {
        producer: Option<String>,
        version: Option<String>,
    },
    Collated(Collation),
    List {
        element: Box<Element>,
        len: Option<usize>,
    },
    Array(Box<Type>),
    Range(Box<Type>),
    Multirange(Box<Type>),
    Record {
        literal: Vec<u8>,
        fields: Vec<Field>,
    },
    /// The variants are in order of rank.
    Enum {
        literal: Vec<u8>,
        variants: Vec<Variant>,
    },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Element {
    pub nullable: bool,
    pub ty: Type,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Field {
    pub name: String,
    pub literal: Vec<u8>,
    pub order: Order,
    pub element: Element,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Variant {
    pub name: String,
    pub rank: u32,
    pub fields: Vec<Field>,
}

pub(crate) fn order(descending: bool, nulls_first: bool) -> Order {
    match (descending, nulls_first) {
        (false, true) => Order::AscNullsFirst,
        (false, false) => Order::AscNullsLast,
        (true, true) => Order::DescNullsFirst,
        (true, false) => Order::DescNullsLast,
    }
}

impl From<&Layout> for Type {
    fn from(layout: &Layout) -> Self {
        match *layout {
            Layout::Scalar(scalar) => Self::Scalar(scalar, None),
            Layout::Narrowed(scalar, domain) => Self::Scalar(scalar, Some(domain)),
            Layout::ByteArray(len) => Self::ByteArray(len),
            Layout::Token { producer, version } => {
                Self::Token { producer: producer.map(String::from), version: version.map(String::from) }
            }
            Layout::Collated { name, deterministic } => {
                Self::Collated(Collation::named(name, deterministic).expect("the derive checked the name"))
            }
            Layout::List { element, len } => Self::List { element: Box::new(element.into()), len },
            Layout::Array(element) => Self::Array(Box::new(element.into())),
            Layout::Range(element) => Self::Range(Box::new(element.into())),
            Layout::Multirange(element) => Self::Multirange(Box::new(element.into())),
            Layout::Record { literal, fields } => {
                Self::Record { literal: literal.into(), fields: fields.iter().map(Field::from).collect() }
            }
            Layout::Enum { literal, variants } => {
                let mut variants: Vec<_> = variants.iter().map(Variant::from).collect();
                variants.sort_by_key(|variant| variant.rank);
                Self::Enum { literal: literal.into(), variants }
            }
        }
    }
}

impl From<&runtime::Element> for Element {
    fn from(element: &runtime::Element) -> Self {
        Self { nullable: element.nullable, ty: (&element.layout).into() }
    }
}

impl From<&runtime::FieldDescription> for Field {
    fn from(&runtime::FieldDescription { name, literal, order, ref element }: &runtime::FieldDescription) -> Self {
        Self { name: name.into(), literal: literal.into(), order, element: element.into() }
    }
}

impl From<&runtime::Variant> for Variant {
    fn from(&runtime::Variant { name, rank, fields }: &runtime::Variant) -> Self {
        Self { name: name.into(), rank, fields: fields.iter().map(Field::from).collect() }
    }
}

impl Type {
    pub(crate) const TEXT: Self = Self::Scalar(Scalar::Text, None);

    /// The scalar with this type's bytes and text.
    pub(crate) fn as_scalar(&self) -> Option<(Scalar, Option<Domain>)> {
        match *self {
            Self::Scalar(scalar, domain) => Some((scalar, domain)),
            Self::Token { .. } => Some((Scalar::Bytes, None)),
            _ => None,
        }
    }

    /// The same where there must be one, as inside a range.
    pub(crate) fn to_scalar(&self) -> (Scalar, Option<Domain>) {
        self.as_scalar().expect("the type is a scalar or a token")
    }

    /// Calls `each` with this type and those inside it, and how deep each lies. An error gains its path.
    pub(crate) fn visit(&self, depth: u32, each: &mut impl FnMut(&Self, u32) -> Result<()>) -> Result<()> {
        each(self, depth)?;
        let mut visit_fields = |fields: &[Field]| {
            fields.iter().try_for_each(|field| {
                field.element.ty.visit(depth + 1, each).map_err(|error| error.within(&field.name))
            })
        };
        match self {
            Self::Scalar(..) | Self::ByteArray(_) | Self::Token { .. } | Self::Collated(_) => Ok(()),
            Self::List { element, .. } => element.ty.visit(depth + 1, each),
            Self::Array(ty) | Self::Range(ty) | Self::Multirange(ty) => ty.visit(depth + 1, each),
            Self::Record { fields, .. } => visit_fields(fields),
            Self::Enum { variants, .. } => variants
                .iter()
                .try_for_each(|variant| visit_fields(&variant.fields).map_err(|error| error.within(&variant.name))),
        }
    }

    pub(crate) fn new_record(literal: Vec<u8>, fields: Vec<Field>) -> Result<Self> {
        distinct_names("field", fields.iter().map(|field| &*field.name))?;
        Ok(Self::Record { literal, fields })
    }

    pub(crate) fn new_enum(literal: Vec<u8>, mut variants: Vec<Variant>) -> Result<Self> {
        distinct_names("variant", variants.iter().map(|variant| &*variant.name))?;
        for Variant { name, fields, .. } in &variants {
            distinct_names("field", fields.iter().map(|field| &*field.name)).map_err(|error| error.within(name))?;
        }
        variants.sort_by_key(|variant| variant.rank);
        match variants.windows(2).find(|pair| pair[0].rank == pair[1].rank) {
            Some(pair) => Err(Error::schema(format_args!("two variants have the rank {}", pair[0].rank))),
            None => Ok(Self::Enum { literal, variants }),
        }
    }

    pub(crate) fn new_list(element: Element, len: Option<usize>) -> Self {
        Self::List { element: Box::new(element), len }
    }
}

fn distinct_names<'a>(what: &str, names: impl Iterator<Item = &'a str>) -> Result<()> {
    let mut seen = HashSet::new();
    for name in names {
        if name.is_empty() {
            return Err(Error::schema(format_args!("a {what} has an empty name")));
        }
        if name.len() > MAX_NAME_LEN {
            return Err(Error::too_large(format_args!(
                "the name {} is longer than {MAX_NAME_LEN} bytes",
                excerpt(name)
            )));
        }
        if !seen.insert(name) {
            return Err(Error::schema(format_args!("two {what}s are named {}", excerpt(name))));
        }
    }
    Ok(())
}
