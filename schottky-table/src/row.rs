//! The traits that `#[derive(Row)]` implements.

use crate::private::{Declaration, KeyWriter, Written};
use schottky::OrderedKey;
use serde::{Serialize, de::DeserializeOwned};

/// A struct that is stored in a table. [Derive it](derive@crate::Row); its hidden items are not for implementing by hand.
#[diagnostic::on_unimplemented(message = "`{Self}` is not a row", note = "add `#[derive(Row)]` to it")]
pub trait Row: Serialize + DeserializeOwned + 'static {
    /// Its primary key.
    type Key: UniqueKey<Row = Self>;

    #[doc(hidden)]
    fn __declaration() -> &'static Declaration;

    /// Writes the row's keys of the type that has this number.
    #[doc(hidden)]
    fn __write_keys(&self, number: usize, keys: &mut KeyWriter<'_>) -> Written;
}

/// The primary key or an index of a [`Row`](trait@Row). A query on it finds rows.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a key of a table",
    note = "use a key that a row declares, in `#[table(key = ..)]` or `#[index(..)]`"
)]
pub trait TableKey: OrderedKey + 'static {
    /// The row that declares it.
    type Row: Row;

    /// 0 for the primary key, and then each index in turn.
    #[doc(hidden)]
    const __NUMBER: usize;
}

/// A [`TableKey`] whose value names one row: the primary key, or a unique index.
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not name one row",
    note = "this takes the primary key or a `unique` index; for any other index, use `find` or `delete_where` with a query"
)]
pub trait UniqueKey: TableKey {}
