//! A place in a text that is being parsed.

use crate::types::{ValueError, error::Flaw};

/// White space, as PostgreSQL's input functions know it.
pub(super) fn is_space(character: char) -> bool {
    matches!(character, ' ' | '\t'..='\r')
}

/// The value of ASCII digits, or `i64::MAX` if that is less.
pub(super) fn saturating_value(digits: &str) -> i64 {
    digits.bytes().fold(0_i64, |value, digit| value.saturating_mul(10).saturating_add((digit - b'0').into()))
}

pub(super) struct Scanner<'a> {
    type_name: &'static str,
    text: &'a str,
    pub rest: &'a str,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a str) -> Self {
        Self::naming("text", text)
    }

    /// A scanner whose errors call the text a `type_name`.
    pub fn naming(type_name: &'static str, text: &'a str) -> Self {
        Self { type_name, text, rest: text }
    }

    /// An error at this place.
    pub fn error(&self, flaw: Flaw) -> ValueError {
        flaw.of(self.type_name, self.text).at(self.text.len() - self.rest.len())
    }

    pub fn is_done(&self) -> bool {
        self.rest.is_empty()
    }

    pub fn next_char(&mut self) -> Option<char> {
        let mut characters = self.rest.chars();
        let next = characters.next();
        self.rest = characters.as_str();
        next
    }

    /// Steps over `expected`, in either letter case, if it is next.
    pub fn eat(&mut self, expected: &str) -> bool {
        let found = self.rest.split_at_checked(expected.len()).filter(|(next, _)| next.eq_ignore_ascii_case(expected));
        found.map(|(_, rest)| self.rest = rest).is_some()
    }

    /// Like [`Self::eat`], for use with `?`.
    pub fn need(&mut self, expected: &str) -> Option<()> {
        self.eat(expected).then_some(())
    }

    /// Like [`Self::eat`], with an error that states `rule` if `expected` is not next.
    pub fn expect(&mut self, expected: &str, rule: &'static str) -> Result<(), ValueError> {
        self.need(expected).ok_or_else(|| self.error(Flaw::syntax(rule)))
    }

    /// Checks that only spaces are left.
    pub fn finish(mut self) -> Result<(), ValueError> {
        self.skip_spaces();
        if self.is_done() { Ok(()) } else { Err(self.error(Flaw::syntax("nothing may follow the value"))) }
    }

    pub fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let taken;
        (taken, self.rest) = self.rest.split_at(self.rest.find(|next| !wanted(next)).unwrap_or(self.rest.len()));
        taken
    }

    pub fn skip_spaces(&mut self) -> &mut Self {
        self.take_while(is_space);
        self
    }

    pub fn digits(&mut self) -> &'a str {
        self.take_while(|next| next.is_ascii_digit())
    }

    /// A number of at least `fewest` digits. One that is too great is `i64::MAX`, which every caller refuses.
    pub fn number(&mut self, fewest: usize) -> Option<i64> {
        Some(self.digits()).filter(|digits| digits.len() >= fewest).map(saturating_value)
    }

    /// Exactly two digits, whatever follows.
    pub fn two_digits(&mut self) -> Option<i64> {
        let (digits, rest) = self.rest.split_at_checked(2)?;
        let value = Self::new(digits).number(2)?;
        self.rest = rest;
        Some(value)
    }

    /// Steps over a sign if there is one, and gives 1 or -1.
    pub fn sign(&mut self) -> i64 {
        if !self.eat("+") && self.eat("-") { -1 } else { 1 }
    }
}
