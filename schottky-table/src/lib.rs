//! Rows with secondary indexes that cannot go stale, in the transactions of an ordered key-value store.
//!
//! A struct declares its primary key and its indexes, and [`Tables`] keeps them all in step. This is not a database:
//! storage, transactions and durability are the store's, and you pick the index by the type of the query.
//!
//! ```
//! use schottky::Query;
//! use schottky_table::{Row, Tables};
//! use std::collections::BTreeMap;
//!
//! #[derive(Row, serde::Serialize, serde::Deserialize)]
//! #[table(name = "users", key = UserKey(id))]
//! #[index(ByEmail(email), unique)]
//! #[index(ByTeam(team, #[key(desc)] joined))]
//! struct User { id: u64, email: String, team: u32, joined: i64 }
//!
//! let mut map = BTreeMap::new();
//! let mut tables = Tables::new(&mut map);
//! tables.migrate::<User>()?;
//! tables.insert(&User { id: 1, email: "a@example.org".into(), team: 7, joined: 2024 })?;
//! tables.insert(&User { id: 2, email: "b@example.org".into(), team: 7, joined: 2026 })?;
//!
//! assert_eq!(tables.get(&ByEmail { email: "a@example.org".into() })?.unwrap().id, 1);
//! let newest = tables.page(&Query::<ByTeam>::columns().team.is(7), None, 20)?;
//! assert_eq!(newest.rows[0].id, 2);
//! # Ok::<(), schottky_table::Error>(())
//! ```
//!
//! # Features
//!
//! | Feature | Adds |
//! |---|---|
//! | `redb`, `heed`, `fjall`, `rocksdb` | that store, for [`Tables`]: see [`stores`] |
//! | `etcd`, `slatedb` | that store, for `AsyncTables` |
//! | `async` | `AsyncTables`, and the traits of its stores |
//! | `tokio` | `retry` |
//! | `suite` | the tests that each store passes, to run on one of yours |
#![forbid(unsafe_code)]
#![cfg_attr(docsrs, feature(doc_cfg))]

// So that the suite can derive rows.
#[cfg(feature = "suite")]
extern crate self as schottky_table;

// What is stored.
mod catalog;
mod keys;
mod value;

// The logic, written once over a `space` for blocking and async stores alike.
mod compare;
mod contents;
mod find;
mod migrate;
mod page;
mod space;
mod table;
mod verify;
mod write;

// The calls, and the stores that they run on.
#[cfg(feature = "async")]
mod asynchronous;
mod blocking;
mod error;
mod row;
pub mod stores;
#[cfg(feature = "suite")]
pub mod suite;

#[doc(hidden)]
#[path = "private.rs"]
pub mod __private;
use __private as private;

#[cfg(feature = "async")]
pub use asynchronous::AsyncTables;
#[cfg(feature = "tokio")]
pub use asynchronous::retry;
pub use blocking::{Rows, Tables};
pub use compare::Change;
pub use error::{Error, ErrorKind};
pub use migrate::Migration;
pub use page::Page;
pub use row::{Row, TableKey, UniqueKey};
pub use verify::Verification;

/// Makes a struct the row of a table. It also needs serde's `Serialize` and `Deserialize`.
///
/// Each key becomes a compact [`OrderedKey`](schottky::OrderedKey) struct of its name, with the row's field types and
/// visibility. An index that is not unique ends with the primary key's fields that it lacks.
///
/// ```
/// use schottky_table::Row;
///
/// #[derive(Row, serde::Serialize, serde::Deserialize)]
/// #[table(name = "issues", key = IssueKey(tenant, id))]
/// #[index(ByDue(#[key(nulls_last)] due))]
/// #[index(ByEmail(tenant, #[each] email), unique)]
/// #[index(ByLabel(tenant, #[each] labels))]
/// #[index(OpenByOwner(owner), filter = self.is_open)]
/// #[index(ByLength(length: u32 = self.title.len() as u32))]
/// struct Issue {
///     tenant: u32, id: u64, title: String, is_open: bool, owner: u32,
///     due: Option<i64>, email: Option<String>, labels: Vec<String>,
/// }
///
/// let _ = ByLabel { tenant: 1, labels: String::from("bug"), id: 7 };
/// ```
///
/// | Inside | Write | Meaning |
/// |---|---|---|
/// | `#[table(..)]` | `name = ".."`, `key = Name(fields)` | the table's name in the store, and its primary key |
/// | | `was = ".."` | an earlier name of the table |
/// | | `removed(field, Index, "serde-name")` | `migrate` may delete these from the store |
/// | | `crate = path` | where `schottky_table` is, if it is renamed |
/// | `#[index(..)]` | `Name(fields)` | the index, which comes first |
/// | | `unique` | no two rows have the same value |
/// | | `filter = expression` | only rows for which it is true; it can use `self` |
/// | | `version = 2` | raise it when a function that the index calls gives other results |
/// | a key's fields | `#[key(..)] name` | one of the row's fields, with any option of `OrderedKey` |
/// | | `name: Type = expression` | a computed field |
/// | | `#[each] name` | an entry for each element of a collection or an `Option` |
pub use schottky_derive::Row;
