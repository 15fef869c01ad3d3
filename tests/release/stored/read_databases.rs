//! Opens what `write_databases.rs` wrote: for reading as it is, and then for writing.

use crate::{Result, Visit, heed_env, visits};
use heed::CommitOrAbort;
use redb::{ReadableDatabase, ReadableMultimapTable, ReadableTable};
use schottky::Key;
use schottky_schema::{
    heed::{create_database, open_database, rename_database},
    redb::{Holding, Plain, Transaction, open_multimap_table, open_table},
};
use std::path::Path;

fn check_redb(transaction: &impl Transaction) -> Result {
    let table = open_table::<Visit, u8, _>(transaction, "key")?;
    assert!(table.iter()?.map(|row| row.unwrap().0.value()).eq(visits()));
    let table = open_table::<Holding<(u32, Key<Visit>)>, Holding<Option<Key<Visit>>>, _>(transaction, "nested")?;
    let rows = table.iter()?.map(|row| row.map(|(key, value)| (key.value(), value.value())).unwrap());
    assert!(rows.eq(visits().map(|key| ((1, key.clone()), Some(key)))));
    let table = open_multimap_table::<Plain<&str>, Key<Visit>, _>(transaction, "many")?;
    assert!(table.get("a")?.map(|value| value.unwrap().value()).eq(visits()));
    Ok(())
}

pub fn run(directory: &Path) -> Result {
    let database = redb::Database::open(directory.join("visits.redb"))?;
    check_redb(&database.begin_read()?)?;
    check_redb(&database.begin_write()?)?;

    for (folder, name) in [("named", Some("visits")), ("unnamed", None)] {
        let (env, rows) = (heed_env(directory, folder)?, visits().map(|key| (key.clone(), key)));
        env.create_databases_and_commit(env.write_txn()?, |opener, transaction| -> Result<CommitOrAbort<(), ()>> {
            let database = open_database::<Visit, Key<Visit>, _>(opener, transaction, name)?.ok_or("it is missing")?;
            assert_eq!(database.iter(transaction)?.collect::<heed::Result<Vec<_>>>()?, rows);
            if name.is_none() {
                rename_database(opener, transaction, None, "visits")?;
            }
            let database = create_database::<Visit, Key<Visit>, _>(opener, transaction, Some("visits"))?;
            assert_eq!(database.iter(transaction)?.collect::<heed::Result<Vec<_>>>()?, rows);
            Ok(CommitOrAbort::Commit(()))
        })?;
    }
    Ok(())
}
