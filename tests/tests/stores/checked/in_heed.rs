use super::{Checked, EDITED, Opened, Swapped, Visit, assert_refused, suite, visit};
use crate::adapters::heed_env;
use heed::{
    CommitOrAbort, DatabaseFlags, DatabaseOpener, RwTxn, WithTls,
    types::{Bytes, Str, Unit},
};
use schottky::{Key, OrderedKey};
use schottky_schema::{
    OpenError,
    heed::{Plain, adopt_database, create_database, open_database, rename_database},
};
use tempfile::TempDir;

suite!(Environment);

struct Environment {
    env: heed::Env,
    _directory: TempDir,
}

impl Environment {
    fn with_max_dbs(max_dbs: u32) -> Self {
        let directory = TempDir::new().unwrap();
        Self { env: heed_env(&directory, max_dbs), _directory: directory }
    }

    fn commit<T>(
        &self,
        work: impl for<'e> FnOnce(&DatabaseOpener<'e, WithTls>, &mut RwTxn<'e>) -> Result<T, OpenError<heed::Error>>,
    ) -> Result<T, String> {
        let mut result = None;
        let committed = self.env.create_databases_and_commit(self.env.write_txn().unwrap(), |opener, transaction| {
            work(opener, transaction).map(|done| result = Some(done)).map(CommitOrAbort::<_, ()>::Commit)
        });
        committed.map(|_| result.unwrap()).map_err(|error| error.to_string())
    }

    fn put(&self, name: Option<&str>, flags: DatabaseFlags, rows: &[(&[u8], &[u8])]) {
        self.commit(|opener, transaction| {
            let mut options = opener.database_options().types::<Bytes, Bytes>();
            name.map(|name| options.name(name));
            let database = options.flags(flags).create(transaction)?;
            Ok(rows.iter().try_for_each(|(key, value)| database.put(transaction, key, value))?)
        })
        .unwrap();
    }

    fn count<K: OrderedKey + 'static>(&self, name: Option<&str>) -> Opened {
        let mut count = 0;
        let opened = self.env.open_databases_and_commit(self.env.read_txn().unwrap(), |opener, transaction| {
            count = open_database::<K, Bytes, _>(opener, transaction, name)?.unwrap().len(transaction)?;
            Ok::<_, OpenError<_>>(CommitOrAbort::<_, ()>::Commit(()))
        });
        opened.map(|_| count).map_err(|error| error.to_string())
    }
}

impl Checked for Environment {
    fn new() -> Self {
        Self::with_max_dbs(8)
    }

    fn write<K: OrderedKey + 'static>(&self, name: &str, keys: &[Key<K>]) -> Opened {
        self.commit(|opener, transaction| {
            let database = create_database::<K, Unit, _>(opener, transaction, Some(name))?;
            keys.iter().try_for_each(|key| database.put(transaction, key, &()))?;
            Ok(database.len(transaction)?)
        })
    }

    fn read<K: OrderedKey + 'static>(&self, name: &str) -> Opened {
        self.count::<K>(Some(name))
    }

    fn write_unrecorded(&self, name: &str, keys: &[&[u8]]) {
        self.put(Some(name), DatabaseFlags::empty(), &Vec::from_iter(keys.iter().map(|&key| (key, &[][..]))));
    }

    fn set_record(&self, name: &str, record: &str) {
        self.put(Some("schottky.schemas"), DatabaseFlags::empty(), &[(name.as_bytes(), record.as_bytes())]);
    }

    fn clear(&self, name: &str) {
        self.commit(|opener, transaction| {
            Ok(opener.create_database::<Bytes, Bytes>(transaction, Some(name))?.clear(transaction)?)
        })
        .unwrap();
    }

    fn rename(&self, from: &str, to: &str) -> Result<(), String> {
        self.commit(|opener, transaction| rename_database(opener, transaction, Some(from), to))
    }

    fn adopt<K: OrderedKey + 'static>(&self, name: &str) {
        self.commit(|opener, transaction| adopt_database::<K, Unit, _>(opener, transaction, name)).unwrap();
    }
}

#[test]
fn with_no_room_for_records_a_database_is_read_and_not_written() {
    let store = Environment::with_max_dbs(1);
    store.write_unrecorded("visits", &[visit().as_bytes()]);
    assert_eq!(store.read::<Visit>("visits"), Ok(1));
    assert_refused(store.write::<Visit>("visits", &[]), "`max_dbs` is too low");
}

#[test]
fn the_unnamed_database_is_read_as_it_is_and_written_once_it_has_a_name() {
    // The rows fill several batches, and one is as long as LMDB's entry for a named database.
    let keys = Vec::from_iter((0..900).map(|time| Visit { user: 7, time }.to_vec()));
    let store = Environment::new();
    store.put(None, DatabaseFlags::empty(), &Vec::from_iter(keys.iter().map(|key| (&key[..], &[1; 3000][..]))));
    assert_eq!(store.count::<Visit>(None), Ok(900));
    let create =
        store.commit(|opener, transaction| create_database::<Visit, Unit, _>(opener, transaction, None).map(drop));
    assert_refused(create, "`rename_database`");

    store.put(None, DatabaseFlags::empty(), &[(b"lookalike", &[0; 8 + 5 * size_of::<usize>()])]);
    store.write("neighbour", &[visit()]).unwrap();
    store.commit(|opener, transaction| rename_database(opener, transaction, None, "visits")).unwrap();
    assert_eq!((store.read::<Visit>("visits"), store.read::<Visit>("neighbour")), (Ok(901), Ok(1)));
}

#[test]
fn a_database_keeps_its_duplicates_and_must_sort_as_bytes() {
    let (store, key) = (Environment::new(), visit());
    store.put(Some("old"), DatabaseFlags::DUP_SORT, &[(key.as_bytes(), b"a"), (key.as_bytes(), b"b")]);
    store.rename("old", "new").unwrap();
    assert_eq!(store.write::<Visit>("new", &[]), Ok(2));

    store.put(Some("reversed"), DatabaseFlags::REVERSE_KEY, &[]);
    assert_refused(store.write::<Visit>("reversed", &[]), "does not sort as bytes");
    assert_refused(store.read::<Visit>("reversed"), "does not sort as bytes");
    assert_refused(store.write::<Visit>("a\0", &[]), "cannot have this name");
}

#[test]
fn a_key_in_a_value_is_checked() {
    fn stored<K: OrderedKey + 'static>(store: &Environment) -> Result<Option<Key<K>>, String> {
        store.commit(|opener, transaction| {
            Ok(create_database::<Plain<Str>, Key<K>, _>(opener, transaction, Some("last"))?.get(transaction, "a")?)
        })
    }
    let store = Environment::new();
    store.put(Some("last"), DatabaseFlags::empty(), &[(b"a", visit().as_bytes())]);
    assert_eq!(stored::<Visit>(&store), Ok(Some(visit())));
    assert_refused(stored::<Swapped>(&store), EDITED);
}
