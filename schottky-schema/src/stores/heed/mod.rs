//! Typed databases of heed, whose schemas are checked when they are opened.
//!
//! The records are in the database `schottky.schemas` of the same environment, so its `max_dbs` must count that one too.
//!
//! ```
//! use heed::{CommitOrAbort, EnvOpenOptions, types::Str};
//! use schottky::{Key, OrderedKey};
//! use schottky_schema::heed::{Database, create_database};
//!
//! #[derive(OrderedKey)]
//! struct Visit { user: u64, time: u64 }
//!
//! let directory = tempfile::tempdir()?;
//! // SAFETY: nothing else changes the files in this directory.
//! let env = unsafe { EnvOpenOptions::new().max_dbs(2).open(&directory)? };
//! let created = env.create_databases_and_commit(env.write_txn()?, |opener, transaction| {
//!     create_database::<Visit, Str, _>(opener, transaction, Some("visits")).map(CommitOrAbort::<_, ()>::Commit)
//! })?;
//! let visits: Database<Visit, Str> = created.unwrap_commit();
//! visits.put(&mut env.write_txn()?, &Key::from(&Visit { user: 7, time: 100 }), "hello")?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod environment;
mod rename;

pub use super::cells::{BytesOf, Plain};
pub use rename::rename_database;

use super::{
    OpenError,
    cells::{KeyIn, NamesKey, ValueIn},
    record::{Adoption, Record},
};
use crate::Error;
use environment::{UNNAMED, create, create_records, open, open_records};
use heed::{BoxedError, BytesDecode, DatabaseFlags, DatabaseOpener, RoTxn, RwTxn};
use schottky::__private::{Cell, Heed};
use std::marker::PhantomData;

type Result<T> = std::result::Result<T, OpenError<heed::Error>>;

/// What names a database's key: a derived key, or [`BytesOf`] or [`Plain`].
pub trait DatabaseKey: NamesKey<Cell: Cell<Heed>> {}

impl<K: NamesKey<Cell: Cell<Heed>>> DatabaseKey for K {}

/// What names a database's value: any of heed's codecs, or a [`Key`](schottky::Key) or [`BytesOf`].
pub trait DatabaseValue: Cell<Heed> {}

impl<V: Cell<Heed>> DatabaseValue for V {}

/// What [`create_database`] gives. Once its transaction has committed, the lifetime is `'static`.
pub type Database<'e, K, V> = heed::Database<'e, KeyIn<Heed, K>, ValueIn<Heed, V>>;

/// What [`open_database`] gives. It has no `put`, since rows would be written under a schema that is not recorded.
pub type ReadOnlyDatabase<'e, K, V> = heed::Database<'e, KeyIn<Heed, K>, read_only::ReadOnly<ValueIn<Heed, V>>>;

mod read_only {
    use super::{BoxedError, BytesDecode, PhantomData};

    /// A codec without its encoding half.
    pub struct ReadOnly<V>(PhantomData<V>);

    impl<'a, V: BytesDecode<'a>> BytesDecode<'a> for ReadOnly<V> {
        type DItem = V::DItem;

        fn bytes_decode(bytes: &'a [u8]) -> Result<V::DItem, BoxedError> {
            V::bytes_decode(bytes)
        }
    }
}

/// Opens the database `name` for writing, with keys that are [`Key<K>`](schottky::Key), if `K` reads them as they were
/// written. It creates a missing one, and records `K`'s schema, safe edits too.
///
/// An empty database takes any schema. One with rows and no record is adopted if all its keys decode. For flags of your
/// own, first create the database through heed, in the same transaction.
///
/// ```
/// # use heed::{CommitOrAbort, EnvOpenOptions, types::Str};
/// # use schottky_schema::{OpenError, heed::create_database};
/// # #[derive(schottky::OrderedKey)]
/// # struct Post(u32);
/// # let directory = tempfile::tempdir()?;
/// # let env = unsafe { EnvOpenOptions::new().max_dbs(3).open(&directory)? };
/// env.create_databases_and_commit(env.write_txn()?, |opener, transaction| {
///     let posts = create_database::<Post, Str, _>(opener, transaction, Some("posts"))?;
///     posts.put(transaction, &schottky::Key::from(&Post(1)), "hello")?;
///     Ok::<_, OpenError<heed::Error>>(CommitOrAbort::<(), ()>::Commit(()))
/// })?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If `K` has been edited so that the index needs a rebuild, if the database cannot be checked, or as heed's
/// `create_database`. The unnamed database is refused, since LMDB would list the records among its rows:
/// [`rename_database`] gives it a name.
pub fn create_database<'e, K: DatabaseKey, V: DatabaseValue, T>(
    opener: &DatabaseOpener<'e, T>,
    transaction: &mut RwTxn<'e>,
    name: Option<&str>,
) -> Result<Database<'e, K, V>> {
    let Some(name) = name else {
        let cause = "it has no place for a record of its schema: use a named database, \
                     and if this one has rows, move them there with `rename_database`";
        return Err(OpenError::unchecked(UNNAMED, Error::unsupported(cause)));
    };
    let records = create_records(opener, transaction)?;
    let database = create(opener, transaction, name, DatabaseFlags::empty())?;
    check_order::<K>(opener, transaction, name)?;
    let record = Record::of::<Heed, K::Cell, V>();
    match records.get(transaction, name)? {
        Some(stored) if stored == record.text => return Ok(database.remap_types()),
        _ if database.is_empty(transaction)? => {}
        Some(stored) => record.check(name, stored)?,
        None => {
            let adoption = Adoption::<Heed, K::Cell, V>::new(name, "adopt_database")?;
            for row in database.iter(transaction)? {
                let (key, value) = row?;
                adoption.check_row(key, value)?;
            }
        }
    }
    records.put(transaction, name, &record.text)?;
    Ok(database.remap_types())
}

