//! Byte keys that sort in the order you declare, for ordered key-value stores.
//!
//! ```
//! use schottky::OrderedKey;
//!
//! #[derive(OrderedKey, Debug, PartialEq)]
//! struct Flight {
//!     origin: String,
//!     #[key(desc, nulls_last)]
//!     delay: Option<i32>,
//!     number: u16,
//! }
//!
//! let flight = Flight { origin: "JFK".into(), delay: Some(95), number: 7 };
//! let key = flight.to_vec();
//! assert!(Flight::prefix().origin("JFK").delay_in(60..).range().contains(&key));
//! assert_eq!(Flight::decode(&key)?, flight);
//! # Ok::<(), schottky::Error>(())
//! ```
//!
//! Start at the trait [`OrderedKey`](trait@OrderedKey), and at its derive for the attributes. A [`step`] of `prefix()` is
//! one range of keys, and a [`query`] is any condition on them. [`Builder`] and [`Decoder`] make and read keys without a
//! struct, and [`types`] has PostgreSQL's types. A key has no header, so keep a record from the crate `schottky-schema`
//! beside the keys that you store.
//!
//! A key is in format 1, that of the Go library [gosuda/schottky](https://github.com/gosuda/schottky), unless it says
//! `#[key(compact)]`. The compact format sorts alike in fewer bytes, and is the one for a new index.
//!
//! # Features
//!
//! None of them changes the bytes of a key.
//!
//! | Feature | Adds |
//! |---|---|
//! | `derive` (default) | `#[derive(OrderedKey)]` |
//! | `alloc` (default) | owned fields, keys and ranges; `Query`; `KeyBatch` |
//! | `std` (default) | the choice of SIMD kernel at run time; `SystemTime` |
//! | `async` | `Query::stream`, for a store that is read with `.await` |
//! | `collation` | `Collator`, and `collate` with the built-in collations |
//! | `icu` | ICU's collations too |
//! | `jsonb` | `types::Jsonb` |
//! | `bytes`, `ipnet`, `jiff`, `rust_decimal`, `time`, `ulid`, `uuid` | that crate's types as fields |
//! | `bytes` | `OrderedKey::encode_to_buf` too, for any `BufMut` |
//! | `postgres-types`, `serde` | those crates' traits for the value types |
//! | `rayon` | encoding and sorting a `KeyBatch` on all cores |
//! | `fjall`, `heed-scan`, `redb`, `rocksdb` | scans of that store |
//! | `etcd`, `slatedb` | streams of that store |
//! | `heed` | what `schottky-schema` needs for heed's typed databases |
#![no_std]
#![cfg_attr(docsrs, feature(doc_cfg))]

#[cfg(feature = "alloc")]
extern crate alloc;
#[cfg(any(feature = "std", test, fuzzing))]
extern crate std;

/// Always inlines the functions that it holds, except with debug assertions, where that would only make compiling slow.
/// rustfmt looks inside its round brackets.
macro_rules! inlined {
    ($($function:item)*) => {
        $(#[cfg_attr(not(debug_assertions), inline(always))] $function)*
    };
}

// The layers. Each uses only those above it.
mod error;
mod kernel;

mod layout;

mod format;

mod field;

mod collation;
pub mod types;

mod key;

pub mod step;

pub mod query;

#[cfg(feature = "alloc")]
mod parts;

#[cfg(feature = "std")]
pub mod stores;

#[doc(hidden)]
#[path = "private.rs"]
pub mod __private;

#[cfg(feature = "collation")]
pub use collation::public::*;
pub use error::{Error, ErrorKind};
#[cfg(feature = "alloc")]
pub use field::adapters;
pub use field::{Adapter, BorrowedField, Field, NotNullField, OrdField, OwnedField};
pub use format::KeyFormat;
pub use key::{Builder, Decode, DecodeOwned, Decoder, KeyRange, OrderedKey, field_len, prefix_upper_bound};
#[cfg(feature = "alloc")]
pub use key::{Key, KeyBatch, KeyBatchIter, ShardError, TypedRange, shard_boundaries, try_to_vec};
pub use layout::Order;
#[cfg(feature = "alloc")]
pub use query::Query;
#[cfg(feature = "derive")]
pub use schottky_derive::OrderedKey;
