//! Reads a column list. docs/schema.md has its grammar.

use super::{
    sql_types,
    tokens::{Token, Tokens},
};
use crate::{
    collation::Collation,
    error::{Error, Result},
    limits::Depth,
    model::{Element, Field, Type, Variant, order},
    names::{narrowed, unknown_type},
    printable::excerpt,
};
use schottky::__private::Scalar;

/// The words that can follow a type.
const OPTIONS: [&str; 9] = ["asc", "desc", "nulls", "not", "null", "collate", "nondeterministic", "prefix", "array"];

/// What follows a type. Each is `None` unless it was written.
#[derive(Default)]
struct Options {
    descending: Option<bool>,
    nulls_first: Option<bool>,
    nullable: Option<bool>,
    literal: Option<Vec<u8>>,
    collation: Option<String>,
    nondeterministic: Option<()>,
}

fn set<T>(option: &mut Option<T>, value: T, what: &str) -> Result<()> {
    option.replace(value).map_or(Ok(()), |_| Err(Error::schema(format_args!("{what} is stated twice"))))
}

#[derive(Clone, Copy, PartialEq)]
enum Level {
    Key,
    /// Here NULLs sort last unless the field says otherwise, as they do inside PostgreSQL's records.
    Nested,
}

pub(crate) fn parse(text: &str) -> Result<Type> {
    let mut tokens = Tokens::new(text)?;
    let depth = Depth::default().deeper()?;
    let root = match tokens.ahead() {
        [] => return Err(Error::schema("the column list is empty")),
        [_, Token::Mark('('), ..] if tokens.sees("enum") => tokens.base_type(Depth::default())?,
        [Token::Mark('('), ..] => tokens.parenthesized(|tokens| tokens.record(Level::Key, depth))?,
        _ => tokens.record(Level::Key, depth)?,
    };
    if tokens.ahead().is_empty() { Ok(root) } else { Err(tokens.unexpected("the end")) }
}

/// Gives the collation to text, or to the text in an array or a list.
fn collate(ty: &mut Type, name: &str, deterministic: bool) -> Result<()> {
    match ty {
        Type::Array(element) => return collate(element, name, deterministic),
        Type::List { element, .. } => return collate(&mut element.ty, name, deterministic),
        // It asks for the order that the text inside has already.
        Type::Record { .. } | Type::Scalar(Scalar::Jsonb, _) if deterministic && sql_types::is_byte_order(name) => {}
        &mut Type::TEXT if !sql_types::is_byte_order(name) => {
            *ty = Type::Collated(sql_types::collation(name, deterministic)?);
        }
        &mut Type::TEXT if !deterministic => {
            return Err(Error::schema(format_args!("the collation {} cannot be NONDETERMINISTIC", excerpt(name))));
        }
        &mut Type::TEXT => {}
        Type::Collated(padded) if padded.name() == "bin" && (name == "bin" || sql_types::is_byte_order(name)) => {}
        Type::Collated(_) => {
            return Err(Error::schema("this type has a collation already; put COLLATE on `text`, not on `char(n)`"));
        }
        _ => return Err(Error::schema(format_args!("COLLATE is for text, not for {}", excerpt(&ty.to_string())))),
    }
    Ok(())
}

