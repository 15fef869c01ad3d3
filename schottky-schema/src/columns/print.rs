//! Writes a column list, in words that read back as the same types.

use super::tokens::is_word_char;
use crate::{
    collation::Collation,
    model::{Field, Type, Variant},
    names::{domain_name, scalar_name},
    printable::{printable, push_json_string},
};
use std::fmt;

pub(crate) fn print(root: &Type) -> String {
    match root {
        Type::Record { literal, fields } if !(literal.is_empty() && fields.is_empty()) => items(literal, fields),
        Type::Record { .. } => "()".into(),
        _ => root.to_string(),
    }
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

fn items(literal: &[u8], items: &[impl ToString]) -> String {
    let prefix = (!literal.is_empty()).then(|| format!("PREFIX {}", quoted_literal(literal)));
    prefix.into_iter().chain(items.iter().map(ToString::to_string)).collect::<Vec<_>>().join(", ")
}

fn not_null(nullable: bool) -> &'static str {
    if nullable { "" } else { " NOT NULL" }
}

impl fmt::Display for Collation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "COLLATE {}{}", quoted(self.name(), "\""), if self.deterministic { "" } else { " NONDETERMINISTIC" })
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Scalar(scalar, None) => f.write_str(scalar_name(*scalar)),
            Self::Scalar(scalar, Some(domain)) => write!(f, "{}({})", scalar_name(*scalar), domain_name(*domain)),
            Self::ByteArray(len) => write!(f, "bytes({len})"),
            Self::Token { producer: None, version: None } => f.write_str("token"),
            Self::Token { producer, version } => {
                let parts = [("PRODUCER", producer), ("VERSION", version)].into_iter();
                let parts = parts.filter_map(|(word, text)| Some(format!("{word} {}", quoted(text.as_ref()?, "'"))));
                write!(f, "token({})", parts.collect::<Vec<_>>().join(" "))
            }
            Self::Collated(collation) => write!(f, "text {collation}"),
            Self::List { element, len } => {
                let len = len.map(|len| format!(", {len}")).unwrap_or_default();
                write!(f, "list({}{}{len})", element.ty, not_null(element.nullable))
            }
            Self::Array(element) if matches!(**element, Self::Scalar(..)) => write!(f, "{element}[]"),
            Self::Array(element) => write!(f, "array({element})"),
            Self::Range(element) => write!(f, "range({element})"),
            Self::Multirange(element) => write!(f, "multirange({element})"),
            Self::Record { literal, fields } => write!(f, "record({})", items(literal, fields)),
            Self::Enum { literal, variants } => write!(f, "enum({})", items(literal, variants)),
        }
    }
}

impl fmt::Display for Field {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", name(&self.name), self.element.ty)?;
        if !self.literal.is_empty() {
            write!(f, " PREFIX {}", quoted_literal(&self.literal))?;
        }
        if self.order.is_descending() {
            f.write_str(" DESC")?;
        }
        if self.order.nulls_come_first() {
            f.write_str(" NULLS FIRST")?;
        } else if self.element.nullable {
            f.write_str(" NULLS LAST")?;
        }
        f.write_str(not_null(self.element.nullable))
    }
}

impl fmt::Display for Variant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} = {}", name(&self.name), self.rank)?;
        if self.fields.is_empty() { Ok(()) } else { write!(f, " ({})", items(&[], &self.fields)) }
    }
}
