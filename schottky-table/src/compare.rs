//! How a row type differs from its table's record.

use crate::{
    Error, ErrorKind,
    catalog::{Definition, KeyRecord, TableRecord},
    error::Result,
    private::{Declaration, KeyDeclaration},
};
use schottky_schema::{ChangeKind, Schema, TypeKind};
use std::{
    collections::{BTreeMap, BTreeSet},
    fmt,
};

/// The names in types whose values serde reads back as they were written.
const PLAIN_TYPES: &str = "bool char u8 u16 u32 u64 u128 i8 i16 i32 i64 i128 String str Box Arc Rc Option Vec";

fn is_plain(ty: &str) -> bool {
    let mut names = ty.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
    names
        .all(|name| name.bytes().all(|byte| byte.is_ascii_digit()) || PLAIN_TYPES.split(' ').any(|plain| plain == name))
}

/// A difference between a row type and the catalog, which a migration takes in.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the fields are the names that each variant speaks of")]
pub enum Change {
    /// The table is new.
    TableCreated,
    /// The table had another name.
    TableRenamed { from: String },
    /// A field is new. Stored rows gain its default.
    FieldAdded { field: String },
    /// A field is `removed`, and is stripped from the rows.
    FieldRemoved { field: String },
    /// A field has its stored name for a serde `alias`. The rows gain the new one.
    FieldRenamed { from: String, to: String },
    /// A field's type is spelt otherwise.
    FieldRetyped { field: String },
    /// The primary key or an index has an edit that leaves its stored keys valid.
    KeyEdited { key: String, edit: String },
    /// An index is new.
    IndexAdded { index: String },
    /// An index must be built again.
    IndexRebuilt { index: String, reason: String },
    /// An index is `removed`, and is deleted.
    IndexRemoved { index: String },
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TableCreated => write!(f, "the table is new"),
            Self::TableRenamed { from } => write!(f, "the table was `{from}`"),
            Self::FieldAdded { field } => write!(f, "the field `{field}` is new"),
            Self::FieldRemoved { field } => write!(f, "the field `{field}` is removed"),
            Self::FieldRenamed { from, to } => write!(f, "the field `{to}` was `{from}`"),
            Self::FieldRetyped { field } => write!(f, "the field `{field}` has another type"),
            Self::KeyEdited { key, edit } => write!(f, "`{key}` is edited ({edit})"),
            Self::IndexAdded { index } => write!(f, "the index `{index}` is new"),
            Self::IndexRebuilt { index, reason } => write!(f, "the index `{index}` needs a new build ({reason})"),
            Self::IndexRemoved { index } => write!(f, "the index `{index}` is removed"),
        }
    }
}

/// How a declared key stands to the stored one.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Likeness {
    Same,
    /// The stored keys are still valid.
    Edited,
    /// They are not, or there are none.
    Other,
}

#[derive(Default)]
pub(crate) struct Comparison {
    pub changes: Vec<Change>,
    /// The differences that no migration may take in.
    pub refusals: Vec<String>,
    /// By each key's number.
    pub keys: Vec<Likeness>,
    /// Whether the type wants a field that stored rows may not have, or not in that form.
    pub may_misread_rows: bool,
    /// Whether a key has a new name for a field or a variant, which serde may not know.
    pub renames_in_key: bool,
    /// The fields of those keys whose stored values may hold an old name.
    pub recoded: BTreeSet<String>,
    /// Whether a key has lost a variant, as in an older program, so that stored rows may not decode.
    pub lacks_variant: bool,
    /// Whether the primary key comes from other tokens, so that only the rows can tell if its bytes are the same.
    pub recomputes_row_keys: bool,
    /// Each field that has another type, with the stored spelling and the declared one.
    retyped: BTreeMap<&'static str, [String; 2]>,
}

impl Comparison {
    pub fn new(declaration: &Declaration, stored: &TableRecord) -> Result<Self> {
        let mut this = Self::default();
        let mut lacking = this.fields(declaration, stored);
        for (number, key) in declaration.keys.iter().enumerate() {
            let likeness = match if number == 0 { Some(&stored.key) } else { stored.indexes.get(key.name) } {
                Some(record) => this.key(declaration, key, record, number == 0)?,
                None => {
                    this.changes.push(Change::IndexAdded { index: key.name.into() });
                    Likeness::Other
                }
            };
            this.keys.push(likeness);
        }
        for index in stored.indexes.keys().filter(|name| declaration.keys[1..].iter().all(|key| key.name != *name)) {
            match declaration.removed.contains(&index.as_str()) {
                true => this.changes.push(Change::IndexRemoved { index: index.clone() }),
                false => lacking.push(format!("index `{index}`")),
            }
        }
        if !lacking.is_empty() {
            this.refusals.push(format!(
                "the type lacks the stored {}, as an older program would, so run the newer one; or else name each in \
                 `#[table(removed(..))]` to delete it, or give a renamed field `#[serde(alias = ..)]`",
                lacking.join(" and ")
            ));
        }
        Ok(this)
    }