/// Opens the database `name` for reading, if there is one, and checks it as [`create_database`] does. It records nothing,
/// and one that has no record opens as it is.
///
/// ```
/// # use heed::{CommitOrAbort, EnvOpenOptions, types::Str};
/// # use schottky_schema::{OpenError, heed::open_database};
/// # #[derive(schottky::OrderedKey)]
/// # struct Post(u32);
/// # let directory = tempfile::tempdir()?;
/// # let env = unsafe { EnvOpenOptions::new().max_dbs(3).open(&directory)? };
/// env.create_databases_and_commit(env.write_txn()?, |opener, transaction| {
///     assert!(open_database::<Post, Str, _>(opener, transaction, Some("posts"))?.is_none());
///     Ok::<_, OpenError<heed::Error>>(CommitOrAbort::<(), ()>::Commit(()))
/// })?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// It cannot be written to:
///
/// ```compile_fail,E0599
/// # #[derive(schottky::OrderedKey)]
/// # struct Post(u32);
/// fn add(posts: schottky_schema::heed::ReadOnlyDatabase<Post, heed::types::Str>, transaction: &mut heed::RwTxn) {
///     posts.put(transaction, &schottky::Key::from(&Post(1)), "hello");
/// }
/// ```
///
/// # Errors
/// If `K` has been edited so that the index needs a rebuild, if the database cannot be checked, or as heed's
/// `open_database`.
pub fn open_database<'e, K: DatabaseKey, V: DatabaseValue, T>(
    opener: &DatabaseOpener<'e, T>,
    transaction: &RoTxn<'e>,
    name: Option<&str>,
) -> Result<Option<ReadOnlyDatabase<'e, K, V>>> {
    let Some(database) = open(opener, transaction, name)? else { return Ok(None) };
    if let Some(name) = name {
        check_order::<K>(opener, transaction, name)?;
        if let Some(records) = open_records(opener, transaction)?
            && let Some(stored) = records.get(transaction, name)?
            && !database.is_empty(transaction)?
        {
            Record::of::<Heed, K::Cell, V>().check(name, stored)?;
        }
    }
    Ok(Some(database.remap_types()))
}

/// Records that the database `name` holds `K` and `V`, and checks nothing. It is for one with no record that has damaged
/// keys or a sibling type's.
///
/// ```
/// # use heed::{CommitOrAbort, EnvOpenOptions, types::Str};
/// # use schottky_schema::{OpenError, heed::{adopt_database, create_database}};
/// # #[derive(schottky::OrderedKey)]
/// # struct Post(u32);
/// # let directory = tempfile::tempdir()?;
/// # let env = unsafe { EnvOpenOptions::new().max_dbs(3).open(&directory)? };
/// env.create_databases_and_commit(env.write_txn()?, |opener, transaction| {
///     adopt_database::<Post, Str, _>(opener, transaction, "posts")?;
///     create_database::<Post, Str, _>(opener, transaction, Some("posts"))?;
///     Ok::<_, OpenError<heed::Error>>(CommitOrAbort::<(), ()>::Commit(()))
/// })?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If the store fails.
pub fn adopt_database<'e, K: DatabaseKey, V: DatabaseValue, T>(
    opener: &DatabaseOpener<'e, T>,
    transaction: &mut RwTxn<'e>,
    name: &str,
) -> Result<()> {
    environment::check_name(name)?;
    Ok(create_records(opener, transaction)?.put(transaction, name, &Record::of::<Heed, K::Cell, V>().text)?)
}

/// Our keys must sort as bytes.
fn check_order<'e, K: DatabaseKey>(
    opener: &DatabaseOpener<'e, impl Sized>,
    transaction: &RoTxn<'e>,
    name: &str,
) -> Result<()> {
    if K::Cell::PLACES > 0 && environment::flags(opener, transaction, name)?.intersects(environment::REORDERING) {
        let cause =
            Error::unsupported("it was created with `REVERSE_KEY` or `INTEGER_KEY`, and does not sort as bytes");
        return Err(OpenError::unchecked(name, cause));
    }
    Ok(())
}
