//! Lets through only the tokens of the clauses that we answer, so that the parser's time and stack have a bound.

use super::{invalid, unsupported};
use crate::{
    error::{Error, Result},
    printable::excerpt,
};
use sqlparser::{
    dialect::PostgreSqlDialect,
    keywords::Keyword::{
        self, AND, BETWEEN, CASE, COLLATE, DISTINCT, ESCAPE, FALSE, ILIKE, IN, IS, LIKE, NOT, NOTNULL, NULL, NoKeyword,
        OR, ROW, SELECT, SIMILAR, SYMMETRIC, TRUE, WHERE,
    },
    tokenizer::{Token, TokenWithSpan, Tokenizer, Word},
};

const MAX_LEN: usize = 1 << 20;
const MAX_TOKENS: usize = 100_000;
pub(super) const MAX_NESTING: usize = 64;

/// Any other word is a column's name, be it `time`, `user` or `position`.
const KEYWORDS: [Keyword; 10] = [AND, OR, NOT, BETWEEN, IN, IS, NULL, LIKE, TRUE, FALSE];

pub(super) struct Clause {
    pub tokens: Vec<TokenWithSpan>,
    /// How many brackets, `NOT`s and signs stand inside one another.
    nesting: usize,
}

pub(super) fn shown(token: &Token) -> String {
    excerpt(&token.to_string())
}

pub(super) fn not_sql(cause: &str) -> Error {
    invalid(format_args!("not a WHERE clause: {}", cause.chars().take(200).collect::<String>()))
}

pub(super) fn too_deep() -> Error {
    Error::too_large(format_args!("the clause has more than {MAX_NESTING} brackets and NOTs inside one another"))
}

fn keyword(token: &Token) -> Keyword {
    if let Token::Word(word) = token { word.keyword } else { NoKeyword }
}

fn is_name(token: &Token) -> bool {
    matches!(token, Token::Word(word) if !KEYWORDS.contains(&word.keyword))
}

fn is_string(token: &Token) -> bool {
    matches!(token, Token::SingleQuotedString(_) | Token::EscapedStringLiteral(_) | Token::DollarQuotedString(_))
}

/// Refuses `token` by name, unless it can stand in a clause before `next`.
fn admit(token: &Token, next: &Token) -> Result<()> {
    use Token::{Comma, Eq, Gt, GtEq, LParen, Lt, LtEq, Minus, Neq, Number, Period, Plus, RParen};
    match token {
        _ if matches!(keyword(token), SELECT | CASE) => Err(unsupported(shown(token))),
        _ if is_string(token) && keyword(next) == ESCAPE => Err(unsupported(shown(next))),
        _ if matches!(keyword(next), ILIKE | SIMILAR | COLLATE | SYMMETRIC | DISTINCT | NOTNULL) => {
            Err(unsupported(shown(next)))
        }
        _ if is_name(token) && *next == LParen => Err(unsupported(format_args!("the function {}", shown(token)))),
        _ if is_name(token) && is_string(next) => Err(unsupported(format_args!("{} before a string", shown(token)))),
        _ if is_string(token) && is_string(next) => Err(unsupported("a string after a string")),
        _ if keyword(token) == IS && !matches!(keyword(next), NOT | NULL) => {
            Err(unsupported(format_args!("IS before {}", shown(next))))
        }
        Token::DoubleColon => Err(unsupported("the cast `::`")),
        Token::Word(_) | Number(_, false) | Eq | Neq | Lt | LtEq | Gt | GtEq => Ok(()),
        LParen | RParen | Comma | Period | Minus | Plus => Ok(()),
        _ if is_string(token) => Ok(()),
        _ => Err(unsupported(shown(token))),
    }
}

/// PostgreSQL reads `a>-1` as a comparison and a sign, where `sqlparser` may see one operator.
fn split_signs(found: TokenWithSpan) -> Vec<TokenWithSpan> {
    let Token::CustomBinaryOperator(text) = &found.token else { return vec![found] };
    let (operator, signs) = text.split_at(text.trim_end_matches(['+', '-']).len());
    let comparisons = [Token::Eq, Token::Neq, Token::Lt, Token::LtEq, Token::Gt, Token::GtEq];
    match comparisons.into_iter().find(|known| known.to_string() == operator) {
        Some(comparison) if !signs.contains("--") => {
            let signs = signs.chars().map(|sign| if sign == '-' { Token::Minus } else { Token::Plus });
            [comparison].into_iter().chain(signs).map(|token| TokenWithSpan::new(token, found.span)).collect()
        }
        _ => vec![found],
    }
}

fn nesting(tokens: &[TokenWithSpan]) -> usize {
    // What is open outside each bracket, and what is open here. A `NOT` stays open up to the next `AND` or `OR`.
    let (mut outside, mut open, mut signs, mut deepest) = (vec![0], 0, 0, 0);
    for TokenWithSpan { token, .. } in tokens {
        signs = if matches!(token, Token::Minus | Token::Plus) { signs + 1 } else { 0 };
        match token {
            Token::LParen => {
                open += 1;
                outside.push(open);
            }
            Token::RParen if outside.len() > 1 => open = outside.pop().unwrap_or(1) - 1,
            Token::Comma | Token::Word(Word { keyword: AND | OR, .. }) => open = outside[outside.len() - 1],
            Token::Word(Word { keyword: NOT, .. }) => open += 1,
            _ => {}
        }
        deepest = deepest.max(open + signs);
    }
    deepest
}

impl Clause {
    pub(super) fn new(text: &str) -> Result<Self> {
        if text.len() > MAX_LEN {
            return Err(Error::too_large(format_args!("the clause is longer than {MAX_LEN} bytes")));
        }
        let mut tokenizer = Tokenizer::new(&PostgreSqlDialect {}, text.strip_prefix('\u{feff}').unwrap_or(text));
        let mut found = tokenizer.tokenize_with_location().map_err(|error| not_sql(&error.to_string()))?;
        found.retain(|found| !matches!(found.token, Token::Whitespace(_)));
        let found: Vec<_> = found.into_iter().take(MAX_TOKENS + 1).flat_map(split_signs).collect();
        let nesting = nesting(&found);
        if nesting > MAX_NESTING {
            return Err(too_deep());
        }
        if found.len() > MAX_TOKENS {
            return Err(Error::too_large(format_args!("the clause has more than {MAX_TOKENS} tokens")));
        }

        let (mut tokens, mut found) = (Vec::new(), found.into_iter().peekable());
        found.next_if(|first| keyword(&first.token) == WHERE);
        while let Some(mut current) = found.next() {
            let next = found.peek().map_or(&Token::EOF, |next| &next.token);
            if keyword(&current.token) == ROW && *next == Token::LParen {
                continue;
            }
            admit(&current.token, next)?;
            if let Token::Word(word) = &mut current.token
                && !KEYWORDS.contains(&word.keyword)
            {
                word.keyword = NoKeyword;
            }
            tokens.push(current);
        }
        Ok(Self { tokens, nesting })
    }

    /// A stack that is sure to do, unless any would. The parser's frames are large, and its tree is dropped by recursion.
    pub(super) fn stack_needed(&self) -> Option<usize> {
        let is_small = self.nesting <= 2 && self.tokens.len() <= 100;
        (!is_small).then(|| (self.nesting + 2) * (1 << 20) + self.tokens.len() * 512)
    }
}