impl Tokens<'_> {
    fn parenthesized<T>(&mut self, inside: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.expect('(')?;
        let value = inside(self)?;
        self.expect(')')?;
        Ok(value)
    }

    /// What is inside the parentheses, if any come next.
    fn argument<T>(&mut self, inside: impl FnOnce(&mut Self) -> Result<T>) -> Result<Option<T>> {
        (self.ahead().first() == Some(&Token::Mark('('))).then(|| self.parenthesized(inside)).transpose()
    }

    fn at_list_end(&self) -> bool {
        matches!(self.ahead(), [] | [Token::Mark(')'), ..])
    }

    fn at_item_end(&self) -> bool {
        self.at_list_end() || self.ahead()[0] == Token::Mark(',')
    }

    /// Items with commas between them. Each is given those before it.
    fn list<T>(&mut self, item: impl Fn(&mut Self, &[T]) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Vec::new();
        while !self.at_list_end() {
            if !items.is_empty() {
                self.expect(',')?;
            }
            items.push(item(self, &items)?);
        }
        Ok(items)
    }

    fn literal(&mut self) -> Result<Vec<u8>> {
        let text = self.string()?;
        match text.strip_prefix("\\x") {
            Some(digits) => {
                hex::decode(digits).map_err(|_| Error::schema(format_args!("{} is not hex", excerpt(&text))))
            }
            None => Ok(text.into_bytes()),
        }
    }

    /// `PREFIX '..'` as the first item of a list.
    fn leading_literal(&mut self) -> Result<Vec<u8>> {
        if !(matches!(self.ahead(), [_, Token::String(_), ..]) && self.phrase("prefix")) {
            return Ok(Vec::new());
        }
        let literal = self.literal()?;
        if !self.at_list_end() {
            self.expect(',')?;
        }
        Ok(literal)
    }

    fn record(&mut self, level: Level, depth: Depth) -> Result<Type> {
        Type::new_record(self.leading_literal()?, self.fields(level, depth)?)
    }

    /// Whether a type comes next with no name in front of it, as in `record(int4, text)`.
    fn at_nameless_field(&self) -> bool {
        let phrases = sql_types::PHRASES.iter().map(|(phrase, _)| *phrase);
        match self.ahead() {
            [Token::Word(_), Token::Word(next), rest @ ..] if next.eq_ignore_ascii_case("array") => {
                rest.first() != Some(&Token::Mark('('))
            }
            [Token::Word(_), Token::Word(next), ..] => {
                OPTIONS.iter().chain(&["with", "without"]).any(|word| next.eq_ignore_ascii_case(word))
                    || phrases.into_iter().any(|phrase| self.sees(phrase))
            }
            [Token::Word(_), ..] => true,
            _ => false,
        }
    }

    fn fields(&mut self, level: Level, depth: Depth) -> Result<Vec<Field>> {
        self.list(|tokens, before| {
            let is_nameless = level == Level::Nested && tokens.at_nameless_field();
            let name = if is_nameless { before.len().to_string() } else { tokens.name("a column's name")? };
            tokens.field(&name, level, depth).map_err(|error| error.within(&name))
        })
    }

    fn field(&mut self, name: &str, level: Level, depth: Depth) -> Result<Field> {
        let (ty, options) = self.with_options(depth)?;
        let nullable = options.nullable.unwrap_or(true);
        if nullable && options.nulls_first.is_none() && level == Level::Key {
            return Err(Error::schema("a nullable column must say NULLS FIRST or NULLS LAST; or add NOT NULL"));
        }
        Ok(Field {
            name: name.into(),
            literal: options.literal.unwrap_or_default(),
            order: order(options.descending == Some(true), options.nulls_first == Some(true)),
            element: Element { nullable, ty },
        })
    }

    fn variants(&mut self, depth: Depth) -> Result<Vec<Variant>> {
        self.list(|tokens, before: &[Variant]| {
            let name = tokens.name("a variant's name")?;
            let next = before.last().map_or(Some(0), |last| last.rank.checked_add(1));
            let rank = if tokens.mark('=') { tokens.number()? } else { next.ok_or_else(|| tokens.unexpected("`=`"))? };
            let fields = tokens.argument(|tokens| tokens.fields(Level::Nested, depth));
            Ok(Variant { rank, fields: fields.map_err(|error| error.within(&name))?.unwrap_or_default(), name })
        })
    }

    fn with_options(&mut self, depth: Depth) -> Result<(Type, Options)> {
        let (mut ty, mut options) = (self.ty(depth)?, Options::default());
        while !self.at_item_end() {
            self.option(&mut options)?;
        }
        match (&options.collation, options.nondeterministic) {
            (Some(name), nondeterministic) => collate(&mut ty, name, nondeterministic.is_none())?,
            (None, Some(())) => return Err(Error::schema("NONDETERMINISTIC needs a COLLATE")),
            (None, None) => {}
        }
        Ok((ty, options))
    }

    fn option(&mut self, options: &mut Options) -> Result<()> {
        let mut either = |no, yes| if self.phrase(no) { Some(false) } else { self.phrase(yes).then_some(true) };
        if let Some(descending) = either("asc", "desc") {
            set(&mut options.descending, descending, "the direction")
        } else if let Some(first) = either("nulls last", "nulls first") {
            set(&mut options.nulls_first, first, "the null placement")
        } else if let Some(nullable) = either("not null", "null") {
            set(&mut options.nullable, nullable, "NULL or NOT NULL")
        } else if self.phrase("collate") {
            set(&mut options.collation, self.name("a collation's name")?, "COLLATE")
        } else if self.phrase("nondeterministic") {
            set(&mut options.nondeterministic, (), "NONDETERMINISTIC")
        } else if self.phrase("prefix") {
            set(&mut options.literal, self.literal()?, "PREFIX")
        } else {
            Err(self.unexpected("ASC, DESC, NULLS FIRST, NULLS LAST, NOT NULL, COLLATE, NONDETERMINISTIC or a comma"))
        }
    }

    /// The type inside a list, an array or a range, and whether it said that it is nullable.
    fn element(&mut self, depth: Depth) -> Result<(Type, Option<bool>)> {
        match self.with_options(depth.deeper()?)? {
            (ty, Options { descending: None, nulls_first: None, literal: None, nullable, .. }) => Ok((ty, nullable)),
            _ => Err(Error::schema("an element has no direction, null placement or prefix of its own")),
        }
    }

    fn inner(&mut self, depth: Depth) -> Result<Box<Type>> {
        match self.parenthesized(|tokens| tokens.element(depth))? {
            (ty, None) => Ok(Box::new(ty)),
            _ => Err(Error::schema("of all elements, only a list's can say NULL or NOT NULL")),
        }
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

    fn ty(&mut self, depth: Depth) -> Result<Type> {
        let ty = self.base_type(depth)?;
        Ok(if self.array_suffix()? { Type::Array(Box::new(ty)) } else { ty })
    }

    fn base_type(&mut self, depth: Depth) -> Result<Type> {
        let name = match sql_types::PHRASES.iter().find(|(phrase, _)| self.phrase(phrase)) {
            Some((_, short)) => (*short).into(),
            None => self.word("a type")?,
        };
        match name.as_str() {
            "record" => self.parenthesized(|tokens| tokens.record(Level::Nested, depth.deeper()?)),
            "enum" => self
                .parenthesized(|tokens| Type::new_enum(tokens.leading_literal()?, tokens.variants(depth.deeper()?)?)),
            "list" => self.parenthesized(|tokens| {
                let (ty, nullable) = tokens.element(depth)?;
                let len = tokens.mark(',').then(|| tokens.number()).transpose()?;
                Ok(Type::new_list(Element { nullable: nullable.unwrap_or(true), ty }, len.map(|len| len as usize)))
            }),
            "array" => self.inner(depth).map(Type::Array),
            "range" => self.inner(depth).map(Type::Range),
            "multirange" => self.inner(depth).map(Type::Multirange),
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
            "float" => match self.argument(Self::number)? {
                Some(1..=24) => Ok(Type::Scalar(Scalar::F32, None)),
                Some(25..=53) | None => Ok(Type::Scalar(Scalar::F64, None)),
                Some(_) => Err(Error::schema("the precision of `float` must be from 1 to 53")),
            },
            name => self.leaf_type(name),
        }
    }

    fn leaf_type(&mut self, mut name: &str) -> Result<Type> {
        let is_number = |word: &str| word.starts_with(|c: char| c.is_ascii_digit());
        if sql_types::takes_modifier(name)
            && matches!(self.ahead(), [Token::Mark('('), Token::Word(next), ..] if is_number(next))
        {
            self.parenthesized(|tokens| {
                tokens.list(|tokens, _| {
                    tokens.mark('-');
                    tokens.number()
                })
            })?;
        }
        if matches!(name, "time" | "timestamp") && !self.phrase("without time zone") && self.phrase("with time zone") {
            name = if name == "time" { "timetz" } else { "timestamptz" };
        }
        if sql_types::is_padded_text(name) {
            return Collation::named("bin", false).map(Type::Collated);
        }
        match sql_types::named(name).ok_or_else(|| unknown_type(name))? {
            ty @ Type::Scalar(scalar, _) => {
                self.argument(|tokens| tokens.word("a domain"))?.map_or(Ok(ty), |domain| narrowed(scalar, &domain))
            }
            ty => Ok(ty),
        }
    }
}
