//! The column list: a schema in the words of SQL.

mod parse;
mod print;
mod sql_types;
mod tokens;
mod types;

pub(crate) use parse::parse;
#[cfg(feature = "sql")]
pub(crate) use parse::parse_type;
pub(crate) use print::{Modified, print, quoted_literal};
