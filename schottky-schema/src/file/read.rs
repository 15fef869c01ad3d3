//! Reads a schema file, all of it or none: a key that is unknown, repeated or missing is an error.

use super::{LATEST_VERSION, version_of};
use crate::{
    Schema,
    collation::Collation,
    error::{Error, Result},
    json::{Node, Valid, unquote},
    model::{Definition, Depth, Field, FormerNames, Limit, ListKind, Modifier, Type, Variant, literal_from_hex, order},
    names::{narrowed, scalar_named, unknown_type},
    printable::excerpt,
};
use schottky::__private::FieldOptions;
use schottky::__private::Scalar;
use std::borrow::Cow;

/// An object whose members are taken one by one.
struct Object<'a>(Vec<(Cow<'a, str>, Node<'a>)>);

/// The type of a member's value.
trait Expected<'a>: Sized {
    /// How a message names it.
    const WORDS: &'static str;

    fn from_node(node: Node<'a>) -> Option<Self>;
}

macro_rules! expected {
    ($($type:ty: $words:literal, |$node:ident| $value:expr;)*) => {$(
        impl<'a> Expected<'a> for $type {
            const WORDS: &'static str = $words;

            fn from_node($node: Node<'a>) -> Option<Self> {
                $value
            }
        }
    )*};
}

expected! {
    String: "a string", |node| node.text.starts_with('"').then(|| unquote(node.text).ok())?.map(String::from);
    bool: "true or false", |node| node.text.parse().ok();
    u32: "a whole number from 0 to 4294967295", |node| node.text.parse().ok();
    i32: "a whole number", |node| node.text.parse().ok();
    Object<'a>: "an object", |node| {
        let mut children = node.text.starts_with('{').then(|| node.children())?;
        std::iter::from_fn(|| children.member().transpose()).collect::<Result<_>>().ok().map(Object)
    };
    Vec<Object<'a>>: "an array of objects", |node| {
        node.text.starts_with('[').then(|| node.children())?.map(Object::from_node).collect()
    };
}

