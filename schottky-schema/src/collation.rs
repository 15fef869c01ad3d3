//! What a schema records of a collation.

use crate::error::{Error, Result};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Collation {
    pub name: String,
    pub deterministic: bool,
    /// The version of the data behind the name.
    pub data: String,
}

impl Collation {
    pub(crate) fn named(name: &str, _deterministic: bool) -> Result<Self> {
        Err(Error::unsupported(format_args!("this build has no collation `{name}`")))
    }

    pub(crate) fn of_derived(name: &str, deterministic: bool) -> Self {
        Self::named(name, deterministic).expect("a derived key's collation was checked while compiling")
    }
}
