//! Keeps the schema of each table's keys in the same redb file. A key has no header, so nothing else would notice an edit.

use anyhow::{Context, Result, ensure};
use redb::{ReadableTable, TableDefinition, TableHandle, WriteTransaction};
use schottky::OrderedKey;
use schottky_schema::Schema;

const SCHEMAS: TableDefinition<&str, &str> = TableDefinition::new("schemas");

/// Fails unless the keys of `table` are valid as `K`. Call it before the table is first opened.
pub fn check<K: OrderedKey>(transaction: &WriteTransaction, table: &str) -> Result<()> {
    match transaction.open_table(SCHEMAS)?.get(table)? {
        Some(stored) => Schema::of::<K>().check(&Schema::from_json(stored.value())?)?,
        None => ensure!(!exists(transaction, table)?, "the table has no schema"),
    }
    Ok(())
}

/// Notes that the keys of `table` are now those of `K`.
pub fn record<K: OrderedKey>(transaction: &WriteTransaction, table: &str) -> Result<()> {
    transaction.open_table(SCHEMAS)?.insert(table, Schema::of::<K>().to_json().as_str())?;
    Ok(())
}

/// Checks, and then records. A safe edit is recorded too, or an older release would pass its check and then meet keys
/// that it cannot read.
pub fn guard<K: OrderedKey>(transaction: &WriteTransaction, table: &str) -> Result<()> {
    check::<K>(transaction, table).with_context(|| format!("refusing to open the index `{table}`"))?;
    record::<K>(transaction, table)
}

/// Whether the database has a table of this name.
pub fn exists(transaction: &WriteTransaction, table: &str) -> Result<bool> {
    Ok(transaction.list_tables()?.any(|other| other.name() == table))
}
