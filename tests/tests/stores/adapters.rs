//! Each store behind one trait, used as `docs/stores.md` says.

use crate::suite::{Found, Read, Store, suite};
use redb::{ReadableDatabase, ReadableTable, TableDefinition};
use schottky::{__private::StoredKey, Key, KeyRange, TypedRange, query::Direction, stores::AnyRedbTable};
use std::collections::BTreeSet;
use tempfile::TempDir;

suite!(btree_map: Map, in_redb: Redb, in_heed: Heed, fjall_in_memory: Fjall<false>, fjall_on_disk: Fjall<true>);

fn take(keys: impl DoubleEndedIterator<Item = Vec<u8>>, direction: Direction, limit: usize) -> Vec<Vec<u8>> {
    match direction {
        Direction::Forward => keys.take(limit).collect(),
        Direction::Backward => keys.rev().take(limit).collect(),
    }
}

fn agreed<const N: usize>(answers: [Found; N]) -> Found {
    assert!(answers.iter().all(|answer| *answer == answers[0]));
    answers[0].clone()
}

/// The suite mixes tables and bare bytes in one keyspace, so its typed keys have no type in particular.
type AnyKey = Key<()>;

fn typed(range: &KeyRange) -> TypedRange<()> {
    TypedRange::from_untyped(range)
}

#[derive(Default)]
pub struct Map(std::collections::BTreeMap<AnyKey, ()>);

impl Store for Map {
    fn open() -> Self {
        Self::default()
    }

    fn insert(&mut self, keys: &[Vec<u8>]) {
        self.0.extend(keys.iter().map(|key| (Key::from_bytes(&key[..]), ())));
    }

    fn scan(&self, range: &KeyRange, direction: Direction, limit: usize) -> Vec<Vec<u8>> {
        take(self.0.range(typed(range)).map(|(key, ())| key.clone().into()), direction, limit)
    }

    fn delete(&mut self, range: &KeyRange) {
        let doomed: BTreeSet<_> = self.0.range(typed(range)).map(|(key, ())| key.clone()).collect();
        self.0.retain(|key, ()| !doomed.contains(key));
    }

    fn query<K>(&self, read: &Read<K>) -> Found {
        let typed = BTreeSet::from_iter(self.0.keys().map(|key| Key::<K>::from_bytes(key.as_bytes())));
        agreed([read.from(&typed), read.from(&BTreeSet::from_iter(self.0.keys().map(Key::as_bytes)))])
    }
}

pub struct Redb(pub redb::Database);

const TABLE: TableDefinition<StoredKey<()>, ()> = TableDefinition::new("keys");
/// The same keys, as plain bytes.
const RAW_TABLE: TableDefinition<&[u8], ()> = TableDefinition::new("bytes");

impl Redb {
    fn write(&self, change: impl FnOnce(&mut redb::Table<StoredKey<()>, ()>, &mut redb::Table<&[u8], ()>)) {
        let transaction = self.0.begin_write().unwrap();
        change(&mut transaction.open_table(TABLE).unwrap(), &mut transaction.open_table(RAW_TABLE).unwrap());
        transaction.commit().unwrap();
    }
}

impl Store for Redb {
    fn open() -> Self {
        let store = Self(redb::Builder::new().create_with_backend(redb::backends::InMemoryBackend::new()).unwrap());
        store.write(|_, _| {});
        store
    }

    fn insert(&mut self, keys: &[Vec<u8>]) {
        self.write(|table, raw| {
            for key in keys {
                table.insert(Key::from_bytes(&key[..]), ()).unwrap();
                raw.insert(&key[..], ()).unwrap();
            }
        });
    }

    fn scan(&self, range: &KeyRange, direction: Direction, limit: usize) -> Vec<Vec<u8>> {
        let table = self.0.begin_read().unwrap().open_table(TABLE).unwrap();
        take(table.range(typed(range).bounds()).unwrap().map(|entry| entry.unwrap().0.value().into()), direction, limit)
    }

    fn delete(&mut self, range: &KeyRange) {
        self.write(|table, raw| {
            table.retain_in(typed(range).bounds(), |_, ()| false).unwrap();
            raw.retain_in(range.bounds(), |_, ()| false).unwrap();
        });
    }

    fn query<K: 'static>(&self, read: &Read<K>) -> Found {
        let (reading, writing) = (self.0.begin_read().unwrap(), self.0.begin_write().unwrap());
        let typed = TableDefinition::<StoredKey<K>, ()>::new("keys");
        agreed([
            read.from(&reading.open_table(typed).unwrap()),
            read.from(&reading.open_table(RAW_TABLE).unwrap()),
            read.from(&writing.open_table(typed).unwrap()),
            read.from(AnyRedbTable::new(&writing.open_table(RAW_TABLE).unwrap())),
        ])
    }
}

