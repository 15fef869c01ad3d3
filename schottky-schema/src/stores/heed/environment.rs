//! The databases of an environment, as plain bytes.

use super::Result;
use crate::{
    Error,
    stores::{OpenError, record},
};
use heed::{
    DatabaseFlags, DatabaseOpener, MdbError, RoTxn, RwTxn,
    types::{Bytes, Str},
};
use record::RECORDS;

pub(super) type Untyped<'e> = heed::Database<'e, Bytes, Bytes>;
type Records<'e> = heed::Database<'e, Str, Str>;

/// What errors call the database that has no name.
pub(super) const UNNAMED: &str = "(unnamed)";

/// The flags under which keys do not sort as bytes.
#[expect(deprecated, reason = "it is read here, and not set")]
pub(super) const REORDERING: DatabaseFlags = DatabaseFlags::REVERSE_KEY.union(DatabaseFlags::INTEGER_KEY);

/// LMDB lists each named database in the unnamed one, under its name. The value is its `MDB_db`, which is this long.
const ENTRY_LEN: usize = 8 + 5 * size_of::<usize>();

pub(super) fn check_name(name: &str) -> Result<()> {
    record::check_name(name, !name.contains('\0'))
}

fn explain(name: &str, error: heed::Error) -> OpenError<heed::Error> {
    let heed::Error::Mdb(MdbError::DbsFull) = error else { return error.into() };
    let cause = format_args!("`max_dbs` is too low: it must count each named database, and one more for `{RECORDS}`");
    OpenError::unchecked(name, Error::unsupported(cause))
}

pub(super) fn create<'e, T>(
    opener: &DatabaseOpener<'e, T>,
    transaction: &mut RwTxn<'e>,
    name: &str,
    flags: DatabaseFlags,
) -> Result<Untyped<'e>> {
    check_name(name)?;
    let mut options = opener.database_options().types();
    options.name(name).flags(flags).create(transaction).map_err(|error| explain(name, error))
}

pub(super) fn open<'e, T>(
    opener: &DatabaseOpener<'e, T>,
    transaction: &RoTxn<'e>,
    name: Option<&str>,
) -> Result<Option<Untyped<'e>>> {
    name.map_or(Ok(()), check_name)?;
    opener.open_database(transaction, name).map_err(|error| explain(name.unwrap_or(UNNAMED), error))
}

pub(super) fn create_records<'e, T>(
    opener: &DatabaseOpener<'e, T>,
    transaction: &mut RwTxn<'e>,
) -> Result<Records<'e>> {
    opener.create_database(transaction, Some(RECORDS)).map_err(|error| explain(RECORDS, error))
}

/// An environment that has no records needs no room for them in `max_dbs`.
pub(super) fn open_records<'e, T>(
    opener: &DatabaseOpener<'e, T>,
    transaction: &RoTxn<'e>,
) -> Result<Option<Records<'e>>> {
    if entry(opener, transaction, RECORDS)?.is_none() {
        return Ok(None);
    }
    opener.open_database(transaction, Some(RECORDS)).map_err(|error| explain(RECORDS, error))
}

fn entry<'e, T>(
    opener: &DatabaseOpener<'e, T>,
    transaction: &RoTxn<'e>,
    name: &str,
) -> Result<Option<[u8; ENTRY_LEN]>> {
    let Some(unnamed) = open(opener, transaction, None)? else { return Ok(None) };
    Ok(unnamed.get(transaction, name.as_bytes())?.and_then(|entry| entry.try_into().ok()))
}

/// The flags that a named database was created with, for which heed has no call.
pub(super) fn flags<'e, T>(
    opener: &DatabaseOpener<'e, T>,
    transaction: &RoTxn<'e>,
    name: &str,
) -> Result<DatabaseFlags> {
    let bits = entry(opener, transaction, name)?.map_or(0, |entry| u16::from_ne_bytes([entry[4], entry[5]]));
    Ok(DatabaseFlags::from_bits_truncate(bits.into()))
}

/// Whether a row of the unnamed database is LMDB's entry for a named one.
pub(super) fn is_entry<'e, T>(
    opener: &DatabaseOpener<'e, T>,
    transaction: &RoTxn<'e>,
    (key, value): (&[u8], &[u8]),
) -> Result<bool> {
    let Some(name) = str::from_utf8(key).ok().filter(|name| value.len() == ENTRY_LEN && !name.contains('\0')) else {
        return Ok(false);
    };
    match opener.open_database::<Bytes, Bytes>(transaction, Some(name)) {
        Err(heed::Error::Mdb(MdbError::Incompatible)) => Ok(false),
        opened => Ok(opened.map_err(|error| explain(name, error))?.is_some()),
    }
}
