//! Typed tables of redb, whose schemas are checked when they are opened.
//!
//! ```
//! use redb::{Database, ReadableDatabase};
//! use schottky::{Key, OrderedKey};
//! use schottky_schema::redb::open_table;
//!
//! #[derive(OrderedKey)]
//! struct Visit { user: u64, time: u64 }
//! #[derive(OrderedKey)]
//! struct Swapped { time: u64, user: u64 }
//!
//! let database = Database::builder().create_with_backend(redb::backends::InMemoryBackend::new())?;
//! let transaction = database.begin_write()?;
//! open_table::<Visit, &str, _>(&transaction, "visits")?.insert(Key::from(&Visit { user: 7, time: 100 }), "hello")?;
//! transaction.commit()?;
//!
//! assert!(open_table::<Swapped, &str, _>(&database.begin_read()?, "visits").is_err());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The records are in the table `schottky.schemas` of the same file.

mod holding;
mod transaction;

pub use super::cells::{BytesOf, Plain};
pub use holding::Holding;
pub use transaction::Transaction;

use super::{
    OpenError,
    cells::{KeyIn, NamesKey, ValueIn},
    record::{Adoption, Record, check_name},
};
use redb::{
    MultimapTableDefinition, ReadableMultimapTable, ReadableTable as _, ReadableTableMetadata, StorageError,
    TableDefinition, TableError, Value, WriteTransaction,
};
use schottky::__private::{Cell, Redb};
use transaction::{Sealed, with_records};

type Result<T> = std::result::Result<T, OpenError<TableError>>;

/// What names a table's key: a derived key, or [`BytesOf`], [`Holding`] or [`Plain`].
pub trait TableKey: NamesKey<Cell: Cell<Redb, Stored: redb::Key>> {}

impl<K: NamesKey<Cell: Cell<Redb, Stored: redb::Key>>> TableKey for K {}

/// What names a table's value: any of redb's value types, or a [`Key`](schottky::Key), [`BytesOf`] or [`Holding`].
pub trait TableValue: Cell<Redb, Stored: Value> {}

impl<V: Cell<Redb, Stored: Value>> TableValue for V {}

/// A [`TableValue`] that sorts, as those of a multimap table must.
pub trait MultimapValue: Cell<Redb, Stored: redb::Key> {}

impl<V: Cell<Redb, Stored: redb::Key>> MultimapValue for V {}

/// What [`open_table`] gives in a write transaction.
pub type Table<'t, K, V> = redb::Table<'t, KeyIn<Redb, K>, ValueIn<Redb, V>>;

/// What [`open_table`] gives in a read transaction.
pub type ReadOnlyTable<K, V> = redb::ReadOnlyTable<KeyIn<Redb, K>, ValueIn<Redb, V>>;

/// What [`open_multimap_table`] gives in a write transaction.
pub type MultimapTable<'t, K, V> = redb::MultimapTable<'t, KeyIn<Redb, K>, ValueIn<Redb, V>>;

/// What [`open_multimap_table`] gives in a read transaction.
pub type ReadOnlyMultimapTable<K, V> = redb::ReadOnlyMultimapTable<KeyIn<Redb, K>, ValueIn<Redb, V>>;

/// A [`Table`] or a [`ReadOnlyTable`], for a function that reads either.
///
/// ```
/// use schottky::{OrderedKey, Query, stores::AnyRedbTable};
///
/// #[derive(OrderedKey)]
/// struct Post { thread: u32, time: u64 }
///
/// fn count(posts: &impl schottky_schema::redb::ReadableTable<Post, ()>, thread: u32) -> usize {
///     Query::<Post>::columns().thread.is(thread).scan(AnyRedbTable::new(posts)).count()
/// }
/// ```
pub trait ReadableTable<K: TableKey, V: TableValue>: redb::ReadableTable<KeyIn<Redb, K>, ValueIn<Redb, V>> {}

