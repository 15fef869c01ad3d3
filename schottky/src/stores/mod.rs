//! The traits by which stores take a [`Key`](crate::Key), and by which a [`Query`](crate::Query) scans their tables.

#[cfg(feature = "fjall")]
mod fjall;
#[cfg(feature = "heed")]
mod heed;
#[cfg(feature = "heed-scan")]
mod heed_scan;
#[cfg(feature = "redb")]
mod redb;

/// A table's key type that sorts as bytes, and can hold keys of `K`.
#[cfg(any(feature = "heed-scan", feature = "redb"))]
#[diagnostic::on_unimplemented(
    message = "a `Query<{K}>` cannot scan a table of `{Self}`: it takes plain bytes or `Key<{K}>`"
)]
pub trait Holds<K> {}

#[cfg(any(feature = "heed-scan", feature = "redb"))]
impl<K> Holds<K> for crate::Key<K> {}
