//! Why a table was not opened.

use crate::{Error, Incompatible, printable::printable};
use std::fmt;

/// Why a typed table was not opened. `E` is the store's own error. No row has changed.
#[non_exhaustive]
pub enum OpenError<E> {
    /// The store failed, or refused: in a read transaction of redb, that there is no such table.
    Store(E),
    /// The key has been edited so that the stored keys would be misread.
    #[non_exhaustive]
    Incompatible {
        /// The table's name.
        table: String,
        /// What differs from the record.
        changes: Incompatible,
    },
    /// The table cannot be checked: its record cannot be read or kept, or it has none and a key does not decode.
    #[non_exhaustive]
    Unchecked {
        /// The table's name.
        table: String,
        /// What stands in the way.
        cause: Error,
    },
}

impl<E> OpenError<E> {
    pub(super) fn unchecked(table: &str, cause: Error) -> Self {
        Self::Unchecked { table: table.into(), cause }
    }
}

impl<E> From<E> for OpenError<E> {
    fn from(error: E) -> Self {
        Self::Store(error)
    }
}

impl<E: fmt::Display> fmt::Display for OpenError<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Store(error) => error.fmt(f),
            Self::Incompatible { table, changes } => {
                write!(f, "table `{}` was written with another key: {changes}", printable(table))
            }
            Self::Unchecked { table, cause } => write!(f, "table `{}`: {cause}", printable(table)),
        }
    }
}

/// `unwrap` and `main` show this form, so it carries the message.
impl<E: fmt::Display> fmt::Debug for OpenError<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "OpenError({self})")
    }
}

impl<E: std::error::Error> std::error::Error for OpenError<E> {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        if let Self::Store(error) = self { error.source() } else { None }
    }
}
