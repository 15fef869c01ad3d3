//! Why a schema, a value, a key or a query was refused.

use crate::printable::printable;
use schottky::types::ValueError;
use std::fmt;

/// The cause of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The text is not a schema file or a column list.
    InvalidSchema,
    /// The schema names a version, a type or a collation that this build does not have.
    Unsupported,
    /// A limit on size or nesting was passed.
    TooLarge,
    /// A value does not fit its field.
    InvalidValue,
    /// The bytes are not a key of the schema.
    InvalidKey,
    /// The literals of two schemas do not tell their keys apart.
    Overlap,
    /// The key has no column of that name.
    UnknownColumn,
    /// The text is not a condition that can be answered from a key.
    InvalidQuery,
}

/// Why a schema, a value, a key or a query was refused. Its message holds no control characters.
///
/// ```
/// use schottky_schema::{ErrorKind, Schema};
///
/// let error = "price money not null".parse::<Schema>().unwrap_err();
/// assert_eq!((error.kind(), error.path()), (ErrorKind::Unsupported, Some("price")));
/// assert_eq!(error.to_string(), "field `price`: unknown type `money`");
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Error(Box<Details>);

#[derive(Clone, PartialEq, Eq)]
struct Details {
    kind: ErrorKind,
    path: String,
    offset: Option<usize>,
    cause: String,
}

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    #[cold]
    pub(crate) fn new(kind: ErrorKind, cause: impl fmt::Display) -> Self {
        let cause = printable(&cause.to_string());
        Self(Box::new(Details { kind, path: String::new(), offset: None, cause }))
    }

    pub(crate) fn schema(cause: impl fmt::Display) -> Self {
        Self::new(ErrorKind::InvalidSchema, cause)
    }

    pub(crate) fn unsupported(cause: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Unsupported, cause)
    }

    pub(crate) fn value(cause: impl fmt::Display) -> Self {
        Self::new(ErrorKind::InvalidValue, cause)
    }

    pub(crate) fn too_large(cause: impl fmt::Display) -> Self {
        Self::new(ErrorKind::TooLarge, cause)
    }

    pub(crate) fn expect_count(what: &str, expected: usize, found: usize) -> Result<()> {
        let plural = if expected == 1 { "" } else { "s" };
        if expected == found {
            Ok(())
        } else {
            Err(Self::value(format_args!("expected {expected} {what}{plural}, found {found}")))
        }
    }

    pub(crate) fn at(mut self, offset: usize) -> Self {
        self.0.offset = Some(offset);
        self
    }

    pub(crate) fn explained(mut self, more: impl fmt::Display) -> Self {
        self.0.cause += &more.to_string();
        self
    }

    /// The message without its place.
    pub(crate) fn cause(&self) -> &str {
        &self.0.cause
    }

    /// Puts `step` in front of the path, as the error leaves a field, a variant or an element.
    #[cold]
    pub(crate) fn within(mut self, step: &str) -> Self {
        self.0.path = join_path(&printable(start_of(step)), &self.0.path);
        self
    }

    /// The cause.
    #[must_use]
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The field at fault, such as `route.stops[2]`.
    #[must_use]
    pub fn path(&self) -> Option<&str> {
        Some(self.0.path.as_str()).filter(|path| !path.is_empty())
    }

    /// For a damaged key, where the fault lies, in bytes from its start.
    #[must_use]
    pub fn offset(&self) -> Option<usize> {
        self.0.offset
    }
}

/// A path is copied for each thing beneath it, so one of more bytes than this is cut short.
const LONGEST_PATH: usize = 512;

fn start_of(path: &str) -> &str {
    &path[..(0..=LONGEST_PATH.min(path.len())).rfind(|&end| path.is_char_boundary(end)).unwrap_or(0)]
}

pub(crate) fn join_path(outer: &str, inner: &str) -> String {
    let dot = if outer.is_empty() || inner.is_empty() || inner.starts_with('[') { "" } else { "." };
    let path = format!("{outer}{dot}{}", start_of(inner));
    if path.len() < LONGEST_PATH { path } else { format!("{}...", start_of(&path)) }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.path(), self.offset()) {
            (Some(path), Some(offset)) => write!(f, "field `{path}`, at byte {offset}: ")?,
            (Some(path), None) => write!(f, "field `{path}`: ")?,
            (None, Some(offset)) => write!(f, "at byte {offset}: ")?,
            (None, None) => {}
        }
        f.write_str(&self.0.cause)
    }
}

/// `unwrap` and `main` show this form, so it carries the message.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}({self})", self.kind())
    }
}

impl std::error::Error for Error {}

impl From<ValueError> for Error {
    fn from(error: ValueError) -> Self {
        Self::value(error)
    }
}
