//! Each place where a release could put a `Key` in redb and in heed.

use crate::{Result, Visit, heed_env, visits};
use heed::CommitOrAbort;
use redb::{MultimapTableDefinition, TableDefinition};
use schottky::Key;
use std::path::Path;

pub fn run(directory: &Path) -> Result {
    let database = redb::Database::create(directory.join("visits.redb"))?;
    let transaction = database.begin_write()?;
    for key in visits() {
        transaction.open_table(TableDefinition::<Key<Visit>, u8>::new("key"))?.insert(&key, 1)?;
        let nested = TableDefinition::<(u32, Key<Visit>), Option<Key<Visit>>>::new("nested");
        transaction.open_table(nested)?.insert((1, key.clone()), Some(key.clone()))?;
        transaction.open_multimap_table(MultimapTableDefinition::<&str, Key<Visit>>::new("many"))?.insert("a", &key)?;
    }
    transaction.commit()?;

    for (folder, name) in [("named", Some("visits")), ("unnamed", None)] {
        let env = heed_env(directory, folder)?;
        env.create_databases_and_commit(env.write_txn()?, |opener, transaction| {
            let database = opener.create_database::<Key<Visit>, Key<Visit>>(transaction, name)?;
            visits().iter().try_for_each(|key| database.put(transaction, key, key)).map(CommitOrAbort::<_, ()>::Commit)
        })?;
    }
    Ok(())
}