impl<K: TableKey, V: TableValue, T: redb::ReadableTable<KeyIn<Redb, K>, ValueIn<Redb, V>>> ReadableTable<K, V> for T {}

/// Opens the table `name`, whose keys are [`Key<K>`](schottky::Key), if `K` reads them as they were written.
///
/// A write transaction creates a missing table, and records `K`'s schema, safe edits too. An empty table takes any
/// schema. One with rows and no record opens as it is, and the first write transaction adopts it if all its keys decode.
///
/// ```
/// # use schottky_schema::redb::open_table;
/// # #[derive(schottky::OrderedKey)]
/// # struct Post(u32);
/// # let database = redb::Database::builder().create_with_backend(redb::backends::InMemoryBackend::new())?;
/// let transaction = database.begin_write()?;
/// let mut posts = open_table::<Post, &str, _>(&transaction, "posts")?;
/// posts.insert(schottky::Key::from(&Post(1)), "hello")?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// A query of another type does not compile:
///
/// ```compile_fail,E0277
/// # use schottky::{OrderedKey, Query};
/// # #[derive(OrderedKey)]
/// # struct Post(u32);
/// # #[derive(OrderedKey)]
/// # struct User(u32);
/// fn count(posts: &schottky_schema::redb::ReadOnlyTable<Post, ()>) {
///     let _ = Query::<User>::all().scan(posts);
/// }
/// ```
///
/// Nor does a way round the check:
///
/// ```compile_fail,E0277
/// # #[derive(schottky::OrderedKey)]
/// # struct Post(u32);
/// let posts = redb::TableDefinition::<schottky::Key<Post>, ()>::new("posts");
/// ```
///
/// # Errors
/// If `K` has been edited so that the index needs a rebuild, if the table cannot be checked, or as redb's `open_table`.
#[track_caller]
pub fn open_table<'t, K: TableKey, V: TableValue, T: Transaction>(
    transaction: &'t T,
    name: &str,
) -> Result<T::Table<'t, KeyIn<Redb, K>, V::Stored>> {
    check_name(name, true)?;
    let table = transaction.table(TableDefinition::new(name))?;
    guard::<K::Cell, V>(transaction, name, &table, |adoption| {
        for row in table.iter().map_err(failed)? {
            let (key, value) = row.map_err(failed)?;
            check_row(adoption, &key, &value)?;
        }
        Ok(())
    })?;
    Ok(table)
}

/// Opens a multimap table, as [`open_table`] opens a plain one.
///
/// ```
/// use schottky::{Key, OrderedKey};
/// use schottky_schema::redb::{Plain, open_multimap_table};
///
/// #[derive(OrderedKey)]
/// struct Post { thread: u32, time: u64 }
///
/// let database = redb::Database::builder().create_with_backend(redb::backends::InMemoryBackend::new())?;
/// let transaction = database.begin_write()?;
/// let mut tags = open_multimap_table::<Plain<&str>, Key<Post>, _>(&transaction, "tags")?;
/// tags.insert("rust", Key::from(&Post { thread: 1, time: 9 }))?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// As [`open_table`].
#[track_caller]
pub fn open_multimap_table<'t, K: TableKey, V: MultimapValue, T: Transaction>(
    transaction: &'t T,
    name: &str,
) -> Result<T::MultimapTable<'t, KeyIn<Redb, K>, V::Stored>> {
    check_name(name, true)?;
    let table = transaction.multimap_table(MultimapTableDefinition::new(name))?;
    guard::<K::Cell, V>(transaction, name, &table, |adoption| {
        for row in table.iter().map_err(failed)? {
            let (key, values) = row.map_err(failed)?;
            for value in values {
                check_row(adoption, &key, &value.map_err(failed)?)?;
            }
        }
        Ok(())
    })?;
    Ok(table)
}

