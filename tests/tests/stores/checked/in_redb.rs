use super::{Checked, Door, EDITED, Opened, Swapped, Visit, assert_refused, suite, visit};
use redb::{
    Database, MultimapTableDefinition, ReadableDatabase, ReadableMultimapTable, ReadableTable, ReadableTableMetadata,
    TableDefinition, TableError, WriteTransaction,
};
use schottky::{__private::StoredKey, Key, OrderedKey};
use schottky_schema::{
    OpenError,
    redb::{BytesOf, Holding, Plain, adopt_table, open_multimap_table, open_table, rename_table},
};

suite!(Database);

type Unrecorded = StoredKey<Visit>;

fn commit<T>(database: &Database, work: impl FnOnce(&WriteTransaction) -> T) -> T {
    let transaction = database.begin_write().unwrap();
    let result = work(&transaction);
    transaction.commit().unwrap();
    result
}

impl Checked for Database {
    fn new() -> Self {
        Self::builder().create_with_backend(redb::backends::InMemoryBackend::new()).unwrap()
    }

    fn write<K: OrderedKey + 'static>(&self, name: &str, keys: &[Key<K>]) -> Opened {
        commit(self, |transaction| {
            let mut table = open_table::<K, (), _>(transaction, name).map_err(|error| error.to_string())?;
            keys.iter().for_each(|key| drop(table.insert(key, ()).unwrap()));
            Ok(table.len().unwrap())
        })
    }

    fn read<K: OrderedKey + 'static>(&self, name: &str) -> Opened {
        let table = open_table::<K, (), _>(&self.begin_read().unwrap(), name);
        table.map(|table| table.len().unwrap()).map_err(|error| error.to_string())
    }

    fn write_unrecorded(&self, name: &str, keys: &[&[u8]]) {
        commit(self, |transaction| {
            let mut table = transaction.open_table(TableDefinition::<Unrecorded, ()>::new(name)).unwrap();
            keys.iter().for_each(|&key| drop(table.insert(Key::from_bytes(key), ()).unwrap()));
        });
    }

    fn set_record(&self, name: &str, record: &str) {
        let records = TableDefinition::<&str, &str>::new("schottky.schemas");
        commit(self, |transaction| drop(transaction.open_table(records).unwrap().insert(name, record).unwrap()));
    }

    fn clear(&self, name: &str) {
        commit(self, |transaction| transaction.delete_table(TableDefinition::<(), ()>::new(name)).unwrap());
    }

    fn rename(&self, from: &str, to: &str) -> Result<(), String> {
        commit(self, |transaction| rename_table(transaction, from, to).map_err(|error| error.to_string()))
    }

    fn adopt<K: OrderedKey + 'static>(&self, name: &str) {
        commit(self, |transaction| adopt_table::<K, ()>(transaction, name).unwrap());
    }
}

#[test]
fn a_missing_table_is_redbs_own_error() {
    let opened = open_table::<Visit, (), _>(&Database::new().begin_read().unwrap(), "visits");
    assert!(matches!(opened, Err(OpenError::Store(TableError::TableDoesNotExist(_)))));
}

#[test]
fn keys_in_tuples_values_and_tables_of_bytes_are_checked() {
    type Pair<K> = Holding<(u32, Key<K>)>;
    type Many<K> = Holding<(Key<Door>, Holding<Vec<Holding<Option<Key<K>>>>>)>;
    commit(&Database::new(), |transaction| {
        let old = TableDefinition::<(u32, Unrecorded), (StoredKey<Door>, Vec<Option<Unrecorded>>)>::new("nested");
        let value = (Key::from(&Door::Open), vec![None, Some(visit())]);
        transaction.open_table(old).unwrap().insert((1, visit()), &value).unwrap();
        assert_refused(open_table::<Pair<Door>, Many<Visit>, _>(transaction, "nested"), "has no record");
        assert_refused(open_table::<Pair<Visit>, Many<Door>, _>(transaction, "nested"), "has no record");
        let table = open_table::<Pair<Visit>, Many<Visit>, _>(transaction, "nested").unwrap();
        assert_eq!(table.get((1, visit())).unwrap().unwrap().value(), value);
        drop(table);
        assert_refused(open_table::<Pair<Swapped>, Many<Visit>, _>(transaction, "nested"), EDITED);
        assert_refused(open_table::<Pair<Visit>, Many<Swapped>, _>(transaction, "nested"), EDITED);

        let old = TableDefinition::<&[u8], ()>::new("bytes");
        transaction.open_table(old).unwrap().insert(visit().as_bytes(), ()).unwrap();
        assert_eq!(open_table::<BytesOf<Visit>, (), _>(transaction, "bytes").unwrap().len().unwrap(), 1);
        assert_refused(open_table::<BytesOf<Swapped>, (), _>(transaction, "bytes"), EDITED);
    });
}

#[test]
fn a_multimap_table_is_checked_and_renamed() {
    let database = Database::new();
    commit(&database, |transaction| {
        let old = MultimapTableDefinition::<&str, Unrecorded>::new("old");
        transaction.open_multimap_table(old).unwrap().insert("a", visit()).unwrap();
        assert_refused(open_multimap_table::<Plain<&str>, Key<Door>, _>(transaction, "old"), "has no record");
        open_multimap_table::<Plain<&str>, Key<Visit>, _>(transaction, "old").unwrap();
        rename_table(transaction, "old", "tags").unwrap();
    });
    let transaction = database.begin_read().unwrap();
    assert_refused(open_multimap_table::<Plain<&str>, Key<Swapped>, _>(&transaction, "tags"), EDITED);
    let tags = open_multimap_table::<Plain<&str>, Key<Visit>, _>(&transaction, "tags").unwrap();
    assert!(tags.get("a").unwrap().map(|value| value.unwrap().value()).eq([visit()]));
}

#[test]
fn threads_open_tables_of_one_transaction_at_once() {
    commit(&Database::new(), |transaction| {
        std::thread::scope(|scope| {
            for name in ["a", "b", "c", "d"] {
                scope
                    .spawn(move || (0..200).for_each(|_| drop(open_table::<Visit, (), _>(transaction, name).unwrap())));
            }
        });
    });
}
