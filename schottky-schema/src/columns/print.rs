//! Writes a column list, in words that read back as the same types.

use super::tokens::is_word_char;
use crate::{
    Schema,
    collation::Collation,
    model::{Definition, Field, Limit, ListKind, Modifier, Type, Variant},
    names::{domain_name, type_name},
    printable::{printable, push_json_string},
};
use schottky::__private::Scalar;
use std::fmt;

pub(crate) fn print(schema: &Schema) -> String {
    let key = match &schema.root {
        Type::Record { literal, fields } if literal.is_empty() && fields.is_empty() => "()".into(),
        Type::Record { literal, fields } => Items(literal, fields).to_string(),
        root => root.to_string(),
    };
    let definitions = schema.definitions.iter().map(Definition::to_string);
    let items: Vec<_> =
        schema.is_compact().then(|| "COMPACT".into()).into_iter().chain([key]).chain(definitions).collect();
    items.join(", ")
}

/// Text with a control character is escaped as in JSON, and marked with an `E`.
fn quoted(text: &str, quote: &str) -> String {
    let in_quotes = |text: &str| format!("{quote}{}{quote}", text.replace(quote, &quote.repeat(2)));
    if printable(text) == text {
        return in_quotes(text);
    }
    let mut json = String::new();
    push_json_string(text, &mut json);
    format!("E{}", in_quotes(&json[1..json.len() - 1]))
}

fn name(name: &str) -> String {
    if name.chars().all(is_word_char) { name.into() } else { quoted(name, "\"") }
}

/// As text if it is plain, and otherwise in hex.
pub(crate) fn quoted_literal(literal: &[u8]) -> String {
    match str::from_utf8(literal) {
        Ok(text) if text.bytes().all(|byte| byte.is_ascii_graphic() && byte != b'\\') => quoted(text, "'"),
        _ => format!("'\\x{}'", hex::encode(literal)),
    }
}

/// A literal, if it is not empty, and fields or variants.
struct Items<'a, T>(&'a [u8], &'a [T]);

impl<T: fmt::Display> fmt::Display for Items<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut separator = "";
        if !self.0.is_empty() {
            write!(f, "PREFIX {}", quoted_literal(self.0))?;
            separator = ", ";
        }
        for item in self.1 {
            f.write_str(std::mem::replace(&mut separator, ", "))?;
            item.fmt(f)?;
        }
        Ok(())
    }
}

/// An element, and whether to say so if it is NOT NULL.
struct Element<'a>(&'a Field, bool);

impl fmt::Display for Element<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.modified().fmt(f)?;
        f.write_str(word_if(self.0.options.order.is_descending(), " DESC"))?;
        f.write_str(word_if(self.1 && !self.0.options.nullable, " NOT NULL"))
    }
}

fn word_if(wanted: bool, word: &str) -> &str {
    if wanted { word } else { "" }
}

impl fmt::Display for Collation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "COLLATE {}{}", quoted(self.name(), "\""), if self.deterministic { "" } else { " NONDETERMINISTIC" })
    }
}

/// A type with its modifier.
#[derive(Clone, Copy)]
pub(crate) struct Modified<'a>(pub &'a Type, pub Modifier);

impl Field {
    pub(crate) fn modified(&self) -> Modified<'_> {
        Modified(&self.ty, self.modifier)
    }
}

impl fmt::Display for Modified<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let &Self(ty, Modifier { limit, is_zoneless }) = self;
        let name = if is_zoneless { &"timestamp" as &dyn fmt::Display } else { ty };
        match (limit, ty) {
            (None, _) => name.fmt(f),
            (Some(Limit::Digits { precision, scale }), _) => write!(f, "{name}({precision}, {scale})"),
            (Some(Limit::Fraction(digits)), _) => write!(f, "{name}({digits})"),
            (Some(Limit::Length(len)), _) => write!(f, "bit({len})"),
            (Some(Limit::MaxLength(len)), _) if ty.is_padded() => write!(f, "char({len})"),
            (Some(Limit::MaxLength(len)), Type::Collated(collation)) => write!(f, "varchar({len}) {collation}"),
            (Some(Limit::MaxLength(len)), &Type::TEXT) => write!(f, "varchar({len})"),
            (Some(Limit::MaxLength(len)), _) => write!(f, "varbit({len})"),
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = type_name(self);
        match self {
            Self::Scalar(Scalar::Timestamp, _) => f.write_str("timestamptz"),
            Self::Scalar(_, None) | Self::Token { producer: None, version: None } => f.write_str(kind),
            Self::Scalar(_, Some(domain)) => write!(f, "{kind}({})", domain_name(*domain)),
            Self::ByteArray(len) => write!(f, "{kind}({len})"),
            Self::Token { producer, version } => {
                let parts = [("PRODUCER", producer), ("VERSION", version)].into_iter();
                let parts = parts.filter_map(|(word, text)| Some(format!("{word} {}", quoted(text.as_ref()?, "'"))));
                write!(f, "{kind}({})", parts.collect::<Vec<_>>().join(" "))
            }
            Self::Collated(collation) => write!(f, "{kind} {collation}"),
            Self::List(element, ListKind::Plain) => write!(f, "{kind}({})", Element(element, true)),
            Self::List(element, ListKind::Sized(len)) => write!(f, "{kind}({}, {len})", Element(element, true)),
            Self::List(entry, ListKind::Map) => {
                let [key, value] = entry.entry();
                write!(f, "{kind}({}, {})", Element(key, false), Element(value, true))
            }
            Self::Array(element)
                if matches!(element.ty, Self::Scalar(..)) && !element.options.order.is_descending() =>
            {
                write!(f, "{}[]", element.modified())
            }
            Self::List(element, ListKind::Set)
            | Self::Array(element)
            | Self::Range(element)
            | Self::Multirange(element) => {
                write!(f, "{kind}({})", Element(element, false))
            }
            Self::Record { literal, fields } => write!(f, "{kind}({})", Items(literal, fields)),
            Self::Enum { literal, variants } => write!(f, "{kind}({})", Items(literal, variants)),
            Self::Recursive(link) => write!(f, "{kind}({})", name(&link.name)),
        }
    }
}

impl fmt::Display for Field {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", name(&self.name), self.modified())?;
        if !self.literal.is_empty() {
            write!(f, " PREFIX {}", quoted_literal(&self.literal))?;
        }
        let words = [
            word_if(self.options.order.is_descending(), " DESC"),
            if self.options.order.nulls_come_first() {
                " NULLS FIRST"
            } else {
                word_if(self.options.nullable, " NULLS LAST")
            },
            word_if(!self.options.nullable, " NOT NULL"),
            word_if(self.options.fixed, " FIXED"),
            word_if(self.options.raw, " RAW"),
        ];
        f.write_str(&words.concat())
    }
}

impl fmt::Display for Variant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} = {}", name(&self.name), self.rank)?;
        if self.fields.is_empty() { Ok(()) } else { write!(f, " ({})", Items(&[], &self.fields)) }
    }
}

impl fmt::Display for Definition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "RECURSIVE {} AS {}", name(&self.name), self.ty)
    }
}
