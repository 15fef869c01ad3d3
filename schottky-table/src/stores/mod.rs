//! The stores that tables run on, and the traits by which others come in.
//!
//! | Store | To write | To read | Longest key |
//! |---|---|---|--:|
//! | `BTreeMap<Vec<u8>, Vec<u8>>` | `&mut map` | `&map` | any |
//! | redb | a `Table<&[u8], &[u8]>` | a `ReadOnlyTable` | 1 GiB |
//! | heed | `(&database, &mut write_transaction)` | `(&database, &transaction)` | 511 |
//! | fjall | `(&keyspace, &mut transaction)` | `(&keyspace, &snapshot)` | 65,535 |
//! | RocksDB | `&mut rocksdb::Transaction` | `&snapshot` | 8 MiB |
//! | etcd | `schottky::stores::etcd::Transaction` | the same | 4,096 |
//! | SlateDB | `slatedb::Transaction` | `Arc<DbSnapshot>` | 65,535 |
//!
//! # What a store must guarantee
//!
//! A value of these traits is one transaction, on a space of keys that only tables use.
//!
//! - Keys sort as bytes, and each has one value.
//! - All of a transaction's reads see the store as it was at one moment.
//! - Its writes take effect all together, or not at all.
//! - **It is serializable.** It commits only if nothing that it read has changed meanwhile: not a key's value, not a key's
//!   absence, and not which keys a range has. One writer at a time is enough for that. Snapshot isolation is not: a writer
//!   would miss a new index, and a build would miss a new row.
//!
//! With the feature `suite`, `schottky_table::suite` tests all that.

#[cfg(feature = "async")]
mod asynchronous;
#[cfg(feature = "etcd")]
mod etcd;
#[cfg(feature = "fjall")]
mod fjall;
#[cfg(feature = "heed")]
mod heed;
mod map;
#[cfg(feature = "redb")]
mod redb;
#[cfg(feature = "rocksdb")]
pub mod rocksdb;
#[cfg(feature = "slatedb")]
pub mod slatedb;

#[cfg(feature = "async")]
pub use {
    crate::space::Pair,
    asynchronous::{AsyncReadStore, AsyncWriteStore, Writes},
};

use crate::Error;
use schottky::{KeyRange, query::Direction};

/// The keys and values of a range, in the order that was asked for.
pub type Pairs<'s, Bytes> = Box<dyn Iterator<Item = Result<(Bytes, Bytes), Error>> + 's>;

/// A transaction or a snapshot of a blocking store. [The module](self) says what it must guarantee.
///
/// It is never given an empty key or range, nor a key or a bound that is longer than it allows. Wrap its errors in
/// [`Error::store`].
#[diagnostic::on_unimplemented(
    message = "tables cannot be kept in `{Self}`",
    note = "`schottky_table::stores` lists what each store takes, and each needs the feature of its name",
    note = "keys and values are plain bytes: `Vec<u8>` in a `BTreeMap`, `&[u8]` in redb, `Bytes` in heed",
    note = "fjall takes a keyspace of an `OptimisticTxDatabase` or a `SingleWriterTxDatabase`, paired with a transaction"
)]
pub trait ReadStore {
    /// A key or a value.
    type Bytes<'s>: AsRef<[u8]>
    where
        Self: 's;

    /// The length of the longest key.
    fn max_key_len(&self) -> usize;

    /// A key's value, as this transaction has left it.
    ///
    /// # Errors
    /// If the store fails.
    fn get(&self, key: &[u8]) -> Result<Option<Self::Bytes<'_>>, Error>;

    /// The pairs of a range, as this transaction has left them. `get` is called while they are read.
    ///
    /// # Errors
    /// If the store fails.
    fn range(&self, range: &KeyRange, direction: Direction) -> Result<Pairs<'_, Self::Bytes<'_>>, Error>;

    /// For a store whose reads conflict on all that they ask for: the key that has about `count` before it in `range`, found
    /// outside the transaction. A migration then asks for no more than it reads, and so lets other writers be.
    fn key_after(&self, range: &KeyRange, count: usize) -> Option<Vec<u8>> {
        let _ = (range, count);
        None
    }
}

/// A transaction of a blocking store that can write.
#[diagnostic::on_unimplemented(
    message = "tables cannot be written through `{Self}`",
    note = "a write needs a `&mut` map or a write transaction: `schottky_table::stores` lists what each store takes"
)]
pub trait WriteStore: ReadStore {
    /// Sets a key's value, or with `None` deletes the key if it is there.
    ///
    /// # Errors
    /// If the store fails. A row may then be half written, so the transaction must no longer be able to commit.
    fn write(&mut self, key: &[u8], value: Option<&[u8]>) -> Result<(), Error>;
}

/// How much a transaction can still take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(not(feature = "async"), doc(hidden))]
pub struct Room {
    /// Keys to read. A range counts as one, besides the keys in it.
    pub reads: usize,
    /// Keys to write or delete.
    pub writes: usize,
    /// The bytes of those keys and of their values.
    pub bytes: usize,
}

impl Room {
    /// That of a store with no limit.
    pub const UNLIMITED: Self = Self { reads: usize::MAX, writes: usize::MAX, bytes: usize::MAX };
}

macro_rules! through_a_reference {
    ($($reference:ty),*) => {$(
        impl<S: ReadStore + ?Sized> ReadStore for $reference {
            type Bytes<'s> = S::Bytes<'s> where Self: 's;

            #[inline]
            fn max_key_len(&self) -> usize {
                S::max_key_len(self)
            }

            #[inline]
            fn get(&self, key: &[u8]) -> Result<Option<S::Bytes<'_>>, Error> {
                S::get(self, key)
            }

            #[inline]
            fn range(&self, range: &KeyRange, direction: Direction) -> Result<Pairs<'_, S::Bytes<'_>>, Error> {
                S::range(self, range, direction)
            }

            fn key_after(&self, range: &KeyRange, count: usize) -> Option<Vec<u8>> {
                S::key_after(self, range, count)
            }
        }
    )*};
}
through_a_reference!(&S, &mut S);

impl<S: WriteStore + ?Sized> WriteStore for &mut S {
    #[inline]
    fn write(&mut self, key: &[u8], value: Option<&[u8]>) -> Result<(), Error> {
        S::write(self, key, value)
    }
}

/// The pairs of a double-ended iterator, from one end.
#[inline]
fn from_end<'s, B>(
    mut pairs: impl DoubleEndedIterator<Item = Result<(B, B), Error>> + 's,
    direction: Direction,
) -> Pairs<'s, B> {
    Box::new(std::iter::from_fn(move || direction.next_of(&mut pairs)))
}
