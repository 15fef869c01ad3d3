//! A schema's types and fields: what a derived key's constant description says, in a form that can be read from a file.

mod admit;
mod derived;
mod modifier;
mod settle;

pub(crate) use admit::{Depth, admit, admit_text};
pub(crate) use derived::{describe, is_turned};
pub(crate) use modifier::{Limit, Modifier};
pub(crate) use settle::settle;

use crate::{
    collation::Collation,
    error::{Error, Result, join_path},
    printable::excerpt,
};
use schottky::{
    __private::{Domain, FieldOptions, Scalar, Style},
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
    List(Box<Field>, ListKind),
    Array(Box<Field>),
    Range(Box<Field>),
    Multirange(Box<Field>),
    Record {
        literal: Vec<u8>,
        fields: Vec<Field>,
    },
    /// The variants are in order of rank.
    Enum {
        literal: Vec<u8>,
        variants: Vec<Variant>,
    },
    Recursive(Link),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ListKind {
    Plain,
    Sized(usize),
    Set,
    /// Its element is the record of a key and a value.
    Map,
}

/// A field; or with no name, the element of a list, an array or a range.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Field {
    pub name: String,
    pub former_names: FormerNames,
    pub literal: Vec<u8>,
    pub options: FieldOptions,
    pub modifier: Modifier,
    pub ty: Type,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Variant {
    pub name: String,
    pub former_names: FormerNames,
    pub rank: u32,
    pub fields: Vec<Field>,
}

/// The names that a stored schema may have for a field or a variant. They are no part of this one, so any two are equal.
#[derive(Clone, Debug, Default, Eq)]
pub(crate) struct FormerNames(pub Vec<String>);

impl PartialEq for FormerNames {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

/// A record or an enum that may contain itself.
#[derive(Clone, Debug)]
pub(crate) struct Definition {
    pub name: String,
    pub ty: Type,
}

/// One of a schema's definitions, by its position. The name is only for people.
#[derive(Clone, Debug, Eq)]
pub(crate) struct Link {
    pub index: usize,
    pub name: String,
}

impl PartialEq for Link {
    fn eq(&self, other: &Self) -> bool {
        self.index == other.index
    }
}

pub(crate) fn order(descending: bool, nulls_first: bool) -> Order {
    match (descending, nulls_first) {
        (false, true) => Order::AscNullsFirst,
        (false, false) => Order::AscNullsLast,
        (true, true) => Order::DescNullsFirst,
        (true, false) => Order::DescNullsLast,
    }
}

/// The bytes of hex digits with no `0x` in front, which the `hex` crate alone would accept.
pub(crate) fn literal_from_hex(digits: &str) -> Option<Vec<u8>> {
    hex::decode(digits).ok().filter(|bytes| 2 * bytes.len() == digits.len())
}

impl ListKind {
    pub(crate) fn len(self) -> Option<usize> {
        if let Self::Sized(len) = self { Some(len) } else { None }
    }
}

impl Field {
    pub(crate) fn element(ty: Type, nullable: bool, descending: bool) -> Self {
        let (name, former_names, literal, modifier) = Default::default();
        Self {
            name,
            former_names,
            literal,
            options: FieldOptions::new(order(descending, false), nullable),
            modifier,
            ty,
        }
    }

    /// Its style as a list's element, given the `style` that the list gives to an ascending element that is never NULL.
    #[inline]
    pub(crate) fn as_element(&self, style: Style) -> Style {
        if self.options.order.is_descending() { style.reversed() } else { style }.nullable_if(self.options.nullable)
    }

    /// The key and the value, where this is the element of a map.
    pub(crate) fn entry(&self) -> &[Self; 2] {
        self.ty.fields().try_into().expect("a map's element is a pair")
    }
}

impl Type {
    pub(crate) const TEXT: Self = Self::Scalar(Scalar::Text, None);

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

    pub(crate) fn new_map(key: Field, value: Field) -> Self {
        let fields = vec![Field { name: "0".into(), ..key }, Field { name: "1".into(), ..value }];
        Self::List(Box::new(Field::element(Self::Record { literal: Vec::new(), fields }, false, false)), ListKind::Map)
    }

    pub(crate) fn link(index: usize) -> Self {
        Self::Recursive(Link { index, name: String::new() })
    }

    /// The scalar with this type's bytes and text.
    pub(crate) fn as_scalar(&self) -> Option<(Scalar, Option<Domain>)> {
        match *self {
            Self::Scalar(scalar, domain) => Some((scalar, domain)),
            Self::Token { .. } => Some((Scalar::Bytes, None)),
            _ => None,
        }
    }

    /// Like [`Self::as_scalar`], but panics for any other type. A range's bound is always a scalar or a token.
    pub(crate) fn to_scalar(&self) -> (Scalar, Option<Domain>) {
        self.as_scalar().expect("the type is a scalar or a token")
    }

    /// Whether this is `char(n)`, whose trailing spaces are no part of its value.
    pub(crate) fn is_padded(&self) -> bool {
        matches!(self, Self::Collated(collation) if !collation.deterministic && collation.name() == "bin")
    }

    /// This type with no modifier inside it.
    pub(crate) fn unmodified(&self) -> Self {
        let mut ty = self.clone();
        let mut unseen = ty.parts_mut();
        while let Some(field) = unseen.pop() {
            field.modifier = Modifier::default();
            unseen.extend(field.ty.parts_mut());
        }
        ty
    }

    /// The literal of a record or an enum.
    pub(crate) fn literal(&self) -> &[u8] {
        if let Self::Record { literal, .. } | Self::Enum { literal, .. } = self { literal } else { &[] }
    }

    /// The fields of a record.
    pub(crate) fn fields(&self) -> &[Field] {
        if let Self::Record { fields, .. } = self { fields } else { &[] }
    }

    /// The variants of an enum.
    pub(crate) fn variants(&self) -> &[Variant] {
        if let Self::Enum { variants, .. } = self { variants } else { &[] }
    }

    pub(crate) fn element(&self) -> Option<&Field> {
        match self {
            Self::List(element, _) | Self::Array(element) | Self::Range(element) | Self::Multirange(element) => {
                Some(element)
            }
            _ => None,
        }
    }

    /// What the type holds directly, each with the name of its variant if it has one.
    pub(crate) fn parts(&self) -> impl Iterator<Item = (&str, &Field)> {
        let of_variants =
            self.variants().iter().flat_map(|variant| variant.fields.iter().map(|field| (&*variant.name, field)));
        self.element().into_iter().chain(self.fields()).map(|field| ("", field)).chain(of_variants)
    }

    fn parts_mut(&mut self) -> Vec<&mut Field> {
        match self {
            Self::List(element, _) | Self::Array(element) | Self::Range(element) | Self::Multirange(element) => {
                vec![element]
            }
            Self::Record { fields, .. } => fields.iter_mut().collect(),
            Self::Enum { variants, .. } => variants.iter_mut().flat_map(|variant| &mut variant.fields).collect(),
            _ => Vec::new(),
        }
    }

    /// Calls `each` with the path, the name and the former names of each field and variant. It enters no recursive type.
    pub(crate) fn visit_names(&mut self, path: &str, each: &mut dyn FnMut(&str, &str, &mut FormerNames)) {
        let mut paths = Vec::new();
        if let Self::Enum { variants, .. } = self {
            for Variant { name, former_names, fields, .. } in variants {
                each(&join_path(path, name), name, former_names);
                paths.extend(fields.iter().map(|_| join_path(path, name)));
            }
        }
        for (index, Field { name, former_names, ty, .. }) in self.parts_mut().into_iter().enumerate() {
            let path =
                join_path(paths.get(index).map_or(path, String::as_str), if name.is_empty() { "[]" } else { name });
            each(&path, name, former_names);
            ty.visit_names(&path, each);
        }
    }

    /// Calls `each` with this type and those inside it, but enters no recursive type. An error gains its path.
    pub(crate) fn visit(&self, each: &mut dyn FnMut(&Self) -> Result<()>) -> Result<()> {
        each(self)?;
        for (variant, field) in self.parts() {
            field.ty.visit(each).map_err(|error| error.within(&field.name).within(variant))?;
        }
        Ok(())
    }

    /// Whether `test` holds for this type or for one inside it. It enters no recursive type.
    pub(crate) fn any(&self, test: &mut dyn FnMut(&Self) -> bool) -> bool {
        let mut unseen = vec![self];
        while let Some(ty) = unseen.pop() {
            if test(ty) {
                return true;
            }
            unseen.extend(ty.parts().map(|(_, field)| &field.ty));
        }
        false
    }

    pub(crate) fn holds_recursion(&self) -> bool {
        self.any(&mut |ty| matches!(ty, Self::Recursive(_)))
    }
}

fn distinct_names<'a>(what: &str, names: impl Iterator<Item = &'a str>) -> Result<()> {
    let mut seen = HashSet::new();
    for name in names {
        if name.is_empty() {
            return Err(Error::schema(format_args!("a {what} has an empty name")));
        }
        if !seen.insert(name) {
            return Err(Error::schema(format_args!("two {what}s are named {}", excerpt(name))));
        }
    }
    Ok(())
}