/// Renames a table or a multimap table, and moves its record with it. redb's own call would leave the record behind.
///
/// ```
/// # use schottky_schema::redb::{open_table, rename_table};
/// # #[derive(schottky::OrderedKey)]
/// # struct Post(u32);
/// # let database = redb::Database::builder().create_with_backend(redb::backends::InMemoryBackend::new())?;
/// let transaction = database.begin_write()?;
/// open_table::<Post, (), _>(&transaction, "posts-new")?.insert(schottky::Key::from(&Post(1)), ())?;
/// rename_table(&transaction, "posts-new", "posts")?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If the table is missing or open, or if there is one named `to`.
pub fn rename_table(transaction: &WriteTransaction, from: &str, to: &str) -> Result<()> {
    check_name(from, true).and(check_name(to, true))?;
    let (plain, multimap) = (TableDefinition::<(), ()>::new, MultimapTableDefinition::<(), ()>::new);
    match transaction.rename_table(plain(from), plain(to)) {
        Err(TableError::TableIsMultimap(name)) if name == from => {
            transaction.rename_multimap_table(multimap(from), multimap(to))?;
        }
        renamed => renamed?,
    }
    Ok(with_records(transaction, |records| {
        let moved = records.remove(from)?.map(|record| record.value().to_owned());
        match moved {
            Some(record) => records.insert(to, &*record).map(drop),
            None => records.remove(to).map(drop),
        }
    })?)
}

/// Records that the table `name` holds `K` and `V`, and checks nothing. It is for a table with no record that has
/// damaged keys or a sibling type's, and for one that redb's own `rename_table` has parted from its record.
///
/// ```
/// # use schottky_schema::redb::{BytesOf, adopt_table, open_table};
/// # #[derive(schottky::OrderedKey)]
/// # struct Post(u32);
/// # let database = redb::Database::builder().create_with_backend(redb::backends::InMemoryBackend::new())?;
/// let transaction = database.begin_write()?;
/// transaction.open_table(redb::TableDefinition::<&[u8], ()>::new("posts"))?.insert(&b"damaged"[..], ())?;
/// assert!(open_table::<BytesOf<Post>, (), _>(&transaction, "posts").is_err());
/// adopt_table::<BytesOf<Post>, ()>(&transaction, "posts")?;
/// assert!(open_table::<BytesOf<Post>, (), _>(&transaction, "posts").is_ok());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If the store fails.
pub fn adopt_table<K: TableKey, V: TableValue>(transaction: &WriteTransaction, name: &str) -> Result<()> {
    check_name(name, true)?;
    Ok(transaction.set_record(name, &Record::of::<Redb, K::Cell, V>().text)?)
}

fn failed(error: StorageError) -> OpenError<TableError> {
    OpenError::Store(error.into())
}

fn check_row<K: TableValue, V: TableValue>(
    adoption: &Adoption<'_, Redb, K, V>,
    key: &redb::AccessGuard<'_, K::Stored>,
    value: &redb::AccessGuard<'_, V::Stored>,
) -> Result<()> {
    let (key, value) = (key.value(), (V::PLACES > 0).then(|| value.value()));
    let value = value.as_ref().map(V::Stored::as_bytes);
    adoption.check_row(K::Stored::as_bytes(&key).as_ref(), value.as_ref().map_or(&[], AsRef::as_ref))
}

fn guard<K: TableValue, V: TableValue>(
    transaction: &impl Sealed,
    name: &str,
    table: &impl ReadableTableMetadata,
    check_rows: impl FnOnce(&Adoption<'_, Redb, K, V>) -> Result<()>,
) -> Result<()> {
    let (record, stored) = (Record::of::<Redb, K, V>(), transaction.record(name)?);
    match stored {
        Some(stored) if stored == record.text => return Ok(()),
        _ if table.is_empty().map_err(failed)? => {}
        Some(stored) => record.check(name, &stored)?,
        None if transaction.writes() => check_rows(&Adoption::new(name, "adopt_table")?)?,
        None => {}
    }
    Ok(transaction.set_record(name, &record.text)?)
}
