//! redb's two kinds of transaction, behind one trait.

use crate::stores::record::RECORDS;
use redb::{
    Key, MultimapTable, MultimapTableDefinition, ReadOnlyMultimapTable, ReadOnlyTable, ReadTransaction,
    ReadableMultimapTable, ReadableTable, StorageError, Table, TableDefinition, TableError, Value, WriteTransaction,
};
use std::sync::{Mutex, PoisonError};

const RECORD_TABLE: TableDefinition<&str, &str> = TableDefinition::new(RECORDS);

/// A write transaction of redb, or a read transaction.
pub trait Transaction: Sealed {}

impl Transaction for ReadTransaction {}
impl Transaction for WriteTransaction {}

pub trait Sealed {
    type Table<'t, K: Key + 'static, V: Value + 'static>: ReadableTable<K, V>
    where
        Self: 't;

    type MultimapTable<'t, K: Key + 'static, V: Key + 'static>: ReadableMultimapTable<K, V>
    where
        Self: 't;

    // redb reports where a table that is open twice was first opened.
    #[track_caller]
    fn table<K: Key, V: Value>(&self, table: TableDefinition<K, V>) -> Result<Self::Table<'_, K, V>, TableError>;

    #[track_caller]
    fn multimap_table<K: Key, V: Key>(
        &self,
        table: MultimapTableDefinition<K, V>,
    ) -> Result<Self::MultimapTable<'_, K, V>, TableError>;

    fn writes(&self) -> bool;

    fn record(&self, table: &str) -> Result<Option<String>, TableError>;

    /// A read transaction does nothing.
    fn set_record(&self, table: &str, record: &str) -> Result<(), TableError>;
}

fn record_in(records: &impl ReadableTable<&'static str, &'static str>, table: &str) -> redb::Result<Option<String>> {
    Ok(records.get(table)?.map(|record| record.value().to_owned()))
}

impl Sealed for ReadTransaction {
    type Table<'t, K: Key + 'static, V: Value + 'static> = ReadOnlyTable<K, V>;
    type MultimapTable<'t, K: Key + 'static, V: Key + 'static> = ReadOnlyMultimapTable<K, V>;

    fn table<K: Key, V: Value>(&self, table: TableDefinition<K, V>) -> Result<ReadOnlyTable<K, V>, TableError> {
        self.open_table(table)
    }

    fn multimap_table<K: Key, V: Key>(
        &self,
        table: MultimapTableDefinition<K, V>,
    ) -> Result<ReadOnlyMultimapTable<K, V>, TableError> {
        self.open_multimap_table(table)
    }

    fn writes(&self) -> bool {
        false
    }

    fn record(&self, table: &str) -> Result<Option<String>, TableError> {
        match self.open_table(RECORD_TABLE) {
            Err(TableError::TableDoesNotExist(_)) => Ok(None),
            records => Ok(record_in(&records?, table)?),
        }
    }

    fn set_record(&self, _: &str, _: &str) -> Result<(), TableError> {
        Ok(())
    }
}

impl Sealed for WriteTransaction {
    type Table<'t, K: Key + 'static, V: Value + 'static> = Table<'t, K, V>;
    type MultimapTable<'t, K: Key + 'static, V: Key + 'static> = MultimapTable<'t, K, V>;

    fn table<K: Key, V: Value>(&self, table: TableDefinition<K, V>) -> Result<Table<'_, K, V>, TableError> {
        self.open_table(table)
    }

    fn multimap_table<K: Key, V: Key>(
        &self,
        table: MultimapTableDefinition<K, V>,
    ) -> Result<MultimapTable<'_, K, V>, TableError> {
        self.open_multimap_table(table)
    }

    fn writes(&self) -> bool {
        true
    }

    fn record(&self, table: &str) -> Result<Option<String>, TableError> {
        with_records(self, |records| record_in(records, table))
    }

    fn set_record(&self, table: &str, record: &str) -> Result<(), TableError> {
        with_records(self, |records| records.insert(table, record).map(drop))
    }
}

pub(super) fn with_records<T>(
    transaction: &WriteTransaction,
    work: impl FnOnce(&mut Table<&'static str, &'static str>) -> Result<T, StorageError>,
) -> Result<T, TableError> {
    // Threads may share a write transaction, and redb refuses a table that another of them has open.
    static TURN: Mutex<()> = Mutex::new(());
    let _turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
    let mut records = transaction.open_table(RECORD_TABLE)?;
    Ok(work(&mut records)?)
}
