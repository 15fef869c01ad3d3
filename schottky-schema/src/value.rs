//! Rows and their values, with no Rust type behind them.

use crate::{
    error::{Error, Result},
    flat_row,
    json::{Members, Text},
    printable::push_json_string,
};
use serde_json::value::RawValue;
use std::{borrow::Cow, fmt};

/// A row, or a value in one. It is JSON whose numbers keep all their digits, and it prints as JSON on one line, with
/// every control character escaped.
///
/// ```
/// use schottky_schema::Value;
///
/// let row = Value::from_json(r#"["JFK", 0.10000000000000000000001, null]"#)?;
/// let fields = vec![Value::Text("JFK".into()), Value::Number("0.10000000000000000000001".into()), Value::Null];
/// assert_eq!(row, Value::List(fields));
/// # Ok::<(), schottky_schema::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Value<'a> {
    /// NULL.
    Null,
    /// A `bool`.
    Bool(bool),
    /// A number, as JSON writes it.
    Number(Cow<'a, str>),
    /// A value of any type, in that type's text form.
    Text(Cow<'a, str>),
    /// A list's elements, or a record's fields in order.
    List(Vec<Value<'a>>),
    /// A record's fields by name, or the name of a variant with its fields.
    Object(Vec<(Cow<'a, str>, Value<'a>)>),
}

/// Each level of a schema is two of JSON at most.
const MAX_DEPTH: usize = 64;

impl<'a> Value<'a> {
    /// Reads one JSON value.
    ///
    /// # Errors
    /// If the text is not JSON, or nests more than 64 deep.
    pub fn from_json(text: &'a str) -> Result<Self> {
        if let Some(row) = flat_row::read(text) {
            Ok(row)
        } else if text.trim_ascii_start().starts_with(['[', '{']) {
            Self::parse(text, 0)
        } else {
            Self::parse(serde_json::from_str::<&RawValue>(text).map_err(not_json)?.get(), 0)
        }
    }

    /// Only an array or an object may be yet to be checked, or have white space around it.
    fn parse(json: &'a str, depth: usize) -> Result<Self> {
        let inner = |value: &'a RawValue| Self::parse(value.get(), depth + 1);
        Ok(match json.trim_ascii_start().as_bytes() {
            [b'[' | b'{', ..] if depth == MAX_DEPTH => {
                return Err(Error::too_large(format_args!("the JSON nests more than {MAX_DEPTH} deep")));
            }
            [b'[', ..] => {
                let items: Vec<&RawValue> = serde_json::from_str(json).map_err(not_json)?;
                Self::List(items.into_iter().map(inner).collect::<Result<_>>()?)
            }
            [b'{', ..] => {
                let Members(members) = serde_json::from_str(json).map_err(not_json)?;
                let member = |(name, value): (Cow<'a, str>, _)| match inner(value) {
                    Err(error) if depth == 0 => Err(error.within(&name)),
                    value => Ok((name, value?)),
                };
                Self::Object(members.into_iter().map(member).collect::<Result<_>>()?)
            }
            [b'"', text @ .., _] if !text.contains(&b'\\') => Self::Text(json[1..json.len() - 1].into()),
            // The syntax was checked with the level outside, which leaves this one way to fail.
            [b'"', ..] => Self::Text(
                serde_json::from_str::<Text>(json).map_err(|_| Error::value("a string has half a surrogate pair"))?.0,
            ),
            b"null" => Self::Null,
            b"true" => Self::Bool(true),
            b"false" => Self::Bool(false),
            _ => Self::Number(json.into()),
        })
    }
}

/// A row is one line, whose number its reader knows better.
fn not_json(error: serde_json::Error) -> Error {
    let cause = error.to_string().replace(" at line 1 column ", " at column ");
    Error::value(format_args!(
        "not JSON: {cause}{}",
        if error.is_eof() { "; a row must be whole on one line" } else { "" }
    ))
}

impl Value<'_> {
    fn push_json(&self, out: &mut String) {
        fn push_items<T>([open, close]: [char; 2], items: &[T], out: &mut String, push: impl Fn(&T, &mut String)) {
            out.push(open);
            for (index, item) in items.iter().enumerate() {
                if index > 0 {
                    out.push(',');
                }
                push(item, out);
            }
            out.push(close);
        }
        match self {
            Self::Null => out.push_str("null"),
            Self::Bool(value) => out.push_str(if *value { "true" } else { "false" }),
            Self::Number(digits) => out.push_str(digits),
            Self::Text(text) => push_json_string(text, out),
            Self::List(items) => push_items(['[', ']'], items, out, Self::push_json),
            Self::Object(members) => push_items(['{', '}'], members, out, |(name, value), out| {
                push_json_string(name, out);
                out.push(':');
                value.push_json(out);
            }),
        }
    }
}

impl fmt::Display for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // One write, since each call into a formatter costs more than the few bytes that it would carry.
        let mut json = String::with_capacity(256);
        self.push_json(&mut json);
        f.write_str(&json)
    }
}
