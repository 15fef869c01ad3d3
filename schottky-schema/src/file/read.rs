//! Reads a schema file, all of it or none: a key that is unknown, repeated or missing is an error.

use super::VERSION;
use crate::{
    Schema,
    collation::Collation,
    error::{Error, Result},
    json::Members,
    limits::Depth,
    model::{Element, Field, Type, Variant, order},
    names::{narrowed, scalar_named, unknown_type},
    printable::excerpt,
};
use schottky::__private::Scalar;
use serde::Deserialize;
use serde_json::value::RawValue;

/// An object whose members are taken one by one.
struct Object<'a>(Members<'a>);

/// The type of a member's value, and how a message names it.
trait Expected<'a>: Deserialize<'a> {
    const WORDS: &'static str;
}

macro_rules! expected {
    ($($type:ty: $words:literal),*) => {$(impl<'a> Expected<'a> for $type { const WORDS: &'static str = $words; })*};
}

expected!(String: "a string", bool: "true or false", u32: "a whole number from 0 to 4294967295");
expected!(Members<'a>: "an object", Vec<Members<'a>>: "an array of objects");

impl<'a> Object<'a> {
    fn take(&mut self, key: &str) -> Result<Option<&'a RawValue>> {
        let mut found = self.0.0.extract_if(.., |(other, _)| other == key).map(|(_, value)| value);
        match (found.next(), found.next()) {
            (value, None) => Ok(value),
            _ => Err(Error::schema(format_args!("the key `{key}` appears twice"))),
        }
    }

    fn optional<T: Expected<'a>>(&mut self, key: &str) -> Result<Option<T>> {
        let Some(value) = self.take(key)? else { return Ok(None) };
        serde_json::from_str(value.get())
            .map(Some)
            .map_err(|_| Error::schema(format_args!("`{key}` must be {}, not {}", T::WORDS, excerpt(value.get()))))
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
        hex::decode(&text).map_err(|_| Error::schema(format_args!("`{key}` must be hex, not {}", excerpt(&text))))
    }

    fn length(&mut self) -> Result<Option<usize>> {
        Ok(self.optional::<u32>("length")?.map(|len| len as usize))
    }

    /// Lets `read` take the members that it knows, and refuses any other.
    fn read<T>(members: Members<'a>, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let mut object = Self(members);
        let value = read(&mut object)?;
        match object.0.0.first() {
            Some((key, _)) => Err(Error::schema(format_args!("unknown key {}", excerpt(key)))),
            None => Ok(value),
        }
    }

    /// Reads each of an array of named objects.
    fn each<T>(&mut self, key: &str, read: impl Fn(&mut Self, String) -> Result<T>) -> Result<Vec<T>> {
        let read_one = |(index, members)| {
            let mut object = Self(members);
            let name: String = object.required("name").map_err(|error| error.within(&format!("{key}[{index}]")))?;
            Self::read(object.0, |object| read(object, name.clone())).map_err(|error| error.within(&name))
        };
        self.required::<Vec<Members>>(key)?.into_iter().enumerate().map(read_one).collect()
    }

    fn fields(&mut self, depth: Depth) -> Result<Vec<Field>> {
        self.each("fields", |field, name| {
            let element = field.element(depth)?;
            let order = order(field.either("direction", "asc", "desc")?, field.either("nulls", "last", "first")?);
            Ok(Field { name, literal: field.literal("field_prefix")?, order, element })
        })
    }

    fn element(&mut self, depth: Depth) -> Result<Element> {
        Ok(Element { ty: self.ty(depth)?, nullable: self.required("nullable")? })
    }

    fn inner(&mut self, depth: Depth) -> Result<Box<Type>> {
        Self::read(self.required("element")?, |element| element.ty(depth.deeper()?)).map(Box::new)
    }

    fn ty(&mut self, depth: Depth) -> Result<Type> {
        match self.required::<String>("type")?.as_str() {
            "record" => Type::new_record(self.literal("prefix")?, self.fields(depth.deeper()?)?),
            "enum" => {
                let depth = depth.deeper()?;
                let variants = self.each("variants", |variant, name| {
                    Ok(Variant { name, rank: variant.required("rank")?, fields: variant.fields(depth)? })
                })?;
                Type::new_enum(self.literal("prefix")?, variants)
            }
            "list" => {
                let element = Self::read(self.required("element")?, |element| element.element(depth.deeper()?))?;
                Ok(Type::new_list(element, self.length()?))
            }
            "array" => self.inner(depth).map(Type::Array),
            "range" => self.inner(depth).map(Type::Range),
            "multirange" => self.inner(depth).map(Type::Multirange),
            "token" => Ok(Type::Token { producer: self.optional("producer")?, version: self.optional("version")? }),
            name => self.scalar(scalar_named(name).ok_or_else(|| unknown_type(name))?),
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

pub(crate) fn read(text: &str) -> Result<Schema> {
    let members =
        serde_json::from_str(text).map_err(|error| Error::schema(format_args!("not a schema file: {error}")))?;
    Object::read(members, |file| {
        // First, since a later version may mean something else by any other key.
        let version: u32 = file.required("schema_version")?;
        if version != VERSION {
            let remedy = if version > VERSION { "; upgrade schottky-schema" } else { "" };
            return Err(Error::unsupported(format_args!(
                "the file has `schema_version` {version}, and this build reads only version {VERSION}{remedy}"
            )));
        }
        let (key_format, name) = (file.required("key_format")?, file.optional("name")?);
        match file.ty(Depth::default())? {
            root @ (Type::Record { .. } | Type::Enum { .. }) => Ok(Schema { name, key_format, root }),
            other => Err(Error::schema(format_args!("a key's `type` must be `record` or `enum`, not `{other}`"))),
        }
    })
}
