//! A difference between two schemas, as words and as data.

use crate::printable::printable;
use std::fmt;

/// What a [`Change`] is to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ChangeKind {
    /// The key format.
    KeyFormat,
    /// The constant bytes in front of a key or a field.
    Prefix,
    /// A field is new.
    FieldAdded,
    /// A field is gone.
    FieldRemoved,
    /// A field's name is at another position.
    FieldMoved,
    /// A field or a variant has a new name, and `was` gives the stored one. This is safe.
    Renamed,
    /// Ascending or descending.
    Direction,
    /// Where NULLs sort. In key format 1 it decides the tag of every value, so it counts for a field that is never NULL too.
    NullPlacement,
    /// The type, for one with other bytes or another meaning.
    Type,
    /// The field holds all that it did, and more: NULL, say. This is safe.
    Widened,
    /// The field no longer holds all that it did.
    Narrowed,
    /// A variant is new, with a new rank. This is safe.
    VariantAdded,
    /// A variant is gone.
    VariantRemoved,
    /// A variant's name has another rank.
    Rank,
    /// The collation, or whether it is deterministic.
    Collation,
    /// The data behind a collation of the same name.
    CollationData,
    /// A token's producer or its version.
    TokenProducer,
    /// Whether a field of a compact key can be NULL, which decides whether it has a tag.
    Nullability,
    /// Whether a field of a compact key is `fixed`.
    Fixed,
    /// Whether the last field of a compact key is `raw`.
    Raw,
    /// A new name stands in the place of a stored field or variant, and no `was` says that it is the same one.
    Replaced,
    /// Whether a timestamp has a time zone, which decides only whether its text may have an offset. This is safe.
    TimeZone,
}

/// One difference between a stored schema and the current one.
///
/// ```
/// use schottky_schema::{ChangeKind, Schema};
///
/// let stored: Schema = "id int4 not null".parse()?;
/// let error = "id int8 not null".parse::<Schema>()?.check(&stored).unwrap_err();
/// let change = &error.changes()[0];
/// assert_eq!((change.path(), change.kind()), ("id", ChangeKind::Type));
/// assert_eq!((change.was(), change.now()), ("i32", "i64"));
/// # Ok::<(), schottky_schema::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Change {
    pub(crate) path: String,
    pub(crate) kind: ChangeKind,
    pub(crate) was: String,
    pub(crate) now: String,
}

impl Change {
    /// The field or variant, such as `route.stops[].code`, by its current name if it has one. Empty for the whole key.
    #[must_use]
    pub fn path(&self) -> &str {
        &self.path
    }

    /// What changed.
    #[must_use]
    pub fn kind(&self) -> ChangeKind {
        self.kind
    }

    /// What the stored schema has, in words.
    #[must_use]
    pub fn was(&self) -> &str {
        &self.was
    }

    /// What the current schema has, in words.
    #[must_use]
    pub fn now(&self) -> &str {
        &self.now
    }

    /// Whether some stored key would be misread, misplaced or refused.
    #[must_use]
    pub fn needs_rebuild(&self) -> bool {
        !matches!(
            self.kind,
            ChangeKind::Renamed | ChangeKind::Widened | ChangeKind::VariantAdded | ChangeKind::TimeZone
        )
    }
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let subject = if self.path.is_empty() { "the key".into() } else { format!("`{}`", self.path) };
        let verdict = match self.kind {
            ChangeKind::Replaced => {
                let old = self.was.trim_start_matches("named ").trim_matches('`');
                format!(
                    "if this is a rename, add `#[key(was = {old:?})]` or `WAS {old:?}`; otherwise rebuild the index"
                )
            }
            _ if self.needs_rebuild() => "rebuild the index".into(),
            _ => "stored keys stay valid".into(),
        };
        f.write_str(&printable(&format!("{subject}: was {}, now {}; {verdict}", self.was, self.now)))
    }
}

/// The error of [`Schema::check`](crate::Schema::check). It prints a line for each change; see [`Change`] for an example.
#[derive(Clone, PartialEq, Eq)]
pub struct Incompatible(pub(crate) Vec<Change>);

impl Incompatible {
    /// Each change that needs a rebuild. There is at least one.
    #[must_use]
    pub fn changes(&self) -> &[Change] {
        &self.0
    }
}

pub(crate) fn lines(changes: &[Change]) -> String {
    changes.iter().map(Change::to_string).collect::<Vec<_>>().join("\n")
}

impl fmt::Display for Incompatible {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&lines(&self.0))
    }
}

/// `unwrap` and `main` show this form, so it carries the message.
impl fmt::Debug for Incompatible {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Incompatible({self})")
    }
}

impl std::error::Error for Incompatible {}
