//! Where a row's values come from: a `Value`, JSON text, or PostgreSQL's text of an array or a record. Each is read in place,
//! and none is made into a tree first.

use crate::{
    Value,
    coder::program::Op,
    error::{Error, Result},
    json::{Children, Node, unquote},
    printable::excerpt,
};
use schottky::{__private::Flaw, types::ValueError};
use std::{borrow::Cow, num::NonZero, slice, vec};

#[derive(Clone)]
pub(crate) enum Source<'a> {
    Value(&'a Value<'a>),
    Json(Node<'a>),
    /// The name of a member of a [`Value::Object`].
    Name(&'a str),
    /// A member of an array or a record that was written as text.
    Member(Box<str>),
    /// The name and the value of an object's member, as an entry of a map.
    Entry(Box<[Source<'a>; 2]>),
}

/// The elements of an array, or the names and values of an object by turns.
pub(super) enum Items<'a> {
    Values(slice::Iter<'a, Value<'a>>),
    Json(Children<'a>),
    Listed(vec::IntoIter<Source<'a>>),
    /// The members' texts, back to back; where the next one starts; and where each that is not NULL ends.
    Texts(Texts, usize, vec::IntoIter<Option<End>>),
    /// An object's names and values, paired up as the entries of a map.
    Entries(Box<Items<'a>>),
}

impl<'a> Source<'a> {
    #[inline]
    pub(super) fn is_null(&self) -> bool {
        matches!(self, Self::Value(Value::Null) | Self::Json(Node { text: "null", .. }))
    }

    /// The text of a string.
    #[inline]
    pub(super) fn text(&self) -> Result<Option<Cow<'_, str>>> {
        Ok(Some(match self {
            Self::Value(Value::Text(text)) => Cow::Borrowed(text),
            Self::Name(text) => Cow::Borrowed(text),
            Self::Member(text) => Cow::Borrowed(text),
            Self::Json(node) if node.text.starts_with('"') => unquote(node.text)?,
            _ => return Ok(None),
        }))
    }

    /// The digits of a number.
    #[inline]
    pub(super) fn digits(&self) -> Option<&'a str> {
        match self {
            Self::Value(Value::Number(digits)) => Some(digits),
            Self::Json(node) => matches!(node.text.as_bytes(), [b'-' | b'0'..=b'9', ..]).then_some(node.text),
            _ => None,
        }
    }

    pub(super) fn items(&self) -> Option<Items<'a>> {
        match self {
            Self::Value(Value::List(items)) => Some(Items::Values(items.iter())),
            Self::Json(node) if node.text.starts_with('[') => Some(Items::Json(node.children())),
            Self::Entry(pair) => Some(Items::listed(pair.to_vec())),
            _ => None,
        }
    }

    pub(super) fn members(&self) -> Option<Items<'a>> {
        match self {
            Self::Value(Value::Object(members)) => Some(Items::listed(
                members.iter().flat_map(|(name, value)| [Self::Name(name), Self::Value(value)]).collect(),
            )),
            Self::Json(node) if node.text.starts_with('{') => Some(Items::Json(node.children())),
            _ => None,
        }
    }

    pub(super) fn to_json(&self) -> Cow<'a, str> {
        match self {
            Self::Value(Value::Bool(truth)) => if *truth { "true" } else { "false" }.into(),
            Self::Value(value) => value.to_string().into(),
            Self::Json(node) => node.text.into(),
            other => Value::Text(other.text().ok().flatten().unwrap_or_default()).to_string().into(),
        }
    }

    pub(super) fn mismatch(&self, expected: &str) -> Error {
        Error::value(format_args!("expected {expected}, found {}", excerpt(&self.to_json())))
    }
}

impl<'a> Iterator for Items<'a> {
    type Item = Source<'a>;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next(&mut self) -> Option<Source<'a>> {
        match self {
            Self::Values(values) => values.next().map(Source::Value),
            Self::Json(children) => children.next().map(Source::Json),
            _ => self.next_rare(),
        }
    }
}

impl<'a> Items<'a> {
    pub(super) fn listed(sources: Vec<Source<'a>>) -> Self {
        Self::Listed(sources.into_iter())
    }

    fn next_rare(&mut self) -> Option<Source<'a>> {
        match self {
            Self::Listed(sources) => sources.next(),
            Self::Texts(Texts(text), start, ends) => Some(match ends.next()?.map(|end| end.get() as usize - 1) {
                Some(end) => Source::Member(text[std::mem::replace(start, end)..end].into()),
                None => Source::Value(&Value::Null),
            }),
            Self::Entries(members) => Some(Source::Entry(Box::new([members.next()?, members.next()?]))),
            _ => self.next(),
        }
    }

    /// How many are left.
    pub(super) fn len(&self) -> usize {
        match self {
            Self::Values(values) => values.len(),
            Self::Json(children) => children.clone().count(),
            Self::Listed(sources) => sources.len(),
            Self::Texts(_, _, ends) => ends.len(),
            Self::Entries(members) => members.len() / 2,
        }
    }

    /// Refuses values that are too few or too many for these fields.
    pub(super) fn check_len(&self, fields: &[Op]) -> Result<()> {
        let missing = |field: &Op| Err(Error::value("it is missing").within(&field.name));
        fields.get(self.len()).map_or_else(|| Error::expect_count("value", fields.len(), self.len()), missing)
    }

    /// The value of the member for each of `wanted`, in that order. There must be one for each, and no others.
    pub(super) fn by_name<T>(mut self, wanted: &[T], name_of: fn(&T) -> &str) -> Result<Vec<Source<'a>>> {
        let (mut found, mut places, mut count) = (vec![None; wanted.len()], Vec::new(), 0);
        while let (Some(name), Some(value)) = (self.next(), self.next()) {
            let (name, mut place) = (name.text()?.unwrap_or_default(), count);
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
    pub(super) fn push(&mut self, member: &str) -> Result<End, ValueError> {
        self.0.push_str(member);
        let end = u32::try_from(self.0.len() + 1).ok().and_then(End::new);
        end.ok_or_else(|| Flaw::domain("the members have more than 4 GiB").of("text", ""))
    }
}
