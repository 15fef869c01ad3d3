//! Why a call failed.

use std::{error::Error as StdError, fmt};

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// The cause of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The row type differs from the catalog, or has no table yet. Call `migrate`.
    NotMigrated,
    /// The index is still being built.
    Unfinished,
    /// `migrate` refuses the edit, since something could be lost.
    Incompatible,
    /// The store holds keys that belong to no table.
    ForeignKeys,
    /// The primary key is taken, or two rows have the same value in a unique index.
    Duplicate,
    /// The row cannot be written, or would not be read back with the same keys.
    BadRow,
    /// A key is longer than the store allows.
    KeyTooLong,
    /// The call would pass the store's limit on a transaction, or the row is over 1 GiB.
    TooLarge,
    /// A stored row does not decode, or disagrees with an index.
    Damaged,
    /// The cursor is not one that a page of this index gave.
    BadCursor,
    /// The call cannot do what its arguments ask.
    BadArgument,
    /// Another transaction came first, and this one has changed nothing. Run it again from its start.
    Conflict,
    /// The commit may or may not have happened. Read before you write again.
    CommitUnknown,
    /// The store failed. After a blocking write, drop the transaction.
    Store,
}

/// An error of [`Tables`](crate::Tables), which names the table, the index and the rows that it is about.
pub struct Error(Box<Details>);

struct Details {
    kind: ErrorKind,
    message: String,
    table: Option<String>,
    index: Option<String>,
    row_keys: Vec<Vec<u8>>,
    store_error: Option<Box<dyn StdError + Send + Sync>>,
}

impl Error {
    #[cold]
    pub(crate) fn new(kind: ErrorKind, message: impl fmt::Display) -> Self {
        let message = message.to_string();
        Self(Box::new(Details { kind, message, table: None, index: None, row_keys: Vec::new(), store_error: None }))
    }

    /// For a store's adapter: its error, of the kind [`ErrorKind::Store`].
    pub fn store(error: impl Into<Box<dyn StdError + Send + Sync>>) -> Self {
        Self::store_as(ErrorKind::Store, error)
    }

    /// For a store's adapter: its error, where that means `Conflict`, `CommitUnknown` or `TooLarge`.
    #[cold]
    pub fn store_as(kind: ErrorKind, error: impl Into<Box<dyn StdError + Send + Sync>>) -> Self {
        let error = error.into();
        let mut this = Self::new(kind, &error);
        this.0.store_error = Some(error);
        this
    }

    pub(crate) fn in_table(mut self, table: &str) -> Self {
        self.0.table = Some(table.into());
        self
    }

    pub(crate) fn in_index(mut self, index: &str) -> Self {
        self.0.index = Some(index.into());
        self
    }

    pub(crate) fn about(mut self, row_key: &[u8]) -> Self {
        self.0.row_keys.push(row_key.into());
        self
    }

    pub(crate) fn recast(mut self, kind: ErrorKind, advice: &str) -> Self {
        self.0.kind = kind;
        self.0.message += advice;
        self
    }

    /// The cause.
    #[must_use]
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The table's name.
    #[must_use]
    pub fn table(&self) -> Option<&str> {
        self.0.table.as_deref()
    }

    /// The name of the index, or of the primary key.
    #[must_use]
    pub fn index(&self) -> Option<&str> {
        self.0.index.as_deref()
    }

    /// The primary keys of the rows that are at fault, for `decode`. Of duplicates, the one that has the value is first.
    #[must_use]
    pub fn row_keys(&self) -> &[Vec<u8>] {
        &self.0.row_keys
    }

    /// The store's own error, to downcast.
    #[must_use]
    pub fn store_error(&self) -> Option<&(dyn StdError + Send + Sync + 'static)> {
        self.0.store_error.as_deref()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.table(), self.index()) {
            (Some(table), Some(index)) => write!(f, "`{index}` of the table `{table}`: ")?,
            (Some(table), None) => write!(f, "the table `{table}`: ")?,
            _ => {}
        }
        f.write_str(&self.0.message)
    }
}

/// `unwrap` and `main` show this form, so it carries the message.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}({self})", self.kind())
    }
}

impl StdError for Error {
    fn source(&self) -> Option<&(dyn StdError + 'static)> {
        self.store_error()?.source()
    }
}
