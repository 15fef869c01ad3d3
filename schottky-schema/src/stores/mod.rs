//! Typed tables of redb and heed, which keep their schemas in the same file and check them when they are opened.

mod cells;
mod error;
#[cfg(feature = "heed")]
pub mod heed;
mod record;
#[cfg(feature = "redb")]
pub mod redb;

pub use error::OpenError;
