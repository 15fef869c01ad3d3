//! Reads a type in a column list.

use super::{
    parse::Level,
    sql_types,
    tokens::{Token, Tokens},
};
use crate::{
    collation::Collation,
    error::{Error, Result},
    model::{Depth, Field, ListKind, Modifier, Type},
    names::{narrowed, unknown_type},
};
use schottky::__private::Scalar;

fn bare(ty: Type) -> Box<Field> {
    Box::new(Field::element(ty, true, false))
}

impl Tokens<'_> {
    /// The element of an array or a range.
    fn inner(&mut self, nullable: bool, depth: Depth) -> Result<Box<Field>> {
        match self.parenthesized(|tokens| tokens.element(nullable, depth))? {
            (element, false) => Ok(element),
            _ => Err(Error::schema("the element of an array or a range cannot say NULL or NOT NULL")),
        }
    }

    fn list_type(&mut self, depth: Depth) -> Result<Type> {
        let (element, _) = self.element(true, depth)?;
        let kind = if self.mark(',') { ListKind::Sized(self.number()? as usize) } else { ListKind::Plain };
        Ok(Type::List(element, kind))
    }

    fn set_type(&mut self, depth: Depth) -> Result<Type> {
        Ok(Type::List(self.element(false, depth)?.0, ListKind::Set))
    }

    fn map_type(&mut self, depth: Depth) -> Result<Type> {
        let (key, _) = self.element(false, depth)?;
        self.expect(',')?;
        Ok(Type::new_map(*key, *self.element(true, depth)?.0))
    }

    /// Takes the name of a recursive type, and gives its number.
    pub(super) fn type_number(&mut self) -> Result<(String, usize)> {
        let (name, next) = (self.name("a recursive type's name")?, self.type_names.len());
        Ok((name.clone(), *self.type_names.entry(name).or_insert(next)))
    }

    /// Takes `[]`, `[3][3]` or `ARRAY`, which all mean the same to PostgreSQL.
    fn array_suffix(&mut self) -> Result<bool> {
        let mut is_array = self.phrase("array");
        while self.mark('[') {
            if !self.mark(']') {
                self.number()?;
                self.expect(']')?;
            }
            is_array = true;
        }
        Ok(is_array)
    }

    /// A type and its modifier, as a field with no options. The box keeps the frames small, at each of 256 levels.
    pub(super) fn ty(&mut self, depth: Depth) -> Result<Box<Field>> {
        let field = self.base_type(depth)?;
        Ok(if self.array_suffix()? { bare(Type::Array(field)) } else { field })
    }

    pub(super) fn base_type(&mut self, depth: Depth) -> Result<Box<Field>> {
        let name = match sql_types::PHRASES.iter().find(|(phrase, _)| self.phrase(phrase)) {
            Some((_, short)) => (*short).into(),
            None => self.word("a type")?,
        };
        let ty = match name.as_str() {
            "record" => self.parenthesized(|tokens| tokens.record(Level::Nested, depth.deeper()?)),
            "enum" => self
                .parenthesized(|tokens| Type::new_enum(tokens.leading_literal()?, tokens.variants(depth.deeper()?)?)),
            "list" => self.parenthesized(|tokens| tokens.list_type(depth)),
            "set" => self.parenthesized(|tokens| tokens.set_type(depth)),
            "map" => self.parenthesized(|tokens| tokens.map_type(depth)),
            "array" => self.inner(true, depth).map(Type::Array),
            "range" => self.inner(false, depth).map(Type::Range),
            "multirange" => self.inner(false, depth).map(Type::Multirange),
            "recursive" | "token" | "bytes" | "float" => self.leaf_type(&name),
            name => return self.named_type(name),
        };
        ty.map(bare)
    }

    fn leaf_type(&mut self, name: &str) -> Result<Type> {
        match name {
            "recursive" => self.parenthesized(Self::type_number).map(|(_, number)| Type::link(number)),
            "token" => {
                let stated = self.argument(|tokens| {
                    let mut part = |word| tokens.phrase(word).then(|| tokens.string()).transpose();
                    Ok((part("producer")?, part("version")?))
                })?;
                let (producer, version) = stated.unwrap_or_default();
                Ok(Type::Token { producer, version })
            }
            "bytes" => Ok(self
                .argument(Self::number)?
                .map_or(Type::Scalar(Scalar::Bytes, None), |len| Type::ByteArray(len as usize))),
            _ => match self.argument(Self::number)? {
                Some(1..=24) => Ok(Type::Scalar(Scalar::F32, None)),
                Some(25..=53) | None => Ok(Type::Scalar(Scalar::F64, None)),
                Some(_) => Err(Error::schema("the precision of `float` must be from 1 to 53")),
            },
        }
    }

    fn signed_number(&mut self) -> Result<i64> {
        Ok(if self.mark('-') { -1 } else { 1 } * i64::from(self.number()?))
    }

    fn named_type(&mut self, mut name: &str) -> Result<Box<Field>> {
        let mut limit = None;
        if matches!(self.ahead(), [Token::Mark('('), Token::Word(next), ..] if next.starts_with(|c: char| c.is_ascii_digit()))
        {
            limit = Some(sql_types::limit(
                name,
                &self.parenthesized(|tokens| tokens.list(|tokens, _| tokens.signed_number()))?,
            )?);
        }
        if matches!(name, "time" | "timestamp") && !self.phrase("without time zone") && self.phrase("with time zone") {
            name = if name == "time" { "timetz" } else { "timestamptz" };
        }
        let ty = match name {
            "char" | "character" | "bpchar" => Type::Collated(Collation::named("bin", false)?),
            _ => match sql_types::named(name).ok_or_else(|| unknown_type(name))? {
                ty @ Type::Scalar(scalar, _) => self
                    .argument(|tokens| tokens.word("a domain"))?
                    .map_or(Ok(ty), |domain| narrowed(scalar, &domain))?,
                ty => ty,
            },
        };
        Ok(Box::new(Field { modifier: Modifier::new(&ty, limit, name == "timestamp")?, ..*bare(ty) }))
    }
}