    /// Gives the stored fields that the type lacks, in words.
    fn fields(&mut self, declaration: &Declaration, stored: &TableRecord) -> Vec<String> {
        for field in declaration.fields {
            let (name, alias) =
                (field.name.into(), field.aliases.iter().find(|&&name| stored.fields.contains_key(name)));
            if let Some(ty) = stored.fields.get(field.name).or(alias.map(|&from| &stored.fields[from])) {
                self.retyped.extend((ty != field.ty).then(|| (field.name, [ty.clone(), field.ty.into()])));
            } else if stored.old_fields.contains(field.name) {
                self.refusals.push(format!(
                    "some rows still have an earlier field named `{name}`; finish the migration that removes or renames it first"
                ));
            }
            self.changes.push(match (stored.fields.get(field.name), alias) {
                (Some(ty), _) if ty == field.ty => continue,
                (Some(_), _) => Change::FieldRetyped { field: name },
                (None, Some(&from)) => Change::FieldRenamed { from: from.into(), to: name },
                (None, None) => Change::FieldAdded { field: name },
            });
            self.may_misread_rows = true;
        }
        let mut lacking = Vec::new();
        for name in stored.fields.keys().chain(&stored.old_fields) {
            let present_name = declaration.present_name(name);
            let is_merged =
                present_name != name && [name, present_name].iter().all(|name| stored.fields.contains_key(*name));
            if declaration.removed.contains(&name.as_str()) {
                self.changes
                    .extend(stored.fields.contains_key(name).then(|| Change::FieldRemoved { field: name.clone() }));
            } else if is_merged || declaration.fields.iter().all(|field| field.name != present_name) {
                lacking.push(format!("field `{name}`"));
            }
        }
        lacking
    }

    fn key(
        &mut self,
        table: &Declaration,
        key: &KeyDeclaration,
        stored: &KeyRecord,
        is_primary: bool,
    ) -> Result<Likeness> {
        let (schema, stored_schema) = ((key.schema)(), stored.schema(key.name)?);
        let edits = if schema == stored_schema { Vec::new() } else { schema.changes_since(&stored_schema) };
        let words = |needs_rebuild| {
            let edits = edits.iter().filter(|edit| edit.needs_rebuild() == needs_rebuild);
            // Their own words end with advice, which a migration follows by itself.
            let words = edits.map(|edit| match edit.kind() {
                ChangeKind::Replaced => edit.to_string(),
                _ => format!("`{}` was {}, now {}", edit.path(), edit.was(), edit.now()),
            });
            words.collect::<Vec<_>>().join("; ")
        };
        let (mut safe, mut breaking) = (words(false), words(true));
        match self.definition_change(table, &stored.definition, key, &schema) {
            Some(reason) if is_primary => (self.recomputes_row_keys, safe) = (true, reason.into()),
            // `unique` decides which fields an entry has, so it is the cause of those edits.
            Some(reason) if breaking.is_empty() || stored.definition.is_unique != key.is_unique => {
                breaking = reason.into()
            }
            _ => {}
        }
        self.lacks_variant |= edits.iter().any(|edit| edit.kind() == ChangeKind::VariantRemoved);
        if edits.iter().any(|edit| [ChangeKind::Renamed, ChangeKind::Replaced].contains(&edit.kind())) {
            let is_read = |name| key.columns.iter().any(|column| column.text.is_empty() && column.reads == [name]);
            let fields = table.fields.iter().filter(|field| is_read(field.name) && !is_plain(field.ty));
            self.recoded.extend(fields.map(|field| field.name.into()));
            self.renames_in_key = true;
        }
        let name = key.name.into();
        Ok(if !breaking.is_empty() {
            match is_primary {
                true => {
                    self.refusals.push(format!("the primary key's bytes would change ({breaking}); {NEW_PRIMARY_KEY}"))
                }
                false => self.changes.push(Change::IndexRebuilt { index: name, reason: breaking }),
            }
            Likeness::Other
        } else if safe.is_empty() && schema == stored_schema {
            Likeness::Same
        } else {
            self.changes.push(Change::KeyEdited { key: name, edit: safe });
            Likeness::Edited
        })
    }

    fn definition_change(
        &self,
        table: &Declaration,
        stored: &Definition,
        key: &KeyDeclaration,
        schema: &Schema,
    ) -> Option<&'static str> {
        let (mut stored, declared, mut reads_other_type) = (stored.clone(), &Definition::of(key), false);
        let mut kinds = schema.fields().map(|column| column.ty().kind());
        for formula in stored.columns.iter_mut().chain(&mut stored.filter) {
            // The two schemas have been compared name by name there, so the Rust type's own name says nothing more.
            let has_names = matches!(kinds.next(), Some(TypeKind::Enum | TypeKind::Record));
            for name in &mut formula.reads {
                *name = table.present_name(name).into();
                let Some(spellings) = self.retyped.get(name.as_str()) else { continue };
                // The same tokens can give another value from another type, as `leading_zeros` does. So can the same stored
                // bytes, as when a newtype lowercases what it reads.
                let is_alike = |ty: &String| is_plain(ty) || has_names && !ty.contains(" with ");
                reads_other_type |= !formula.text.is_empty() || !spellings.iter().all(is_alike);
            }
        }
        let reasons = [
            (!stored.is_unique && declared.is_unique, "it is now unique"),
            (stored.is_unique && !declared.is_unique, "it is no longer unique"),
            (stored.filter != declared.filter, "its filter has changed"),
            (stored.version != declared.version, "its version has changed"),
            (stored != *declared, "its fields are made otherwise"),
            (reads_other_type, "it is made from a field that has another type"),
        ];
        reasons.into_iter().find_map(|(differs, reason)| differs.then_some(reason))
    }

    /// Every difference, in words.
    pub fn differences(&self) -> String {
        self.changes.iter().map(Change::to_string).chain(self.refusals.iter().cloned()).collect::<Vec<_>>().join("; ")
    }
}

pub(crate) const NEW_PRIMARY_KEY: &str = "for a new primary key, copy the rows to a table of another name";

impl KeyRecord {
    pub fn schema(&self, name: &str) -> Result<Schema> {
        Schema::from_json(&self.schema).map_err(|error| {
            Error::new(ErrorKind::Incompatible, format!("cannot read the schema of `{name}`: {error}"))
        })
    }
}
