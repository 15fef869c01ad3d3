//! The record of a key's layout.

use crate::{
    Change, Incompatible, columns, compare,
    error::{Error, Result},
    file,
    model::{Definition, Depth, Type, admit, admit_text, describe, settle},
};
use schottky::{
    __private::{format_of, root},
    KeyFormat, OrderedKey,
};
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
    /// As a file records it, which may be a format of a later release.
    pub(crate) key_format: u32,
    /// A record or an enum, or a link to one.
    pub(crate) root: Type,
    pub(crate) definitions: Vec<Definition>,
}

pub(crate) fn format_number(format: KeyFormat) -> u32 {
    if format == KeyFormat::Compact { 2 } else { 1 }
}

impl Schema {
    /// The most bytes that a schema file or a column list may have.
    pub const MAX_TEXT_LEN: usize = 64 << 20;

    /// The schema of a derived key.
    ///
    /// ```
    /// #[derive(schottky::OrderedKey)]
    /// struct Seat { row: u8 }
    ///
    /// assert_eq!(schottky_schema::Schema::of::<Seat>().to_string(), "row u8 NOT NULL");
    /// ```
    ///
    /// # Panics
    /// If ICU4X was built with other data that lacks one of the key's collations, as encoding the key would.
    #[must_use]
    pub fn of<K: OrderedKey>() -> Self {
        describe(K::TYPE_NAME, format_of::<K>(), root::<K>())
    }

    /// Reads a schema file.
    ///
    /// ```
    /// use schottky_schema::Schema;
    ///
    /// let file = r#"{"schema_version": 1, "key_format": 1, "type": "record", "fields": [
    ///     {"name": "row", "type": "u8", "direction": "asc", "nulls": "last", "nullable": false}
    /// ]}"#;
    /// assert_eq!(Schema::from_json(file)?, "row u8 not null".parse()?);
    /// # Ok::<(), schottky_schema::Error>(())
    /// ```
    ///
    /// # Errors
    /// If it is not wholly understood: it is of a newer version, has an unknown, repeated or missing key, names a type
    /// or a collation that this build lacks, is longer than [`Self::MAX_TEXT_LEN`], or nests deeper than a key can.
    pub fn from_json(text: &str) -> Result<Self> {
        admit(file::read(admit_text(text)?, Depth::default())?)
    }

    /// The schema file: JSON with a line for each field. The same schema always gives the same text.
    ///
    /// ```
    /// use schottky_schema::Schema;
    ///
    /// let schema: Schema = "row u8 not null".parse()?;
    /// assert_eq!(Schema::from_json(&schema.to_json())?, schema);
    /// # Ok::<(), schottky_schema::Error>(())
    /// ```
    #[must_use]
    pub fn to_json(&self) -> String {
        file::write(self, true)
    }

    /// The name of the Rust type, if the schema came from one.
    #[must_use]
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// The key format, unless the schema came from a file with one that this build does not have.
    ///
    /// ```
    /// let schema: schottky_schema::Schema = "compact, id u64 not null".parse()?;
    /// assert_eq!(schema.format(), Some(schottky::KeyFormat::Compact));
    /// # Ok::<(), schottky_schema::Error>(())
    /// ```
    #[must_use]
    pub fn format(&self) -> Option<KeyFormat> {
        [KeyFormat::Classic, KeyFormat::Compact].into_iter().find(|&format| format_number(format) == self.key_format)
    }

    /// Checks that each key written under `stored` means the same, and sorts the same, under this schema.
    ///
    /// A new name in an old place passes only if `was` gives the stored one.
    ///
    /// ```
    /// use schottky_schema::Schema;
    ///
    /// #[derive(schottky::OrderedKey)]
    /// struct Edge { #[key(was = "from")] source: u64, target: u64 }
    ///
    /// assert!(Schema::of::<Edge>().check(&"from u64 not null, target u64 not null".parse()?).is_ok());
    /// assert!(Schema::of::<Edge>().check(&"from u64 not null, to u64 not null".parse()?).is_err());
    /// # Ok::<(), schottky_schema::Error>(())
    /// ```
    ///
    /// # Errors
    /// With every change that needs a rebuild.
    pub fn check(&self, stored: &Self) -> Result<(), Incompatible> {
        let mut changes = self.changes_since(stored);
        changes.retain(Change::needs_rebuild);
        if changes.is_empty() { Ok(()) } else { Err(Incompatible(changes)) }
    }