impl<'a> Object<'a> {
    fn take(&mut self, key: &str) -> Result<Option<Node<'a>>> {
        let mut found = self.0.extract_if(.., |(other, _)| other == key).map(|(_, value)| value);
        match (found.next(), found.next()) {
            (value, None) => Ok(value),
            _ => Err(Error::schema(format_args!("the key `{key}` appears twice"))),
        }
    }

    fn optional<T: Expected<'a>>(&mut self, key: &str) -> Result<Option<T>> {
        let Some(value) = self.take(key)? else { return Ok(None) };
        let mismatch = || Error::schema(format_args!("`{key}` must be {}, not {}", T::WORDS, excerpt(value.text)));
        T::from_node(value).map(Some).ok_or_else(mismatch)
    }

    fn has(&self, key: &str) -> bool {
        self.0.iter().any(|(other, _)| other == key)
    }

    fn required<T: Expected<'a>>(&mut self, key: &str) -> Result<T> {
        self.optional(key)?.ok_or_else(|| Error::schema(format_args!("the key `{key}` is missing")))
    }

    /// Whether the value is `yes` and not `no`.
    fn either(&mut self, key: &str, no: &str, yes: &str) -> Result<bool> {
        match self.required::<String>(key)? {
            word if word == no || word == yes => Ok(word == yes),
            word => Err(Error::schema(format_args!("`{key}` must be `{no}` or `{yes}`, not {}", excerpt(&word)))),
        }
    }

    fn literal(&mut self, key: &str) -> Result<Vec<u8>> {
        let text: String = self.optional(key)?.unwrap_or_default();
        literal_from_hex(&text)
            .ok_or_else(|| Error::schema(format_args!("`{key}` must be hex, not {}", excerpt(&text))))
    }

    fn length(&mut self) -> Result<Option<usize>> {
        Ok(self.optional::<u32>("length")?.map(|len| len as usize))
    }

    /// Refuses any member that has not been taken.
    fn finish(&self) -> Result<()> {
        self.0.first().map_or(Ok(()), |(key, _)| Err(Error::schema(format_args!("unknown key {}", excerpt(key)))))
    }

    /// Reads each of an array of named objects.
    fn each<T>(&mut self, key: &str, read: impl Fn(&mut Self, String) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Vec::new();
        for (index, object) in self.required::<Vec<Self>>(key)?.iter_mut().enumerate() {
            let name: String = object.required("name").map_err(|error| error.within(&format!("{key}[{index}]")))?;
            let read = read(object, name.clone()).map(|item| items.push(item));
            read.and_then(|()| object.finish()).map_err(|error| error.within(&name))?;
        }
        Ok(items)
    }

    fn fields(&mut self, depth: Depth) -> Result<Vec<Field>> {
        self.each("fields", |field, name| field.ty(depth).and_then(|ty| field.field(name, ty)))
    }

    fn field(&mut self, name: String, ty: Type) -> Result<Field> {
        Ok(Field {
            name,
            former_names: FormerNames::default(),
            options: FieldOptions {
                nullable: self.required("nullable")?,
                order: order(self.either("direction", "asc", "desc")?, self.either("nulls", "last", "first")?),
                fixed: self.optional("fixed")?.unwrap_or(false),
                raw: self.optional("raw")?.unwrap_or(false),
            },
            literal: self.literal("field_prefix")?,
            modifier: self.modifier(&ty)?,
            ty,
        })
    }

    fn modifier(&mut self, ty: &Type) -> Result<Modifier> {
        let limit = match ty {
            Type::Scalar(Scalar::BitString, _) if self.has("length") => {
                Some(Limit::Length(self.required::<u32>("length")?.into()))
            }
            _ if self.has("max_length") => Some(Limit::MaxLength(self.required::<u32>("max_length")?.into())),
            _ if !self.has("precision") => None,
            Type::Scalar(Scalar::Decimal, _) => Some(Limit::Digits {
                precision: self.required::<u32>("precision")?.into(),
                scale: self.required::<i32>("scale")?.into(),
            }),
            _ => Some(Limit::Fraction(self.required::<u32>("precision")?.into())),
        };
        Modifier::new(ty, limit, self.optional("time_zone")? == Some(false))
    }

    /// `nullable` is `None` where the element says which it is.
    fn element(&mut self, key: &str, nullable: Option<bool>, depth: Depth) -> Result<Box<Field>> {
        let mut element: Self = self.required(key)?;
        element.ty(depth.deeper()?).and_then(|ty| {
            let nullable = nullable.map_or_else(|| element.required("nullable"), Ok)?;
            let descending = element.has("direction") && element.either("direction", "asc", "desc")?;
            let field = Field { modifier: element.modifier(&ty)?, ..Field::element(ty, nullable, descending) };
            element.finish().map(|()| Box::new(field))
        })
    }

    fn variants(&mut self, depth: Depth) -> Result<Vec<Variant>> {
        self.each("variants", |variant, name| {
            let former_names = FormerNames::default();
            Ok(Variant { name, former_names, rank: variant.required("rank")?, fields: variant.fields(depth)? })
        })
    }

    fn ty(&mut self, depth: Depth) -> Result<Type> {
        match self.required::<String>("type")?.as_str() {
            "record" => Type::new_record(self.literal("prefix")?, self.fields(depth.deeper()?)?),
            "enum" => Type::new_enum(self.literal("prefix")?, self.variants(depth.deeper()?)?),
            "list" => {
                let kind = self.length()?.map_or(ListKind::Plain, ListKind::Sized);
                self.element("element", None, depth).map(|element| Type::List(element, kind))
            }
            "set" => self.element("element", Some(false), depth).map(|element| Type::List(element, ListKind::Set)),
            "map" => Ok(Type::new_map(*self.element("key", Some(false), depth)?, *self.element("value", None, depth)?)),
            "array" => self.element("element", Some(true), depth).map(Type::Array),
            "range" => self.element("element", Some(false), depth).map(Type::Range),
            "multirange" => self.element("element", Some(false), depth).map(Type::Multirange),
            name => self.leaf(name),
        }
    }

    fn leaf(&mut self, name: &str) -> Result<Type> {
        match name {
            "token" => Ok(Type::Token { producer: self.optional("producer")?, version: self.optional("version")? }),
            "recursive" => Ok(Type::link(self.required::<u32>("index")? as usize)),
            _ => self.scalar(scalar_named(name).ok_or_else(|| unknown_type(name))?),
        }
    }

    fn scalar(&mut self, scalar: Scalar) -> Result<Type> {
        if scalar == Scalar::Bytes
            && let Some(len) = self.length()?
        {
            return Ok(Type::ByteArray(len));
        }
        if scalar == Scalar::Text
            && let Some(name) = self.optional::<String>("collation")?
        {
            let collation = Collation::named(&name, self.required("deterministic")?)?;
            return Ok(Type::Collated(Collation {
                recorded_data: Some(self.required("collation_data")?),
                ..collation
            }));
        }
        match self.optional::<String>("domain")? {
            Some(domain) => narrowed(scalar, &domain),
            None => Ok(Type::Scalar(scalar, None)),
        }
    }
}

pub(crate) fn read(text: &str, depth: Depth) -> Result<Schema> {
    let not_a_file = |cause: &dyn std::fmt::Display| Error::schema(format_args!("not a schema file: {cause}"));
    let document = Valid::new(text).map_err(|error| not_a_file(&error))?.index()?;
    let mut file = Object::from_node(document.root()).ok_or_else(|| not_a_file(&"expected a JSON object"))?;
    // First, since a later version may mean something else by any other key.
    let version: u32 = file.required("schema_version")?;
    let refuse = |why: &str| Error::unsupported(format_args!("the file has `schema_version` {version}, {why}"));
    if !(1..=LATEST_VERSION).contains(&version) {
        let remedy = if version > LATEST_VERSION { "; upgrade schottky-schema" } else { "" };
        return Err(refuse(&format!("and this build reads only versions 1 to {LATEST_VERSION}{remedy}")));
    }
    let (key_format, name, root) = (file.required("key_format")?, file.optional("name")?, file.ty(depth)?);
    let definitions = match file.has("recursive_types") {
        true => file.each("recursive_types", |definition, name| Ok(Definition { name, ty: definition.ty(depth)? }))?,
        false => Vec::new(),
    };
    let schema = Schema { name, key_format, root, definitions };
    if !matches!(schema.root, Type::Record { .. } | Type::Enum { .. } | Type::Recursive(_)) {
        return Err(Error::schema(format_args!("a key's `type` must be `record` or `enum`, not `{}`", schema.root)));
    }
    if version > version_of(&schema) {
        return Err(refuse("and holds only what an earlier version does, so no release wrote it"));
    }
    file.finish().map(|()| schema)
}
