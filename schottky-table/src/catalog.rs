//! The catalog's keys and records. docs/format.md specifies them, and once released they can only grow.

use crate::{
    Error, ErrorKind,
    error::Result,
    private::{Formula, KeyDeclaration},
};
use schottky::OrderedKey;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use std::collections::{BTreeMap, BTreeSet};

pub(crate) const LAYOUT: u32 = 1;

/// Its literal is the prefix of the id 0.
#[derive(OrderedKey)]
#[key(compact, prefix = b"\0")]
pub(crate) enum CatalogKey {
    Header,
    Table {
        name: String,
    },
    /// Apart from the table's record, which every writer reads, so that a step of a migration conflicts with none of them.
    Work {
        table: String,
    },
}

pub(crate) fn table_key(name: &str) -> Vec<u8> {
    CatalogKey::Table { name: name.into() }.to_vec()
}

pub(crate) fn work_key(table: &str) -> Vec<u8> {
    CatalogKey::Work { table: table.into() }.to_vec()
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Header {
    pub next_id: u32,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Named {
    Table(TableRecord),
    /// It keeps an older program from making an empty table under the old name, and taking that for its data.
    RenamedTo(String),
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct TableRecord {
    /// Each field's serde name, and its type's spelling.
    pub fields: BTreeMap<String, String>,
    /// Names of removed or renamed fields that some rows may still have.
    pub old_fields: BTreeSet<String>,
    pub key: KeyRecord,
    pub indexes: BTreeMap<String, KeyRecord>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct KeyRecord {
    pub id: u32,
    pub is_built: bool,
    /// A schema file.
    pub schema: String,
    pub definition: Definition,
}

/// What decides a row's keys, besides their schema.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Definition {
    pub is_unique: bool,
    pub version: u32,
    pub columns: Vec<FormulaRecord>,
    pub filter: Option<FormulaRecord>,
    pub each: Option<usize>,
    pub row_key: Option<Vec<usize>>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct FormulaRecord {
    pub text: String,
    pub reads: Vec<String>,
}

/// What is left of a table's migration.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Work {
    pub stage: Stage,
    /// Whether the stage `Apply` writes the rows again.
    pub rewrites: bool,
    /// The fields whose values it then writes anew, since a name inside them has changed.
    pub recoded: BTreeSet<String>,
    /// The last key that the stage has dealt with.
    pub after: Option<Vec<u8>>,
    pub rows_done: u64,
    /// The ids whose keys are to be deleted.
    pub dropped: Vec<u32>,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Stage {
    /// Tries every row, before any is written again.
    Check,
    /// Tries every row, and adds it to the unfinished indexes.
    Apply,
    #[default]
    Delete,
}

impl KeyRecord {
    pub fn new(key: &KeyDeclaration, id: u32, is_built: bool) -> Self {
        Self { id, is_built, schema: (key.schema)().to_json(), definition: Definition::of(key) }
    }
}

impl Definition {
    pub fn of(key: &KeyDeclaration) -> Self {
        let record = |formula: &Formula| FormulaRecord {
            text: formula.text.into(),
            reads: formula.reads.iter().map(|&name| name.into()).collect(),
        };
        Self {
            is_unique: key.is_unique,
            version: key.version,
            columns: key.columns.iter().map(record).collect(),
            filter: key.filter.as_ref().map(record),
            each: key.each.as_ref().map(|each| each.position),
            row_key: key.row_key.map(|(columns, _)| columns.into()),
        }
    }
}

impl TableRecord {
    pub fn ids(&self) -> impl Iterator<Item = u32> {
        [&self.key].into_iter().chain(self.indexes.values()).map(|key| key.id)
    }
}

/// The layout's number, and then the record.
pub(crate) fn encode(record: &impl Serialize) -> Vec<u8> {
    rmp_serde::to_vec_named(&(LAYOUT, record)).expect("a record is plain data")
}

pub(crate) fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    let unreadable =
        |error| Error::new(ErrorKind::Damaged, format!("a record of the catalog does not decode: {error}"));
    match rmp_serde::from_slice::<(u32, serde::de::IgnoredAny)>(bytes).map_err(unreadable)? {
        (LAYOUT, _) => rmp_serde::from_slice::<(u32, T)>(bytes).map(|(_, record)| record).map_err(unreadable),
        (layout, _) => {
            let message = format!("the catalog has layout {layout}, which is of a later release of schottky-table");
            Err(Error::new(ErrorKind::Incompatible, message))
        }
    }
}
