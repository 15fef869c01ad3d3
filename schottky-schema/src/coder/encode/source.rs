//! Where a value comes from. None of the three ways makes a tree that was not there.

use crate::{
    Value,
    error::{Error, Result},
    json::{Children, Node, unquote},
    printable::excerpt,
};
use schottky::types::ValueError;
use std::{borrow::Cow, num::NonZero, slice};

#[derive(Clone, Copy)]
pub(crate) enum Source<'a> {
    Value(&'a Value<'a>),
    Json(Node<'a>),
    /// A member of an array or a record that was written as text.
    Member(Option<&'a str>),
}

/// What a source is, one level deep.
pub(super) enum View<'a> {
    Null,
    Bool(bool),
    Number(&'a str),
    Text(Cow<'a, str>),
    Member(&'a str),
    List(Items<'a>),
    Object(Members<'a>),
}

#[derive(Clone)]
pub(super) enum Items<'a> {
    Values(slice::Iter<'a, Value<'a>>),
    Json(Children<'a>),
    Texts { text: &'a str, start: usize, ends: slice::Iter<'a, Option<End>> },
}

pub(super) enum Members<'a> {
    Values(slice::Iter<'a, (Cow<'a, str>, Value<'a>)>),
    Json(Children<'a>),
}

impl<'a> Source<'a> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn view(self) -> Result<View<'a>> {
        Ok(match self {
            Self::Value(Value::Null) | Self::Member(None) => View::Null,
            Self::Value(Value::Bool(truth)) => View::Bool(*truth),
            Self::Value(Value::Number(digits)) => View::Number(digits),
            Self::Value(Value::Text(text)) => View::Text(Cow::Borrowed(text)),
            Self::Value(Value::List(items)) => View::List(Items::Values(items.iter())),
            Self::Value(Value::Object(members)) => View::Object(Members::Values(members.iter())),
            Self::Member(Some(text)) => View::Member(text),
            Self::Json(node) => match node.text.as_bytes()[0] {
                b'n' => View::Null,
                first @ (b't' | b'f') => View::Bool(first == b't'),
                b'"' => View::Text(unquote(node.text)?),
                b'[' => View::List(Items::Json(node.children())),
                b'{' => View::Object(Members::Json(node.children())),
                _ => View::Number(node.text),
            },
        })
    }

    pub(super) fn is_null(self) -> bool {
        matches!(self, Self::Value(Value::Null) | Self::Member(None) | Self::Json(Node { text: "null", .. }))
    }

    pub(super) fn to_json(self) -> Cow<'a, str> {
        match self {
            Self::Value(value) => value.to_string().into(),
            Self::Json(node) => node.text.into(),
            Self::Member(text) => text.map_or(Value::Null, |text| Value::Text(text.into())).to_string().into(),
        }
    }

    pub(super) fn mismatch(self, expected: &str) -> Error {
        Error::value(format_args!("expected {expected}, found {}", excerpt(&self.to_json())))
    }

    pub(super) fn items(self) -> Result<Items<'a>> {
        if let View::List(items) = self.view()? { Ok(items) } else { Err(self.mismatch("an array")) }
    }
}

impl<'a> Iterator for Items<'a> {
    type Item = Source<'a>;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next(&mut self) -> Option<Source<'a>> {
        Some(match self {
            Self::Values(values) => Source::Value(values.next()?),
            Self::Json(children) => Source::Json(children.next()?),
            Self::Texts { text, start, ends } => {
                let end = ends.next()?.map(|end| end.get() as usize - 1);
                Source::Member(end.map(|end| &text[std::mem::replace(start, end)..end]))
            }
        })
    }
}

impl<'a> Members<'a> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn next(&mut self) -> Result<Option<(Cow<'a, str>, Source<'a>)>> {
        Ok(match self {
            Self::Values(members) => members.next().map(|(name, value)| (Cow::Borrowed(&**name), Source::Value(value))),
            Self::Json(children) => children.member()?.map(|(name, node)| (name, Source::Json(node))),
        })
    }

    /// The member for each of `wanted`, in that order. There must be one for each, and no others.
    pub(super) fn by_name<T>(mut self, wanted: &[T], name_of: fn(&T) -> &str) -> Result<Vec<Source<'a>>> {
        let (mut found, mut places, mut count) = (vec![None; wanted.len()], Vec::new(), 0);
        while let Some((name, value)) = self.next()? {
            let mut place = count;
            if wanted.get(place).map(name_of) != Some(&name) {
                if places.is_empty() {
                    places.extend(wanted.iter().map(name_of).zip(0..));
                    places.sort_unstable();
                }
                let index = places.binary_search_by_key(&&*name, |(name, _)| name);
                place = places[index.map_err(|_| Error::value(format_args!("unknown field {}", excerpt(&name))))?].1;
            }
            if found[place].replace(value).is_some() {
                return Err(Error::value("it is given twice").within(&name));
            }
            count += 1;
        }
        let required = |(value, name): (Option<_>, _)| value.ok_or_else(|| Error::value("it is missing").within(name));
        found.into_iter().zip(wanted.iter().map(name_of)).map(required).collect()
    }
}

/// One more than where a member's text ends, so that millions of them take four bytes each.
pub(super) type End = NonZero<u32>;

/// The members of an array or a record that was written as text, back to back with their quoting undone.
#[derive(Default)]
pub(super) struct Texts(String);

impl Texts {
    /// The text that they come from is short enough for an [`End`].
    pub(super) fn push(&mut self, member: &str) -> Result<End, ValueError> {
        self.0.push_str(member);
        Ok(End::MIN.saturating_add(self.0.len() as u32))
    }

    pub(super) fn items<'a>(&'a self, ends: &'a [Option<End>]) -> Items<'a> {
        Items::Texts { text: &self.0, start: 0, ends: ends.iter() }
    }
}
