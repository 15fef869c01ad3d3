//! Reads a column list. docs/schema.md has its grammar.

use super::{
    sql_types,
    tokens::{Token, Tokens},
};
use crate::{
    Schema,
    error::{Error, Result},
    model::{Definition, Depth, Field, FormerNames, Type, Variant, literal_from_hex, order},
    printable::excerpt,
    schema::format_number,
};
use schottky::{__private::FieldOptions, KeyFormat};
use std::collections::HashMap;

/// The words that can follow a type.
const OPTIONS: [&str; 12] =
    ["asc", "desc", "nulls", "not", "null", "collate", "nondeterministic", "prefix", "array", "fixed", "raw", "was"];

/// What follows a type. Each is `None` unless it was written.
#[derive(Default)]
struct Options {
    descending: Option<bool>,
    nulls_first: Option<bool>,
    nullable: Option<bool>,
    literal: Option<Vec<u8>>,
    collation: Option<String>,
    nondeterministic: Option<()>,
    fixed: Option<()>,
    raw: Option<()>,
    former_names: Vec<String>,
}

fn set<T>(option: &mut Option<T>, value: T, what: &str) -> Result<()> {
    option.replace(value).map_or(Ok(()), |_| Err(Error::schema(format_args!("{what} is stated twice"))))
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Level {
    Key,
    /// Here NULLs sort last unless the field says otherwise, as they do inside PostgreSQL's records.
    Nested,
}

pub(crate) fn parse(text: &str, depth: Depth) -> Result<Schema> {
    let mut tokens = Tokens::new(text)?;
    if tokens.ahead().is_empty() {
        return Err(Error::schema("the column list is empty"));
    }
    let mut is_compact = tokens.compact();
    let root = match tokens.ahead() {
        [word, Token::Mark('('), ..] if word.is("enum") || word.is("recursive") => tokens.base_type(depth)?.ty,
        [Token::Mark('('), ..] => tokens.parenthesized(|tokens| {
            is_compact = is_compact || tokens.compact();
            tokens.record(Level::Key, depth.deeper()?)
        })?,
        _ => tokens.record(Level::Key, depth.deeper()?)?,
    };
    let definitions = tokens.definitions(depth)?;
    let key_format = format_number(if is_compact { KeyFormat::Compact } else { KeyFormat::Classic });
    Ok(Schema { name: None, key_format, root, definitions })
}

/// A type alone, with its modifier.
#[cfg(feature = "sql")]
pub(crate) fn parse_type(text: &str) -> Result<Field> {
    let mut tokens = Tokens::new(text)?;
    let field = tokens.ty(Depth::default())?;
    if tokens.ahead().is_empty() && tokens.type_names.is_empty() {
        Ok(*field)
    } else {
        Err(tokens.unexpected("the end of the type"))
    }
}

impl Tokens<'_> {
    /// Takes `COMPACT` as a whole item, which no column can be.
    fn compact(&mut self) -> bool {
        let is_compact = matches!(self.ahead(), [_] | [_, Token::Mark(',' | ')'), ..]) && self.phrase("compact");
        if is_compact {
            self.mark(',');
        }
        is_compact
    }

    /// Each `, RECURSIVE name AS type`, up to the end. They come out in the order of their numbers.
    fn definitions(&mut self, depth: Depth) -> Result<Vec<Definition>> {
        let mut defined = HashMap::new();
        while self.at_list_end() && self.mark(',') && self.phrase("recursive") {
            let (name, number) = self.type_number()?;
            self.phrase("as");
            let ty = self.base_type(depth).map_err(|error| error.within(&name))?.ty;
            if defined.insert(number, ty).is_some() {
                return Err(Error::schema(format_args!("two recursive types are named {}", excerpt(&name))));
            }
        }
        if !self.ahead().is_empty() {
            return Err(self.unexpected("the end"));
        }
        let mut names: Vec<_> = self.type_names.drain().collect();
        names.sort_by_key(|(_, number)| *number);
        let definition = |(name, number): (String, usize)| match defined.remove(&number) {
            Some(ty) => Ok(Definition { name, ty }),
            None => Err(Error::schema(format_args!(
                "the recursive type {} is not defined; end the list with `, RECURSIVE name AS type`",
                excerpt(&name)
            ))),
        };
        names.into_iter().map(definition).collect()
    }

    fn literal(&mut self) -> Result<Vec<u8>> {
        let text = self.string()?;
        match text.strip_prefix("\\x") {
            Some(digits) => {
                literal_from_hex(digits).ok_or_else(|| Error::schema(format_args!("{} is not hex", excerpt(&text))))
            }
            None => Ok(text.into_bytes()),
        }
    }

    /// `PREFIX '..'` as the first item of a list.
    pub(super) fn leading_literal(&mut self) -> Result<Vec<u8>> {
        if !(matches!(self.ahead(), [_, Token::String(_), ..]) && self.phrase("prefix")) {
            return Ok(Vec::new());
        }
        let literal = self.literal()?;
        if !self.at_list_end() {
            self.expect(',')?;
        }
        Ok(literal)
    }

    pub(super) fn record(&mut self, level: Level, depth: Depth) -> Result<Type> {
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
            if level == Level::Key && tokens.compact() {
                return Err(Error::schema("COMPACT must be the first item"));
            }
            let name = if is_nameless { before.len().to_string() } else { tokens.name("a column's name")? };
            let field =
                tokens.ty(depth).and_then(|mut field| tokens.finish_field(&mut field, &name, level).map(|()| field));
            field.map(|field| *field).map_err(|error| error.within(&name))
        })
    }

    /// Gives `field`, whose type is read, the options that follow.
    fn finish_field(&mut self, field: &mut Field, name: &str, level: Level) -> Result<()> {
        let options = self.options(&mut field.ty)?;
        (field.name, field.former_names) = (name.into(), FormerNames(options.former_names));
        field.literal = options.literal.unwrap_or_default();
        field.options = FieldOptions {
            order: order(options.descending == Some(true), options.nulls_first == Some(true)),
            nullable: options.nullable.unwrap_or(true),
            fixed: options.fixed.is_some(),
            raw: options.raw.is_some(),
        };
        if field.options.nullable && options.nulls_first.is_none() && level == Level::Key {
            return Err(Error::schema("a nullable column must say NULLS FIRST or NULLS LAST; or add NOT NULL"));
        }
        Ok(())
    }

    /// What a list, a map, an array or a range holds, which is `nullable` unless it says; and whether it said.
    pub(super) fn element(&mut self, nullable: bool, depth: Depth) -> Result<(Box<Field>, bool)> {
        let mut element = self.ty(depth.deeper()?)?;
        match self.options(&mut element.ty)? {
            options @ Options { nulls_first: None, literal: None, fixed: None, raw: None, .. }
                if options.former_names.is_empty() =>
            {
                element.options = FieldOptions::new(
                    order(options.descending == Some(true), false),
                    options.nullable.unwrap_or(nullable),
                );
                Ok((element, options.nullable.is_some()))
            }
            _ => Err(Error::schema("an element has no null placement, PREFIX, FIXED, RAW or WAS of its own")),
        }
    }

    pub(super) fn variants(&mut self, depth: Depth) -> Result<Vec<Variant>> {
        self.list(|tokens, before: &[Variant]| {
            let name = tokens.name("a variant's name")?;
            let mut former_names = tokens.former_names()?;
            let next = before.last().map_or(Some(0), |last| last.rank.checked_add(1));
            let rank = if tokens.mark('=') { tokens.number()? } else { next.ok_or_else(|| tokens.unexpected("`=`"))? };
            former_names.extend(tokens.former_names()?);
            let fields = tokens.argument(|tokens| tokens.fields(Level::Nested, depth));
            let fields = fields.map_err(|error| error.within(&name))?.unwrap_or_default();
            former_names.extend(tokens.former_names()?);
            Ok(Variant { name, former_names: FormerNames(former_names), rank, fields })
        })
    }

    /// Each `WAS name` that comes next.
    fn former_names(&mut self) -> Result<Vec<String>> {
        std::iter::from_fn(|| self.phrase("was").then(|| self.name("the former name"))).collect()
    }

    /// What follows `ty`, which gets its collation.
    fn options(&mut self, ty: &mut Type) -> Result<Options> {
        let mut options = Options::default();
        while !self.at_item_end() {
            self.option(&mut options)?;
        }
        match (&options.collation, options.nondeterministic) {
            (Some(name), nondeterministic) => sql_types::collate(ty, name, nondeterministic.is_none())?,
            (None, Some(())) => return Err(Error::schema("NONDETERMINISTIC needs a COLLATE")),
            (None, None) => {}
        }
        Ok(options)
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
        } else if self.phrase("fixed") {
            set(&mut options.fixed, (), "FIXED")
        } else if self.phrase("raw") {
            set(&mut options.raw, (), "RAW")
        } else if self.sees("was") {
            self.former_names().map(|names| options.former_names.extend(names))
        } else {
            Err(self.unexpected("ASC, DESC, NULLS FIRST, NULLS LAST, NOT NULL, COLLATE, NONDETERMINISTIC, PREFIX, FIXED, RAW, WAS or a comma"))
        }
    }
}
