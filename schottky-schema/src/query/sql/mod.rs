//! WHERE clauses. `sqlparser` reads the text, once `tokens` has kept from it all that we could not answer.

mod conditions;
mod terms;
mod tokens;

use crate::{
    Coder, Schema,
    depth::on_large_stack,
    error::{Error, ErrorKind, Result},
};
use schottky::Query;
use sqlparser::{
    dialect::PostgreSqlDialect,
    parser::{Parser, ParserError},
    tokenizer::Token,
};
use std::fmt;
use tokens::{Clause, MAX_NESTING};

fn invalid(cause: impl fmt::Display) -> Error {
    Error::new(ErrorKind::InvalidQuery, cause)
}

/// Refuses something by name.
fn unsupported(what: impl fmt::Display) -> Error {
    invalid(format_args!(
        "{what} is not supported; a clause compares columns with constants by =, <>, <, <=, >, >=, BETWEEN, IN, IS NULL \
         and LIKE 'stem%', and joins those by AND, OR and NOT"
    ))
}

/// The key that a clause is read for, and the others in its store.
struct Scope<'a> {
    coder: &'a Coder,
    others: &'a [Coder],
    /// Whether the last unknown name is a column of one of the others.
    lacks_column: std::cell::Cell<bool>,
}

impl Coder {
    /// The query for a WHERE clause, as PostgreSQL reads it. It needs the feature `sql`.
    ///
    /// A clause compares a column with a constant, or a row of them with another, by `=`, `<>`, `<`, `<=`, `>`, `>=`,
    /// `BETWEEN`, `IN`, `IS NULL` or `LIKE 'stem%'`, and joins those with `AND`, `OR`, `NOT` and brackets. A quoted
    /// constant is read as its column's type.
    ///
    /// ```
    /// use schottky_schema::{Coder, Value};
    ///
    /// let coder = Coder::new(&"origin text not null, delay int4 desc nulls last".parse()?)?;
    /// let query = coder.query("origin in ('JFK', 'LGA') and delay >= 60")?;
    /// assert!(query.matches(coder.encode(&Value::from_json(r#"["JFK", 75]"#)?)?)?);
    /// assert_eq!(query.ranges().count(), 2);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// For anything else, by name; for a constant that its column cannot hold; or if the clause has more than 1 MiB,
    /// 100,000 tokens, or 64 brackets and `NOT`s inside one another.
    pub fn query(&self, clause: &str) -> Result<Query<Schema>> {
        self.query_among(&[], clause)
    }

    pub(crate) fn query_among(&self, others: &[Self], clause: &str) -> Result<Query<Schema>> {
        let clause = Clause::new(clause)?;
        match clause.stack_needed() {
            Some(bytes) => on_large_stack(bytes, || self.parse(others, clause)),
            None => self.parse(others, clause),
        }
    }

    fn parse(&self, others: &[Self], clause: Clause) -> Result<Query<Schema>> {
        // Between two brackets the parser goes down once for each level of precedence.
        let parser = Parser::new(&PostgreSqlDialect {}).with_recursion_limit(8 * (MAX_NESTING + 1));
        let mut parser = parser.with_tokens_with_locations(clause.tokens);
        let expression = parser.parse_expr().map_err(|error| match error {
            ParserError::RecursionLimitExceeded => tokens::too_deep(),
            ParserError::TokenizerError(cause) | ParserError::ParserError(cause) => tokens::not_sql(&cause),
        })?;
        match parser.peek_token().token {
            Token::EOF => Scope { coder: self, others, lacks_column: false.into() }.condition(&expression),
            other => Err(unsupported(format_args!("{} here", tokens::shown(&other)))),
        }
    }
}
