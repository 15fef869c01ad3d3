//! All that differs from store to store: opening it, and beginning and committing a transaction.

use crate::{
    blocking,
    request::{Reply, Request},
};
use anyhow::Result;
use schottky_table::Tables;
#[cfg(any(feature = "etcd", feature = "slatedb"))]
use {
    crate::asynchronous,
    schottky_table::{AsyncTables, retry},
};

/// Serves a request in one transaction.
pub type Server = Box<dyn Fn(&Request) -> Result<Reply>>;

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Store {
    Redb,
    Fjall,
    #[cfg(feature = "etcd")]
    Etcd,
    #[cfg(feature = "slatedb")]
    Slatedb,
}

impl Store {
    /// Also gives how many rows to write in a transaction.
    pub fn open(self, place: &str) -> Result<(Server, usize)> {
        match self {
            Self::Redb => Ok((redb(place)?, 20_000)),
            Self::Fjall => Ok((fjall(place)?, 20_000)),
            // It takes 128 writes at a time, and a made-up issue is up to four.
            #[cfg(feature = "etcd")]
            Self::Etcd => Ok((etcd(place)?, 30)),
            #[cfg(feature = "slatedb")]
            Self::Slatedb => Ok((slatedb(place)?, 20_000)),
        }
    }
}

fn redb(file: &str) -> Result<Server> {
    const DATA: redb::TableDefinition<&[u8], &[u8]> = redb::TableDefinition::new("data");
    let database = redb::Database::create(file)?;
    Ok(Box::new(move |request| {
        let transaction = database.begin_write()?;
        let reply = blocking::serve(Tables::new(transaction.open_table(DATA)?), request)?;
        transaction.commit()?;
        Ok(reply)
    }))
}

fn fjall(folder: &str) -> Result<Server> {
    let database = fjall::SingleWriterTxDatabase::builder(folder).open()?;
    let keyspace = database.keyspace("data", fjall::KeyspaceCreateOptions::default)?;
    Ok(Box::new(move |request| {
        let mut transaction = database.write_tx().durability(Some(fjall::PersistMode::SyncAll));
        let reply = blocking::serve(Tables::new((&keyspace, &mut transaction)), request)?;
        transaction.commit()?;
        Ok(reply)
    }))
}

#[cfg(any(feature = "etcd", feature = "slatedb"))]
fn runtime() -> Result<tokio::runtime::Runtime> {
    Ok(tokio::runtime::Builder::new_current_thread().enable_all().build()?)
}

#[cfg(feature = "etcd")]
fn etcd(urls: &str) -> Result<Server> {
    let runtime = runtime()?;
    let client = runtime.block_on(etcd_client::Client::connect(Vec::from_iter(urls.split(',')), None))?;
    let etcd = schottky::stores::etcd::Etcd::new(&client, "schottky-issues/");
    Ok(Box::new(move |request| {
        Ok(runtime.block_on(retry(|| asynchronous::serve(AsyncTables::new(etcd.begin()), request)))?)
    }))
}

#[cfg(feature = "slatedb")]
fn slatedb(folder: &str) -> Result<Server> {
    use {schottky_table::stores::slatedb::Transaction, slatedb::object_store::local::LocalFileSystem};
    std::fs::create_dir_all(folder)?;
    let (runtime, objects) = (runtime()?, std::sync::Arc::new(LocalFileSystem::new_with_prefix(folder)?));
    let db = runtime.block_on(slatedb::Db::open("issues", objects))?;
    Ok(Box::new(move |request| {
        let serve = || async { asynchronous::serve(AsyncTables::new(Transaction::begin(&db)?), request).await };
        Ok(runtime.block_on(retry(serve))?)
    }))
}
