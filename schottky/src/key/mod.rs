//! Whole keys, derived or made by hand, and ranges of them.

#[cfg(feature = "alloc")]
mod batch;
mod builder;
#[cfg(feature = "collation")]
mod collated;
mod decoder;
pub(crate) mod derived;
pub(crate) mod range;
#[cfg(feature = "alloc")]
mod shard;
pub(crate) mod skip;
mod traits;
#[cfg(feature = "alloc")]
mod typed;
#[cfg(feature = "alloc")]
mod typed_range;
pub(crate) mod walk;

#[cfg(feature = "alloc")]
pub use batch::{KeyBatch, KeyBatchIter};
pub use builder::{Builder, field_len};
pub use decoder::Decoder;
pub use range::{KeyRange, prefix_upper_bound};
#[cfg(feature = "alloc")]
pub use shard::{ShardError, shard_boundaries};
#[cfg(feature = "alloc")]
pub use traits::try_to_vec;
pub use traits::{Decode, DecodeOwned, OrderedKey};
#[cfg(feature = "alloc")]
pub use typed::Key;
#[cfg(feature = "alloc")]
pub use typed_range::TypedRange;
