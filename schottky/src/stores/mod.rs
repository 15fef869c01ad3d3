//! The traits by which stores take a [`Key`](crate::Key).

#[cfg(feature = "heed")]
mod heed;
#[cfg(feature = "redb")]
mod redb;
