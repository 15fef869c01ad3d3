//! JSON with no tree behind it. Numbers stay as they were written, and an object keeps its repeated keys to be refused.
//!
//! `serde_json` judges the syntax. What follows here only finds the parts of text that it has passed.

#[cfg(feature = "coder")]
mod emit;

#[cfg(feature = "coder")]
pub(crate) use emit::{Bracket, Emit, Printer, Tree};

use crate::error::{Error, Result};
use serde::de::IgnoredAny;
use std::borrow::Cow;

/// How deeply a row's JSON may nest: sixteen levels for each of a key's 128 recursive values. A `Value` that deep can still
/// be dropped on a small stack.
pub(crate) const MAX_DEPTH: u32 = 2048;

pub(crate) fn too_deep() -> Error {
    Error::too_large(format_args!("arrays and objects nest more than {MAX_DEPTH} deep"))
}

/// Valid JSON, without the white space around it.
#[derive(Clone, Copy)]
pub(crate) struct Valid<'a>(&'a str);

/// Brackets, strings, numbers and keywords.
#[derive(Clone)]
pub(crate) struct Tokens<'a>(&'a str);

/// An array or an object: its length, and how many more lie inside it.
#[derive(Clone, Copy)]
struct Extent {
    len: u32,
    inside: u32,
}

/// JSON in which any value can be stepped over at once.
pub(crate) struct Document<'a> {
    text: &'a str,
    extents: Vec<Extent>,
}

/// A value in a document.
#[derive(Clone, Copy)]
pub(crate) struct Node<'a> {
    pub text: &'a str,
    /// Of the arrays and objects inside it, in the order that they open.
    extents: &'a [Extent],
}

/// An array's elements, or an object's names and values by turns.
#[derive(Clone)]
pub(crate) struct Children<'a> {
    tokens: Tokens<'a>,
    extents: &'a [Extent],
}

impl<'a> Valid<'a> {
    pub(crate) fn new(text: &'a str) -> serde_json::Result<Self> {
        serde_json::from_str(text).map(|IgnoredAny| Self(text.trim_ascii()))
    }

    /// Checks one row. Its error leaves out `serde_json`'s line number, since the caller knows which line the row is on.
    pub(crate) fn row(text: &'a str) -> Result<Self> {
        Self::new(text).map_err(|error| {
            let cause = error.to_string().replace(" at line 1 column ", " at column ");
            let advice = if error.is_eof() { "; a row must be whole on one line" } else { "" };
            Error::value(format_args!("not JSON: {cause}{advice}"))
        })
    }

    pub(crate) fn tokens(self) -> Tokens<'a> {
        Tokens(self.0)
    }

    pub(crate) fn index(self) -> Result<Document<'a>> {
        let (text, mut extents, mut open) = (self.0, Vec::new(), Vec::new());
        u32::try_from(text.len()).map_err(|_| Error::too_large("the JSON is longer than 4 GiB"))?;
        let mut tokens = Node::leaf(text).children().tokens;
        while let Some(token) = tokens.next() {
            match token {
                "[" | "{" if open.len() + 1 == MAX_DEPTH as usize => return Err(too_deep()),
                "[" | "{" => {
                    open.push((extents.len(), tokens.0.len() + 1));
                    extents.push(Extent { len: 0, inside: 0 });
                }
                "]" | "}" => {
                    let (index, left) = open.pop().expect("the brackets are paired");
                    extents[index] =
                        Extent { len: (left - tokens.0.len()) as u32, inside: (extents.len() - index - 1) as u32 };
                }
                _ => {}
            }
        }
        Ok(Document { text, extents })
    }
}

impl<'a> Tokens<'a> {
    /// The first byte of the next token.
    #[inline]
    fn peek(&mut self) -> Option<u8> {
        let start = self.0.bytes().position(|byte| !matches!(byte, b',' | b':' | ..=b' '))?;
        self.0 = &self.0[start..];
        self.0.bytes().next()
    }

    #[inline]
    fn advance(&mut self, len: usize) -> &'a str {
        let token;
        (token, self.0) = self.0.split_at(len);
        token
    }

    /// Whether the last token was a member's name.
    pub(crate) fn after_name(&self) -> bool {
        self.0.trim_ascii_start().starts_with(':')
    }
}

impl<'a> Iterator for Tokens<'a> {
    type Item = &'a str;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next(&mut self) -> Option<&'a str> {
        let (first, bytes) = (self.peek()?, self.0.as_bytes());
        let mut len = 1;
        match first {
            b'[' | b']' | b'{' | b'}' => {}
            b'"' => {
                // A branch, so that each byte's load need not wait for the last one's.
                loop {
                    len += bytes[len..].iter().position(|byte| matches!(byte, b'"' | b'\\'))? + 1;
                    if bytes[len - 1] == b'"' {
                        break;
                    }
                    len += 1;
                }
            }
            _ => {
                len = bytes.iter().position(|byte| matches!(byte, b',' | b']' | b'}' | ..=b' ')).unwrap_or(bytes.len())
            }
        }
        Some(self.advance(len))
    }
}

impl Document<'_> {
    pub(crate) fn root(&self) -> Node<'_> {
        Node { text: self.text, extents: &self.extents }
    }
}

impl<'a> Node<'a> {
    /// A token that is no bracket.
    pub(crate) fn leaf(text: &'a str) -> Self {
        Self { text, extents: &[] }
    }

    /// There are none unless this is an array or an object.
    pub(crate) fn children(self) -> Children<'a> {
        let inside = if self.text.starts_with(['[', '{']) { &self.text[1..self.text.len() - 1] } else { "" };
        Children { tokens: Tokens(inside), extents: self.extents }
    }
}

impl<'a> Iterator for Children<'a> {
    type Item = Node<'a>;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next(&mut self) -> Option<Node<'a>> {
        if !matches!(self.tokens.peek()?, b'[' | b'{') {
            return self.tokens.next().map(Node::leaf);
        }
        let Extent { len, inside } = self.extents[0];
        let extents;
        (extents, self.extents) = self.extents[1..].split_at(inside as usize);
        Some(Node { text: self.tokens.advance(len as usize), extents })
    }
}

impl<'a> Children<'a> {
    /// The next member of an object.
    #[inline]
    pub(crate) fn member(&mut self) -> Result<Option<(Cow<'a, str>, Node<'a>)>> {
        self.next().zip(self.next()).map(|(name, value)| Ok((unquote(name.text)?, value))).transpose()
    }
}

/// The text of a string token, borrowed unless it has escapes.
#[inline]
pub(crate) fn unquote(token: &str) -> Result<Cow<'_, str>> {
    if !token.bytes().any(|byte| byte == b'\\') {
        return Ok(token[1..token.len() - 1].into());
    }
    // The syntax has been checked, which leaves this one way to fail.
    serde_json::from_str(token).map(Cow::Owned).map_err(|_| Error::value("a string has half a surrogate pair"))
}
