//! Splits a clause into tokens, by the rules of PostgreSQL's lexer.

use super::{not_sql, unsupported};
use crate::{
    error::{Error, Result},
    printable::excerpt,
};
use std::fmt;

const MAX_LEN: usize = 1 << 20;
const MAX_TOKENS: usize = 100_000;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Token<'a> {
    /// A keyword or a bare name.
    Word(&'a str),
    /// A name in double quotes.
    Name(String),
    String(String),
    Number(&'a str),
    /// `$1` is 1.
    Parameter(usize),
    /// An operator or a mark.
    Symbol(&'a str),
    End,
}

impl Token<'_> {
    /// Whether it is this keyword, in any letter case, or this symbol.
    pub(super) fn is(&self, text: &str) -> bool {
        matches!(self, Self::Word(found) | Self::Symbol(found) if found.eq_ignore_ascii_case(text))
    }
}

impl fmt::Display for Token<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&match self {
            Self::Word(text) | Self::Number(text) | Self::Symbol(text) => excerpt(text),
            Self::Name(name) => excerpt(&format!("\"{name}\"")),
            Self::String(text) => excerpt(&format!("'{text}'")),
            Self::Parameter(number) => format!("`${number}`"),
            Self::End => "the end".into(),
        })
    }
}

/// The tokens, of which the last is [`Token::End`].
pub(super) fn tokenize(clause: &str) -> Result<Vec<Token<'_>>> {
    if clause.len() > MAX_LEN {
        return Err(Error::too_large(format_args!("the clause is longer than {MAX_LEN} bytes")));
    }
    let (mut lexer, mut tokens) = (Lexer(clause.strip_prefix('\u{feff}').unwrap_or(clause)), Vec::new());
    while tokens.last() != Some(&Token::End) {
        if tokens.len() > MAX_TOKENS {
            return Err(Error::too_large(format_args!("the clause has more than {MAX_TOKENS} tokens")));
        }
        lexer.skip_spaces_and_comments()?;
        lexer.push_next(&mut tokens)?;
    }
    Ok(tokens)
}

fn is_name_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || !c.is_ascii()
}

/// What is left of the clause.
struct Lexer<'a>(&'a str);

