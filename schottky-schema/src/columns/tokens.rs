//! Splits a column list into words, quoted strings and marks.

use crate::{
    error::{Error, Result},
    printable::excerpt,
};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Token<'a> {
    /// A keyword, a number or a bare name.
    Word(&'a str),
    /// In double quotes.
    Name(String),
    /// In single quotes.
    String(String),
    Mark(char),
}

impl Token<'_> {
    fn quoted(text: String, quote: char) -> Self {
        if quote == '"' { Self::Name(text) } else { Self::String(text) }
    }
}

pub(super) fn is_word_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// What is left of the list.
pub(super) struct Tokens<'a>(std::vec::IntoIter<Token<'a>>);

/// The text up to the closing quote, and what follows it. A doubled quote stands for itself.
fn unquote(mut rest: &str, quote: char) -> Result<(String, &str)> {
    let mut text = String::new();
    loop {
        let unclosed = || Error::schema(format_args!("a {quote} is never closed"));
        let (piece, after) = rest.split_once(quote).ok_or_else(unclosed)?;
        text.push_str(piece);
        let Some(after) = after.strip_prefix(quote) else { return Ok((text, after)) };
        text.push(quote);
        rest = after;
    }
}

impl<'a> Tokens<'a> {
    pub(super) fn new(mut rest: &'a str) -> Result<Self> {
        let mut tokens = Vec::new();
        while let Some(first) = rest.chars().next() {
            let after = &rest[first.len_utf8()..];
            rest = match first {
                '"' | '\'' => {
                    let (text, after) = unquote(after, first)?;
                    tokens.push(Token::quoted(text, first));
                    after
                }
                'E' if after.starts_with(['"', '\'']) => {
                    let quote = char::from(after.as_bytes()[0]);
                    let (text, after) = unquote(&after[1..], quote)?;
                    let bad_escape = |_| Error::schema(format_args!("{} is not escaped as in JSON", excerpt(&text)));
                    tokens
                        .push(Token::quoted(serde_json::from_str(&format!("\"{text}\"")).map_err(bad_escape)?, quote));
                    after
                }
                _ if is_word_char(first) => {
                    let (word, after) = rest.split_at(rest.find(|c| !is_word_char(c)).unwrap_or(rest.len()));
                    tokens.push(Token::Word(word));
                    after
                }
                _ => {
                    tokens.extend((!first.is_whitespace()).then_some(Token::Mark(first)));
                    after
                }
            };
        }
        Ok(Self(tokens.into_iter()))
    }

    pub(super) fn ahead(&self) -> &[Token<'a>] {
        self.0.as_slice()
    }

    pub(super) fn unexpected(&self, expected: &str) -> Error {
        let found = match self.ahead().first() {
            Some(Token::Word(word)) => excerpt(word),
            Some(Token::Name(name)) => excerpt(&format!("\"{name}\"")),
            Some(Token::String(text)) => excerpt(&format!("'{text}'")),
            Some(Token::Mark(mark)) => format!("`{mark}`"),
            None => "the end".into(),
        };
        Error::schema(format_args!("expected {expected}, found {found}"))
    }

    /// Whether these words come next, in any letter case.
    pub(super) fn sees(&self, phrase: &str) -> bool {
        let is_at = |(index, word): (usize, &str)| matches!(self.ahead().get(index), Some(Token::Word(next)) if next.eq_ignore_ascii_case(word));
        phrase.split(' ').enumerate().all(is_at)
    }

    /// Takes these words, if they come next.
    pub(super) fn phrase(&mut self, phrase: &str) -> bool {
        self.sees(phrase) && self.0.nth(phrase.matches(' ').count()).is_some()
    }

    pub(super) fn mark(&mut self, mark: char) -> bool {
        self.ahead().first() == Some(&Token::Mark(mark)) && self.0.next().is_some()
    }

    pub(super) fn expect(&mut self, mark: char) -> Result<()> {
        if self.mark(mark) { Ok(()) } else { Err(self.unexpected(&format!("`{mark}`"))) }
    }

    fn take<T>(&mut self, expected: &str, accept: impl FnOnce(&Token<'a>) -> Option<T>) -> Result<T> {
        let value = self.ahead().first().and_then(accept).ok_or_else(|| self.unexpected(expected))?;
        self.0.next();
        Ok(value)
    }

    /// A bare word, in lower case.
    pub(super) fn word(&mut self, expected: &str) -> Result<String> {
        self.take(expected, |token| if let Token::Word(word) = token { Some(word.to_ascii_lowercase()) } else { None })
    }

    /// A name, bare or in quotes of either kind, in the case that it was written in.
    pub(super) fn name(&mut self, expected: &str) -> Result<String> {
        self.take(expected, |token| match token {
            Token::Word(word) => Some((*word).into()),
            Token::Name(name) | Token::String(name) => Some(name.clone()),
            Token::Mark(_) => None,
        })
    }

    pub(super) fn string(&mut self) -> Result<String> {
        self.take(
            "text in single quotes",
            |token| if let Token::String(text) = token { Some(text.clone()) } else { None },
        )
    }

    pub(super) fn number(&mut self) -> Result<u32> {
        let expected = "a number from 0 to 4294967295";
        self.take(expected, |token| if let Token::Word(word) = token { word.parse().ok() } else { None })
    }
}
