//! What a [`Query`](crate::Query) needs to read redb, heed, fjall, RocksDB, etcd and SlateDB, with the features of those names.
//!
//! A table of redb or heed that holds a [`Key`](crate::Key) is opened by `schottky-schema`, which checks its schema.

#[cfg(feature = "etcd")]
pub mod etcd;
#[cfg(feature = "fjall")]
mod fjall;
#[cfg(feature = "heed")]
mod heed;
#[cfg(feature = "heed-scan")]
mod heed_scan;
#[cfg(feature = "redb")]
mod redb;
#[cfg(feature = "rocksdb")]
mod rocksdb;
#[cfg(feature = "slatedb")]
pub(crate) mod slatedb;
#[cfg(any(feature = "heed", feature = "redb"))]
pub(crate) mod typed;

#[cfg(feature = "fjall")]
pub use fjall::fjall_key;
#[cfg(feature = "redb")]
pub use redb::AnyRedbTable;
#[cfg(feature = "rocksdb")]
pub use rocksdb::rocksdb_range;
