//! Records what a [`schottky`] key is made of, and tells which edits to it leave stored keys valid.
//!
//! Keys have no header, so a careless edit to a struct would misread a whole index without an error. Store a
//! [`Schema`] beside the index and [`check`](Schema::check) it on opening, or call [`assert_schema`] in a test.
//! [`Coder`] encodes, decodes and queries from a schema alone, and [`Keyspace`] tells apart the types of key in one store.
//!
//! Those two need the default feature `coder`. Without it, the built-in collations are known only if `schottky` has them.
//! The feature `icu` adds the `icu:` collations, `sql` adds `Coder::query`, and `cli` builds the `schottky` command with both.
//! The features `redb` and `heed` add modules that open those stores' typed tables, and check their schemas.
//!
//! ```
//! use schottky::OrderedKey;
//! use schottky_schema::Schema;
//!
//! #[derive(OrderedKey)]
//! struct Flight {
//!     origin: String,
//!     #[key(nulls_last)]
//!     delay: Option<i32>,
//! }
//!
//! let stored: Schema = "origin text not null, delay int4 desc nulls last".parse()?;
//! let error = Schema::of::<Flight>().check(&stored).unwrap_err();
//! assert_eq!(error.to_string(), "`delay`: was DESC, now ASC; rebuild the index");
//! # Ok::<(), schottky_schema::Error>(())
//! ```
#![cfg_attr(docsrs, feature(doc_cfg))]
#![cfg_attr(
    not(feature = "coder"),
    allow(unused, reason = "the model serves the coder too, and a collator may have no values")
)]

mod change;
#[cfg(feature = "coder")]
mod coder;
mod collation;
mod columns;
mod compare;
mod error;
mod file;
mod guard;
mod inspect;
mod json;
#[cfg(feature = "coder")]
mod keyspace;
mod model;
mod names;
mod printable;
#[cfg(feature = "coder")]
mod query;
mod schema;
#[cfg(any(feature = "heed", feature = "redb"))]
mod stores;
#[cfg(feature = "coder")]
mod value;

pub use change::{Change, ChangeKind, Incompatible};
#[cfg(feature = "coder")]
pub use coder::{Coder, DecodedField, Explanation, KeyReader, KeyWriter};
pub use error::{Error, ErrorKind};
pub use guard::assert_schema;
pub use inspect::{SchemaField, SchemaType, SchemaVariant};
#[cfg(feature = "coder")]
pub use keyspace::Keyspace;
pub use names::TypeKind;
#[cfg(feature = "coder")]
pub use query::{Column, Leading};
pub use schema::{Fingerprint, Schema};
#[cfg(any(feature = "heed", feature = "redb"))]
pub use stores::OpenError;
#[cfg(feature = "heed")]
pub use stores::heed;
#[cfg(feature = "redb")]
pub use stores::redb;
#[cfg(feature = "coder")]
pub use value::Value;
