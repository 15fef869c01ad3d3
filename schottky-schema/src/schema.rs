//! The record of a key's layout.

use crate::{
    Change, Incompatible, columns, compare,
    error::{Error, Result},
    file,
    limits::{admit, admit_text},
    model::Type,
};
use schottky::{__private::KEY_FORMAT, OrderedKey};
use sha2::{Digest, Sha256};
use std::{fmt, str::FromStr};

/// All that decides a key's bytes and what they mean.
///
/// It comes from a derived type, from a schema file, or from a column list, which is also how it prints. Two schemas
/// are equal when their fingerprints are: the Rust type's name does not count.
///
/// ```
/// use schottky::OrderedKey;
/// use schottky_schema::Schema;
///
/// #[derive(OrderedKey)]
/// struct Score {
///     game: String,
///     #[key(desc)]
///     points: i32,
/// }
///
/// let current = Schema::of::<Score>();
/// assert_eq!(current.to_string(), "game text NOT NULL, points i32 DESC NOT NULL");
/// assert_eq!(current, "game varchar not null, points integer desc not null".parse()?);
///
/// let stored = Schema::from_json(&current.to_json())?;
/// current.check(&stored)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Schema {
    pub(crate) name: Option<String>,
    pub(crate) key_format: u32,
    /// A record or an enum.
    pub(crate) root: Type,
}

impl Schema {
    /// The most bytes that a schema file or a column list may have.
    pub const MAX_TEXT_LEN: usize = 1 << 20;

    /// The schema of a derived key.
    ///
    /// # Panics
    /// If ICU4X was built with other data that lacks one of the key's collations, as encoding the key would.
    #[must_use]
    pub fn of<K: OrderedKey>() -> Self {
        Self { name: Some(K::TYPE_NAME.into()), key_format: KEY_FORMAT, root: (&K::DESCRIPTION).into() }
    }

    /// Reads a schema file.
    ///
    /// # Errors
    /// If it is not wholly understood: it is of a newer version, has an unknown, repeated or missing key, names a type
    /// or a collation that this build lacks, is longer than [`Self::MAX_TEXT_LEN`], or nests types more than 24 deep.
    pub fn from_json(text: &str) -> Result<Self> {
        admit(file::read(admit_text(text)?)?)
    }

    /// The schema file: JSON with a line for each field. The same schema always gives the same text.
    #[must_use]
    pub fn to_json(&self) -> String {
        file::pretty(self)
    }

    /// The name of the Rust type, if the schema came from one.
    #[must_use]
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// Checks that each key written under `stored` means the same, and sorts the same, under this schema.
    ///
    /// # Errors
    /// With every change that needs a rebuild.
    pub fn check(&self, stored: &Self) -> Result<(), Incompatible> {
        let mut changes = self.changes_since(stored);
        changes.retain(Change::needs_rebuild);
        if changes.is_empty() { Ok(()) } else { Err(Incompatible(changes)) }
    }

    /// Every difference from `stored`, the safe ones included.
    #[must_use]
    pub fn changes_since(&self, stored: &Self) -> Vec<Change> {
        compare::changes(stored, self)
    }

    /// A digest of all that is recorded, except the Rust type's name. Safe edits change it too.
    #[must_use]
    pub fn fingerprint(&self) -> Fingerprint {
        Fingerprint(Sha256::digest(file::compact(self)).into())
    }
}

impl PartialEq for Schema {
    fn eq(&self, other: &Self) -> bool {
        (self.key_format, &self.root) == (other.key_format, &other.root)
    }
}

impl Eq for Schema {}

/// Reads a column list, such as `origin text not null, delay int4 desc nulls last`.
impl FromStr for Schema {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        admit(Self { name: None, key_format: KEY_FORMAT, root: columns::parse(admit_text(text)?)? })
    }
}

/// A column list. It leaves out the versions of the key format and of collation data, so store [`Schema::to_json`].
impl fmt::Display for Schema {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&columns::print(&self.root))
    }
}

/// The SHA-256 of a schema file without its white space and its top-level `name`. It prints as 64 hex digits.
///
/// ```
/// use schottky_schema::Schema;
///
/// let (sql, rust): (Schema, Schema) = ("id BIGINT NOT NULL".parse()?, "id i64 not null".parse()?);
/// assert_eq!(sql.fingerprint(), rust.fingerprint());
/// # Ok::<(), schottky_schema::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Fingerprint([u8; 32]);

impl Fingerprint {
    /// The digest.
    #[must_use]
    pub const fn as_bytes(&self) -> &[u8; 32] {
        &self.0
    }
}

impl fmt::Display for Fingerprint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&hex::encode(self.0))
    }
}

impl fmt::Debug for Fingerprint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Fingerprint({self})")
    }
}