    /// Every difference from `stored`, the safe ones included.
    ///
    /// ```
    /// use schottky_schema::{ChangeKind, Schema};
    ///
    /// let (stored, current): (Schema, Schema) = ("enum(Open)".parse()?, "enum(Open, Shut)".parse()?);
    /// assert_eq!(current.changes_since(&stored)[0].kind(), ChangeKind::VariantAdded);
    /// # Ok::<(), schottky_schema::Error>(())
    /// ```
    #[must_use]
    pub fn changes_since(&self, stored: &Self) -> Vec<Change> {
        compare::changes(stored, self)
    }

    /// A digest of all that is recorded, except the names of Rust types. Safe edits change it too.
    ///
    /// ```
    /// use schottky_schema::Schema;
    ///
    /// let (stored, current): (Schema, Schema) = ("enum(Open)".parse()?, "enum(Open, Shut)".parse()?);
    /// assert!(current.fingerprint() != stored.fingerprint() && current.check(&stored).is_ok());
    /// # Ok::<(), schottky_schema::Error>(())
    /// ```
    #[must_use]
    pub fn fingerprint(&self) -> Fingerprint {
        Fingerprint(Sha256::digest(file::write(self, false)).into())
    }
}

impl Schema {
    /// For `schottky-table`: this schema, named `name`, with `prefix` in front of the key's own literal.
    #[doc(hidden)]
    #[must_use]
    pub fn __with_prefix(&self, name: &str, prefix: &[u8]) -> Self {
        // A recursive key has the prefix only as the whole key, and not where it lies inside itself.
        let mut root = self.key().clone();
        if let Type::Record { literal, .. } | Type::Enum { literal, .. } = &mut root {
            literal.splice(..0, prefix.iter().copied());
        }
        settle(Self { name: Some(name.into()), root, ..self.clone() })
    }

    /// For the command: gives the former name `old` to each field or variant whose name or path is `new`, and says
    /// whether there is one.
    #[doc(hidden)]
    pub fn __declare_rename(&mut self, old: &str, new: &str) -> bool {
        let mut is_found = false;
        let definitions = self.definitions.iter_mut().map(|definition| (&mut definition.ty, true));
        for (ty, is_definition) in [(&mut self.root, false)].into_iter().chain(definitions) {
            ty.visit_names("", &mut |path, name, former_names| {
                // A recursive type has a path for each place that holds it.
                if [name, path].contains(&new) || is_definition && new.ends_with(&format!(".{path}")) {
                    let last_step = old.rsplit('.').next().filter(|_| new != name);
                    former_names.0.extend([old].into_iter().chain(last_step).map(String::from));
                    is_found = true;
                }
            });
        }
        is_found
    }

    pub(crate) fn is_compact(&self) -> bool {
        self.format() == Some(KeyFormat::Compact)
    }

    /// `ty`, or the definition that it links to.
    pub(crate) fn resolve<'s>(&'s self, ty: &'s Type) -> &'s Type {
        if let Type::Recursive(link) = ty { &self.definitions[link.index].ty } else { ty }
    }

    /// The record or the enum that the key is.
    pub(crate) fn key(&self) -> &Type {
        self.resolve(&self.root)
    }

    /// The root, and each definition.
    pub(crate) fn types(&self) -> impl Iterator<Item = &Type> {
        [&self.root].into_iter().chain(self.definitions.iter().map(|definition| &definition.ty))
    }

    /// Calls `each` with every type in the schema. An error gains its path.
    pub(crate) fn visit(&self, each: &mut dyn FnMut(&Type) -> Result<()>) -> Result<()> {
        self.root.visit(each)?;
        self.definitions
            .iter()
            .try_for_each(|Definition { name, ty }| ty.visit(each).map_err(|error| error.within(name)))
    }
}

impl PartialEq for Schema {
    fn eq(&self, other: &Self) -> bool {
        self.key_format == other.key_format && self.types().eq(other.types())
    }
}

impl Eq for Schema {}

/// Reads a column list, such as `origin text not null, delay int4 desc nulls last`.
impl FromStr for Schema {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        admit(columns::parse(admit_text(text)?, Depth::default())?)
    }
}

/// A column list. It leaves out the version of collation data, so store [`Schema::to_json`].
impl fmt::Display for Schema {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&columns::print(self))
    }
}

/// The SHA-256 of a schema file without its white space and the names of its types. It prints as 64 hex digits.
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
