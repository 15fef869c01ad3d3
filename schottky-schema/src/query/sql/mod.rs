//! WHERE clauses. `tokens` splits the text, and `parse` reads the grammar and makes `conditions` as it goes. `constants`
//! finds where a constant lies among a column's values, and `truth` joins conditions with SQL's three values.

mod conditions;
mod constants;
mod names;
mod parse;
mod tokens;
mod truth;

use crate::{
    Coder, Keyspace, Schema, Value,
    error::{Error, ErrorKind, Result},
};
use schottky::Query;
use std::fmt;

fn invalid(cause: impl fmt::Display) -> Error {
    Error::new(ErrorKind::InvalidQuery, cause)
}

fn not_sql(cause: impl fmt::Display) -> Error {
    invalid(format_args!("not a WHERE clause: {cause}"))
}

/// Refuses something by name.
fn unsupported(what: impl fmt::Display) -> Error {
    invalid(format_args!(
        "{what} is not supported; a clause compares columns with constants by =, <>, <, <=, >, >=, BETWEEN, IN, ANY, ALL, \
         IS and LIKE 'stem%', and joins those by AND, OR and NOT"
    ))
}

impl Coder {
    /// The query for a WHERE clause, as PostgreSQL reads it.
    ///
    /// A clause compares a column with a constant, or a row of them with another, by `=`, `<>`, `<`, `<=`, `>`, `>=`,
    /// `BETWEEN`, `IN`, `ANY`, `ALL`, `IS` or `LIKE 'stem%'`, and joins those with `AND`, `OR`, `NOT` and brackets. A quoted
    /// constant is read as its column's type, and a cast is taken where it changes nothing. For values that come from
    /// outside, use [`query_with`](Self::query_with).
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
    /// For anything else, by name; for a constant that cannot be compared with its column; or if the clause has more than
    /// 1 MiB, 100,000 tokens, or 64 brackets, casts and `NOT`s inside one another.
    pub fn query(&self, clause: &str) -> Result<Query<Schema>> {
        self.query_with(clause, &[])
    }

    /// Like [`query`](Self::query), with `$1`, `$2` and so on standing for `parameters`, which are never read as SQL.
    ///
    /// ```
    /// use schottky_schema::{Coder, Value};
    ///
    /// let coder = Coder::new(&"origin text not null, delay int4 desc nulls last".parse()?)?;
    /// let query = coder.query_with("origin = any($1) and delay >= $2", &[Value::from_iter(["JFK", "LGA"]), Value::from(60)])?;
    /// assert_eq!(query.ranges().count(), 2);
    /// # Ok::<(), schottky_schema::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`query`](Self::query), or if a parameter is missing or is never used.
    pub fn query_with(&self, clause: &str, parameters: &[Value<'_>]) -> Result<Query<Schema>> {
        parse::parse(&tokens::tokenize(clause)?, parameters, names::Scope::alone(self))
    }
}

impl Keyspace {
    /// The query of a WHERE clause for each schema, in their order, as [`Coder::query_with`] makes it.
    ///
    /// Where a schema lacks a column that another has, a test of it is unknown, as a comparison with NULL is. With
    /// several schemas, `Post.owner` is the column of that one alone.
    ///
    /// ```
    /// let lists = ["compact, prefix 'u', owner u8 not null", "compact, prefix 'p', owner u8 not null, likes u8 not null"];
    /// let keyspace = schottky_schema::Keyspace::new(lists.map(|list| list.parse().unwrap()))?;
    /// assert!(keyspace.query("owner = 7 or likes > 5", &[])?[0].matches(b"u\x07")?);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// As [`Coder::query_with`], or if no schema has one of the columns.
    pub fn query(&self, clause: &str, parameters: &[Value<'_>]) -> Result<Vec<Query<Schema>>> {
        let tokens = tokens::tokenize(clause)?;
        self.coders()
            .map(|(name, coder)| parse::parse(&tokens, parameters, names::Scope::among(self, name, coder)))
            .collect()
    }
}
