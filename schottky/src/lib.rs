//! Byte keys that sort in the order you declare, for ordered key-value stores.
#![no_std]

#[cfg(feature = "alloc")]
extern crate alloc;
#[cfg(any(feature = "std", test, fuzzing))]
extern crate std;

// The layers. Each uses only those above it.
mod error;
mod kernel;

mod field;

mod collation;
pub mod types;

mod key;

mod stores;

#[doc(hidden)]
#[path = "private.rs"]
pub mod __private;

#[cfg(feature = "collation")]
pub use collation::public::*;
pub use error::{Error, ErrorKind};
pub use field::{BorrowedField, Field, Order, OwnedField};
pub use key::{Builder, Decode, DecodeOwned, Decoder, KeyRange, OrderedKey, field_len, prefix_upper_bound};
#[cfg(feature = "alloc")]
pub use key::{Key, KeyBatch, Keys, ShardError, TypedRange, shard_boundaries};
#[cfg(feature = "derive")]
pub use schottky_derive::OrderedKey;