impl<'a> Lexer<'a> {
    fn take(&mut self, len: usize) -> &'a str {
        let taken;
        (taken, self.0) = self.0.split_at(len);
        taken
    }

    fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        self.take(self.0.find(|c| !wanted(c)).unwrap_or(self.0.len()))
    }

    fn eat(&mut self, text: &str) -> bool {
        self.0.strip_prefix(text).map(|rest| self.0 = rest).is_some()
    }

    fn next_char(&mut self, inside: &str) -> Result<char> {
        let next = self.0.chars().next().ok_or_else(|| not_sql(format_args!("{inside} is never closed")))?;
        self.take(next.len_utf8());
        Ok(next)
    }

    fn skip_spaces_and_comments(&mut self) -> Result<()> {
        let mut open_comments = 0;
        loop {
            if self.eat("/*") {
                open_comments += 1;
            } else if open_comments > 0 && self.eat("*/") {
                open_comments -= 1;
            } else if open_comments > 0 {
                self.next_char("a comment")?;
            } else if self.eat("--") {
                self.take_while(|c| !matches!(c, '\n' | '\r'));
            } else if self.take_while(|c| matches!(c, ' ' | '\t'..='\r')).is_empty() {
                return Ok(());
            }
        }
    }

    fn push_next(&mut self, tokens: &mut Vec<Token<'a>>) -> Result<()> {
        let token = match *self.0.as_bytes() {
            [] => Token::End,
            [b'\'', ..] => Token::String(self.quoted('\'', false)?),
            [b'e' | b'E', b'\'', ..] => {
                self.take(1);
                Token::String(self.quoted('\'', true)?)
            }
            [b'"', ..] => Token::Name(self.quoted('"', false)?),
            [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => self.number()?,
            [b'$', b'0'..=b'9', ..] => {
                self.take(1);
                let digits = self.take_while(is_name_char);
                Token::Parameter(
                    digits.parse().map_err(|_| not_sql(format_args!("{} numbers no parameter", excerpt(digits))))?,
                )
            }
            [b'$', ..] => self.dollar_quoted()?,
            [b':', b':', ..] => Token::Symbol(self.take(2)),
            _ if self.0.starts_with(is_name_char) => Token::Word(self.take_while(|c| is_name_char(c) || c == '$')),
            _ => {
                self.push_symbols(tokens);
                return Ok(());
            }
        };
        tokens.push(token);
        Ok(())
    }

    /// An operator stops before a comment. Signs at its end are tokens of their own, as in `a>-1`, unless it has a
    /// character that the SQL standard's operators lack.
    fn push_symbols(&mut self, tokens: &mut Vec<Token<'a>>) {
        let is_comment = |at: usize| matches!(self.0.as_bytes()[at..], [b'-', b'-', ..] | [b'/', b'*', ..]);
        let len = self
            .0
            .bytes()
            .enumerate()
            .take_while(|&(at, byte)| b"+-*/<>=~!@#%^&|`?".contains(&byte) && !is_comment(at))
            .count();
        let run = self.take(len.max(1));
        let end = if run.trim_start_matches("!=").contains(|c| "~!@#%^&|`?".contains(c)) {
            run.len()
        } else {
            run.trim_end_matches(['+', '-']).len().max(1)
        };
        tokens.push(Token::Symbol(&run[..end]));
        tokens.extend((end..run.len()).map(|at| Token::Symbol(&run[at..=at])));
    }

    fn number(&mut self) -> Result<Token<'a>> {
        let start = self.0;
        self.take_while(|c| c.is_ascii_digit());
        self.eat(".").then(|| self.take_while(|c| c.is_ascii_digit()));
        if let [b'e' | b'E', b'0'..=b'9', ..] | [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] = self.0.as_bytes() {
            self.take(2);
            self.take_while(|c| c.is_ascii_digit());
        }
        let (junk, text) = (self.take_while(is_name_char), &start[..start.len() - self.0.len()]);
        if junk.is_empty() {
            Ok(Token::Number(text))
        } else {
            Err(unsupported(format_args!("the number {}", excerpt(text))))
        }
    }

    fn dollar_quoted(&mut self) -> Result<Token<'a>> {
        let tag_len = self.0[1..].find(|c| !is_name_char(c)).filter(|&len| self.0[1 + len..].starts_with('$'));
        let mark = self.take(2 + tag_len.ok_or_else(|| not_sql("a `$` starts neither a parameter nor a string"))?);
        let text;
        (text, self.0) =
            self.0.split_once(mark).ok_or_else(|| not_sql(format_args!("{} is never closed", excerpt(mark))))?;
        Ok(Token::String(text.into()))
    }

    /// From an opening quote to the closing one. A doubled quote stands for itself.
    fn quoted(&mut self, quote: char, has_escapes: bool) -> Result<String> {
        let (mark, mut bytes) = (self.take(1), Vec::new());
        loop {
            let next = match self.next_char("a quote")? {
                next if next == quote && !self.eat(mark) => break,
                '\\' if has_escapes => match self.escape()? {
                    Escaped::Char(next) => next,
                    Escaped::Byte(byte) => {
                        bytes.push(byte);
                        continue;
                    }
                },
                next => next,
            };
            bytes.extend_from_slice(next.encode_utf8(&mut [0; 4]).as_bytes());
        }
        String::from_utf8(bytes).map_err(|_| not_sql("the escapes of a string do not make UTF-8"))
    }

    /// The value of `fewest` to `most` digits.
    fn digits(&mut self, radix: u32, fewest: usize, most: usize) -> Option<u32> {
        let len = self.0.chars().take(most).take_while(|c| c.is_digit(radix)).count();
        (len >= fewest).then(|| u32::from_str_radix(self.take(len), radix).ok())?
    }

    /// What follows a backslash in an `E'..'` string.
    fn escape(&mut self) -> Result<Escaped> {
        if let Some(octal) = self.digits(8, 1, 3) {
            return Ok(Escaped::Byte(octal as u8));
        }
        let code = match self.next_char("a quote")? {
            'x' => return Ok(self.digits(16, 1, 2).map_or(Escaped::Char('x'), |byte| Escaped::Byte(byte as u8))),
            'U' => self.digits(16, 8, 8),
            'u' => match self.digits(16, 4, 4) {
                Some(high @ 0xd800..0xdc00) if self.eat("\\u") => self
                    .digits(16, 4, 4)
                    .filter(|low| (0xdc00..0xe000).contains(low))
                    .map(|low| 0x10000 + ((high - 0xd800) << 10) + (low - 0xdc00)),
                code => code,
            },
            other => Some("btnvfr".find(other).map_or(other.into(), |index| 8 + index as u32)),
        };
        code.and_then(char::from_u32)
            .map(Escaped::Char)
            .ok_or_else(|| not_sql("a `\\u` or `\\U` escape is no character"))
    }
}

enum Escaped {
    Char(char),
    Byte(u8),
}
