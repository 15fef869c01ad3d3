//! The schema file. Its first version is frozen: a change to what is written changes every stored fingerprint.

mod read;
mod write;

pub(crate) use read::read;
pub(crate) use write::{compact, pretty};

/// The version of the file's own format.
const VERSION: u32 = 1;
