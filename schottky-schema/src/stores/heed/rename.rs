//! LMDB cannot rename a database, so this moves its rows.

use super::{
    Result,
    environment::{create, create_records, flags, is_entry, open},
};
use crate::{Error, stores::OpenError};
use heed::{DatabaseFlags, DatabaseOpener, MdbError, RwTxn};
use std::ops::Bound::{Excluded, Unbounded};

/// About how many bytes are moved at a time. heed allows no write while a row is borrowed, so they are copied.
const BATCH_LEN: usize = 1 << 20;

/// Moves all the rows of the database `from` to `to`, and its record with them. `from` stays, empty, and may be the
/// unnamed database. The map must have room for a second copy of the rows.
///
/// ```
/// # use heed::{CommitOrAbort, EnvOpenOptions, types::Str};
/// # use schottky_schema::{OpenError, heed::{create_database, rename_database}};
/// # #[derive(schottky::OrderedKey)]
/// # struct Post(u32);
/// # let directory = tempfile::tempdir()?;
/// # let env = unsafe { EnvOpenOptions::new().max_dbs(3).open(&directory)? };
/// env.create_databases_and_commit(env.write_txn()?, |opener, transaction| {
///     rename_database(opener, transaction, None, "posts")?;
///     create_database::<Post, Str, _>(opener, transaction, Some("posts"))?;
///     Ok::<_, OpenError<heed::Error>>(CommitOrAbort::<(), ()>::Commit(()))
/// })?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If `from` is missing, if `to` has rows, or if the store fails. Then abort the transaction, as `?` does in heed's
/// `create_databases_and_commit`.
pub fn rename_database<'e, T>(
    opener: &DatabaseOpener<'e, T>,
    transaction: &mut RwTxn<'e>,
    from: Option<&str>,
    to: &str,
) -> Result<()> {
    let source = open(opener, transaction, from)?.ok_or(heed::Error::Mdb(MdbError::NotFound))?;
    let wanted = from.map_or(Ok(DatabaseFlags::empty()), |from| flags(opener, transaction, from))?;
    let (records, target) = (create_records(opener, transaction)?, create(opener, transaction, to, wanted)?);
    if !target.is_empty(transaction)? || flags(opener, transaction, to)? != wanted {
        return Err(OpenError::unchecked(to, Error::unsupported("it has rows already, or has other flags")));
    }

    let mut passed = None::<Vec<u8>>;
    loop {
        let (mut batch, mut len) = (Vec::<(Vec<u8>, Vec<u8>)>::new(), 0);
        for row in source.range(transaction, &(passed.as_deref().map_or(Unbounded, Excluded), Unbounded))? {
            let (key, value) = row?;
            // The values of one key stay together.
            if len > BATCH_LEN && batch.last().is_some_and(|(last, _)| last != key) {
                break;
            }
            if from.is_some() || !is_entry(opener, transaction, (key, value))? {
                len += key.len() + value.len();
                batch.push((key.into(), value.into()));
            }
        }
        for (key, value) in &batch {
            target.put(transaction, key, value)?;
            source.delete(transaction, key)?;
        }
        let Some((last, _)) = batch.pop() else { break };
        passed = Some(last);
    }

    records.delete(transaction, to)?;
    if let Some(from) = from
        && let Some(record) = records.get(transaction, from)?.map(str::to_owned)
    {
        records.delete(transaction, from)?;
        records.put(transaction, to, &record)?;
    }
    Ok(())
}
