//! What the store holds as a whole, by its catalog alone.

use crate::{
    Error, ErrorKind,
    catalog::{self, CatalogKey, Header, Named, TableRecord, Work},
    error::Result,
    keys::Prefix,
    space::{BATCH_ROWS, Space, Walk},
};
use schottky::{KeyRange, OrderedKey};
use schottky_schema::Schema;

pub(crate) struct Contents {
    tables: Vec<(String, TableRecord)>,
    /// Those of the catalog, the tables and the indexes, and those that are being deleted.
    ids: Vec<u32>,
}

fn foreign(key: &[u8]) -> Error {
    let start = key[..key.len().min(40)].escape_ascii();
    Error::new(
        ErrorKind::ForeignKeys,
        format!("tables need a store to themselves, and this one holds the key b\"{start}\""),
    )
}

impl Contents {
    pub async fn read<S: Space>(space: &S) -> Result<Self> {
        let (mut this, mut walk) =
            (Self { tables: Vec::new(), ids: Vec::new() }, Walk::untracked(Prefix::of(0).range()));
        while !walk.is_done() {
            for (key, value) in walk.next(space, BATCH_ROWS).await? {
                // The header is the catalog's first key, and without it the others are not ours.
                match CatalogKey::decode(&key) {
                    Ok(CatalogKey::Header) => match catalog::decode::<Header>(&value) {
                        Err(error) if error.kind() == ErrorKind::Damaged => return Err(foreign(&key)),
                        header => header.map(|_| this.ids.push(0))?,
                    },
                    Ok(CatalogKey::Table { name }) if !this.ids.is_empty() => {
                        if let Named::Table(record) = catalog::decode(&value)? {
                            this.ids.extend(record.ids());
                            this.tables.push((name, record));
                        }
                    }
                    Ok(CatalogKey::Work { .. }) if !this.ids.is_empty() => {
                        this.ids.extend(catalog::decode::<Work>(&value)?.dropped)
                    }
                    _ => return Err(foreign(&key)),
                }
            }
        }
        this.ids.sort_unstable();
        Ok(this)
    }

    /// Refuses a key that is under none of the prefixes, since a later table could be given its prefix.
    pub async fn check_no_other_keys<S: Space>(&self, space: &S) -> Result<()> {
        let (mut gaps, mut start) = (Vec::new(), Vec::new());
        for range in self.ids.iter().map(|&id| Prefix::of(id).range()) {
            gaps.push(KeyRange::new(&start, Some(range.start())));
            start = range.end().unwrap_or_default().into();
        }
        gaps.push(KeyRange::new(&start, None));
        for gap in gaps {
            if let Some((key, _)) = Walk::untracked(gap).next(space, 1).await?.first() {
                return Err(foreign(key));
            }
        }
        Ok(())
    }

    pub fn table_names(self) -> Vec<String> {
        self.tables.into_iter().map(|(name, _)| name).collect()
    }

    pub fn key_schemas(&self) -> Result<Vec<Schema>> {
        let mut schemas = vec![Schema::of::<CatalogKey>().__with_prefix("catalog", &[])];
        for (table, record) in &self.tables {
            let indexes = record.indexes.iter().map(|(index, key)| (format!("{table}.{index}"), key));
            for (name, key) in [(table.clone(), &record.key)].into_iter().chain(indexes) {
                schemas.push(key.schema(&name)?.__with_prefix(&name, Prefix::of(key.id).bytes()));
            }
        }
        Ok(schemas)
    }
}