#[expect(unsafe_code, reason = "heed has no safe way to open")]
pub fn heed_env(directory: &TempDir, max_dbs: u32) -> heed::Env {
    let mut options = heed::EnvOpenOptions::new();
    // SAFETY: the directory is private, so nothing else changes the mapped file, and it need not outlive a crash.
    unsafe { options.max_dbs(max_dbs).map_size(64 << 20).flags(heed::EnvFlags::NO_SYNC).open(directory) }.unwrap()
}

pub struct Heed {
    pub env: heed::Env,
    pub table: heed::Database<'static, StoredKey<()>, heed::types::Unit>,
    _directory: TempDir,
}

impl Store for Heed {
    const MAX_KEY_LEN: usize = 511;
    const TAKES_THE_EMPTY_KEY: bool = false;

    fn open() -> Self {
        let directory = TempDir::new().unwrap();
        let env = heed_env(&directory, 0);
        let created = env.create_databases_and_commit(env.write_txn().unwrap(), |opener, transaction| {
            opener.create_database(transaction, None).map(heed::CommitOrAbort::<_, ()>::Commit)
        });
        let table = created.unwrap().unwrap_commit();
        Self { env, table, _directory: directory }
    }

    fn insert(&mut self, keys: &[Vec<u8>]) {
        let mut transaction = self.env.write_txn().unwrap();
        keys.iter().for_each(|key| self.table.put(&mut transaction, &Key::from_bytes(&key[..]), &()).unwrap());
        transaction.commit().unwrap();
    }

    fn scan(&self, range: &KeyRange, direction: Direction, limit: usize) -> Vec<Vec<u8>> {
        let (transaction, range) = (self.env.read_txn().unwrap(), typed(range));
        let entries: Box<dyn Iterator<Item = _>> = match direction {
            Direction::Forward => Box::new(self.table.range(&transaction, &range).unwrap()),
            Direction::Backward => Box::new(self.table.rev_range(&transaction, &range).unwrap()),
        };
        entries.take(limit).map(|entry| entry.unwrap().0.into()).collect()
    }

    fn delete(&mut self, range: &KeyRange) {
        let mut transaction = self.env.write_txn().unwrap();
        self.table.delete_range(&mut transaction, &typed(range)).unwrap();
        transaction.commit().unwrap();
    }

    fn query<K: 'static>(&self, read: &Read<K>) -> Found {
        let (typed, raw) =
            (self.table.remap_key_type::<StoredKey<K>>(), self.table.remap_key_type::<heed::types::Bytes>());
        let reading = read.from((&typed, &self.env.read_txn().unwrap()));
        agreed([reading, read.from((&raw, &self.env.write_txn().unwrap()))])
    }
}

/// fjall scans its memtable and its files with different code. If `FLUSHED`, its first keys go to a file.
pub struct Fjall<const FLUSHED: bool> {
    pub keyspace: fjall::Keyspace,
    pub database: fjall::Database,
    transactional: (fjall::OptimisticTxDatabase, fjall::OptimisticTxKeyspace),
    _directory: TempDir,
}

impl<const FLUSHED: bool> Store for Fjall<FLUSHED> {
    const MAX_KEY_LEN: usize = 65_535;
    const TAKES_THE_EMPTY_KEY: bool = false;

    fn open() -> Self {
        let directory = TempDir::new().unwrap();
        let database = fjall::OptimisticTxDatabase::builder(&directory).open().unwrap();
        let keyspace = database.keyspace("keys", fjall::KeyspaceCreateOptions::default).unwrap();
        let (plain_keyspace, plain_database) = (keyspace.inner().clone(), database.inner().clone());
        Self {
            keyspace: plain_keyspace,
            database: plain_database,
            transactional: (database, keyspace),
            _directory: directory,
        }
    }

    fn insert(&mut self, keys: &[Vec<u8>]) {
        keys.iter().for_each(|key| self.keyspace.insert(AnyKey::from_bytes(&key[..]), []).unwrap());
        if FLUSHED && self.keyspace.table_count() == 0 {
            self.keyspace.rotate_memtable_and_wait().unwrap();
        }
    }

    fn scan(&self, range: &KeyRange, direction: Direction, limit: usize) -> Vec<Vec<u8>> {
        let entries = self.keyspace.range::<&[u8], _>(range.shortened(Self::MAX_KEY_LEN).bounds());
        take(entries.map(|entry| entry.key().unwrap().to_vec()), direction, limit)
    }

    fn delete(&mut self, range: &KeyRange) {
        let mut batch = self.database.batch();
        self.scan(range, Direction::Forward, usize::MAX).into_iter().for_each(|key| batch.remove(&self.keyspace, key));
        batch.commit().unwrap();
    }

    fn query<K>(&self, read: &Read<K>) -> Found {
        let (database, keyspace) = &self.transactional;
        agreed([
            read.from((&self.keyspace, &self.database.snapshot())),
            read.from((keyspace, &database.write_tx().unwrap())),
        ])
    }
}
