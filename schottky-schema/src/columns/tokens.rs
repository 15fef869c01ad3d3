//! Splits a column list into words, quoted strings and marks.

use crate::{
    error::{Error, Result},
    printable::excerpt,
};
use std::collections::HashMap;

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
    pub(super) fn is(&self, keyword: &str) -> bool {
        matches!(self, Self::Word(word) if word.eq_ignore_ascii_case(keyword))
    }

    fn quoted(text: String, quote: char) -> Self {
        if quote == '"' { Self::Name(text) } else { Self::String(text) }
    }
}

pub(super) fn is_word_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// The most tokens that it takes to tell what comes next.
const LOOKAHEAD: usize = 4;

/// What is left of the list.
pub(super) struct Tokens<'a> {
    ahead: Vec<Token<'a>>,
    rest: &'a str,
    /// The names of recursive types, each with its number, which is that of its first mention.
    pub type_names: HashMap<String, usize>,
}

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

/// Takes the first token of `text`.
fn scan<'a>(text: &mut &'a str) -> Result<Option<Token<'a>>> {
    let rest = text.trim_start();
    let Some(first) = rest.chars().next() else { return Ok(None) };
    let (after, token) = (&rest[first.len_utf8()..], |token, after| (Some(token), after));
    let found;
    (found, *text) = match first {
        '"' | '\'' => unquote(after, first).map(|(text, after)| token(Token::quoted(text, first), after))?,
        'E' if after.starts_with(['"', '\'']) => {
            let quote = char::from(after.as_bytes()[0]);
            let (text, after) = unquote(&after[1..], quote)?;
            let bad_escape = |_| Error::schema(format_args!("{} is not escaped as in JSON", excerpt(&text)));
            token(Token::quoted(serde_json::from_str(&format!("\"{text}\"")).map_err(bad_escape)?, quote), after)
        }
        _ if is_word_char(first) => {
            let (word, after) = rest.split_at(rest.find(|c| !is_word_char(c)).unwrap_or(rest.len()));
            token(Token::Word(word), after)
        }
        _ => token(Token::Mark(first), after),
    };
    Ok(found)
}

impl<'a> Tokens<'a> {
    pub(super) fn new(text: &'a str) -> Result<Self> {
        // Checked now and scanned again later, since tokens take many times the memory of their text.
        let mut unchecked = text;
        while scan(&mut unchecked)?.is_some() {}
        let mut tokens = Self { ahead: Vec::new(), rest: text, type_names: HashMap::new() };
        tokens.skip(0);
        Ok(tokens)
    }

    fn skip(&mut self, count: usize) {
        self.ahead.drain(..count);
        while self.ahead.len() < LOOKAHEAD
            && let Ok(Some(token)) = scan(&mut self.rest)
        {
            self.ahead.push(token);
        }
    }

    pub(super) fn ahead(&self) -> &[Token<'a>] {
        &self.ahead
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
        phrase.split(' ').enumerate().all(|(index, word)| self.ahead().get(index).is_some_and(|next| next.is(word)))
    }

    /// Takes these words, if they come next.
    pub(super) fn phrase(&mut self, phrase: &str) -> bool {
        self.sees(phrase).then(|| self.skip(phrase.split(' ').count())).is_some()
    }

    pub(super) fn mark(&mut self, mark: char) -> bool {
        (self.ahead().first() == Some(&Token::Mark(mark))).then(|| self.skip(1)).is_some()
    }

    pub(super) fn expect(&mut self, mark: char) -> Result<()> {
        if self.mark(mark) { Ok(()) } else { Err(self.unexpected(&format!("`{mark}`"))) }
    }

    fn take<T>(&mut self, expected: &str, accept: impl FnOnce(&Token<'a>) -> Option<T>) -> Result<T> {
        let value = self.ahead().first().and_then(accept).ok_or_else(|| self.unexpected(expected))?;
        self.skip(1);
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

    pub(super) fn parenthesized<T>(&mut self, inside: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.expect('(')?;
        let value = inside(self)?;
        self.expect(')')?;
        Ok(value)
    }

    /// What is inside the parentheses, if any come next.
    pub(super) fn argument<T>(&mut self, inside: impl FnOnce(&mut Self) -> Result<T>) -> Result<Option<T>> {
        (self.ahead().first() == Some(&Token::Mark('('))).then(|| self.parenthesized(inside)).transpose()
    }

    /// A key's columns also end where the definitions of its recursive types start.
    pub(super) fn at_list_end(&self) -> bool {
        match self.ahead() {
            [Token::Mark(','), recursive, _, word] => recursive.is("recursive") && word.is("as"),
            ahead => matches!(ahead, [] | [Token::Mark(')'), ..]),
        }
    }

    pub(super) fn at_item_end(&self) -> bool {
        self.at_list_end() || self.ahead()[0] == Token::Mark(',')
    }

    /// Items with commas between them. Each is given those before it.
    pub(super) fn list<T>(&mut self, item: impl Fn(&mut Self, &[T]) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Vec::new();
        while !self.at_list_end() {
            if !items.is_empty() {
                self.expect(',')?;
            }
            items.push(item(self, &items)?);
        }
        Ok(items)
    }
}
