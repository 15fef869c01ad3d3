//! What a migration will leave in the catalog. Making a plan writes nothing.

use crate::{
    Change, ErrorKind,
    catalog::{self, CatalogKey, Header, KeyRecord, Named, Stage, TableRecord, Work},
    compare::{Comparison, Likeness},
    contents::Contents,
    error::Result,
    private::Declaration,
    space::{Space, WriteSpace, values},
    table::renamed,
};
use schottky::OrderedKey;
use std::collections::BTreeSet;

/// The most keys that [`Plan::save`] writes.
pub(super) const CATALOG_WRITES: usize = 5;

pub(super) struct Plan {
    declaration: &'static Declaration,
    pub record: TableRecord,
    pub work: Work,
    pub changes: Vec<Change>,
    /// The ids that this plan gives out, under which nothing is stored yet.
    pub new_ids: std::ops::Range<u32>,
    /// Whether the primary key comes from other tokens or types, so that only the rows can tell if its bytes are the same.
    pub recomputes_row_keys: bool,
    /// Whether a key has lost a variant, which stored rows may have.
    pub lacks_variant: bool,
    /// The name that the table is stored under, if that is a former one.
    former_name: Option<&'static str>,
    /// What the store has under the table's present name.
    stored: [Option<Vec<u8>>; 2],
}

impl Plan {
    pub async fn new<S: Space>(
        space: &S,
        declaration: &'static Declaration,
        rebuilds: bool,
        is_whole: bool,
    ) -> Result<Self> {
        let mut keys = vec![CatalogKey::Header.to_vec()];
        for name in [&declaration.name].into_iter().chain(declaration.former_names) {
            keys.extend([catalog::table_key(name), catalog::work_key(name)]);
        }
        if keys[1].len() > space.max_key_len() {
            return Err(declaration.error(ErrorKind::KeyTooLong, "its name is longer than the store's longest key"));
        }
        let values = values(space, &keys).await?;
        let plan = Self::from_catalog(declaration, &values, rebuilds);
        // Others' keys come first as a cause, since they may be what looks like a damaged catalog.
        if is_whole || plan.as_ref().map_or(true, |plan| !plan.changes.is_empty()) {
            Contents::read(space).await?.check_no_other_keys(space).await?;
        }
        plan.map_err(|error| error.in_table(declaration.name))
    }

    /// `values` has the header, and then a table's record and its work for the present name and for each former one.
    fn from_catalog(declaration: &'static Declaration, values: &[Option<Vec<u8>>], rebuilds: bool) -> Result<Self> {
        let refuse = |message: String| Err(declaration.error(ErrorKind::Incompatible, message));
        let next_id = values[0].as_deref().map(catalog::decode).transpose()?.map_or(1, |Header { next_id }| next_id);
        let (mut found, mut renames, mut dropped) = (None::<(&str, _, _)>, Vec::new(), Vec::new());
        for (&name, pair) in [&declaration.name].into_iter().chain(declaration.former_names).zip(values[1..].chunks(2))
        {
            let work: Work = pair[1].as_deref().map(catalog::decode).transpose()?.unwrap_or_default();
            match (pair[0].as_deref().map(catalog::decode).transpose()?, &found) {
                (Some(Named::Table(_)), Some((other, ..))) => {
                    return refuse(format!(
                        "both `{other}` and `{name}` are stored; drop one, or remove `was = {name:?}`"
                    ));
                }
                (Some(Named::Table(record)), None) => found = Some((name, record, work)),
                (named, _) => {
                    renames.extend(if let Some(Named::RenamedTo(to)) = named { Some((name, to)) } else { None });
                    // What is left of a dropped table of this name is deleted by the new one's migration.
                    dropped.extend(work.dropped.into_iter().filter(|_| name == declaration.name));
                }
            }
        }
        let (mut new_ids, stored) = (next_id..next_id, [values[1].clone(), values[2].clone()]);
        let Some((name, old, mut work)) = found else {
            // A rename to one of this type's own names is of a table that has since been dropped.
            let is_own = |name: &str| name == declaration.name || declaration.former_names.contains(&name);
            if let Some((name, to)) = renames.iter().find(|(_, to)| !is_own(to)) {
                return refuse(if *name == declaration.name {
                    renamed(to)
                } else {
                    format!("`{name}` is now `{to}`; add `was = {to:?}`")
                });
            }
            let record = record_of(declaration, BTreeSet::new(), |_| Ok((take_id(&mut new_ids)?, true)))?;
            let (work, changes) = (Work { dropped, ..Work::default() }, vec![Change::TableCreated]);
            return Ok(Self {
                declaration,
                record,
                work,
                changes,
                new_ids,
                recomputes_row_keys: false,
                lacks_variant: false,
                former_name: None,
                stored,
            });
        };

        let mut comparison = Comparison::new(declaration, &old)?;
        if !comparison.refusals.is_empty() {
            return refuse(comparison.refusals.join("; "));
        }
        for (key, likeness) in declaration.keys.iter().zip(&mut comparison.keys).skip(1) {
            if rebuilds && std::mem::replace(likeness, Likeness::Other) != Likeness::Other {
                comparison
                    .changes
                    .push(Change::IndexRebuilt { index: key.name.into(), reason: "it was asked for".into() });
            }
        }
        let former_name = (name != declaration.name).then_some(name);
        comparison.changes.splice(..0, former_name.map(|from| Change::TableRenamed { from: from.into() }));
        // With no change the record keeps its bytes, even if it would now be written otherwise.
        let record = if comparison.changes.is_empty() {
            old.clone()
        } else {
            edited(declaration, &old, &comparison, &mut new_ids)?
        };

        work.dropped.extend(old.ids().filter(|id| record.ids().all(|kept| kept != *id)).chain(dropped));
        let Comparison { changes, renames_in_key, mut recoded, recomputes_row_keys, lacks_variant, .. } = comparison;
        if old.fields != record.fields || renames_in_key || recomputes_row_keys || !new_ids.is_empty() {
            let mut rewrites = !old.fields.keys().eq(record.fields.keys()) || !recoded.is_empty();
            if work.stage != Stage::Delete {
                rewrites |= work.rewrites;
                recoded.extend(work.recoded.iter().map(|name| declaration.present_name(name).into()));
            }
            let stage = if rewrites { Stage::Check } else { Stage::Apply };
            work = Work { stage, rewrites, recoded, after: None, rows_done: 0, dropped: work.dropped };
        }
        Ok(Self {
            declaration,
            record,
            work,
            changes,
            new_ids,
            recomputes_row_keys,
            lacks_variant,
            former_name,
            stored,
        })
    }

    pub fn encoded_record(&self) -> Vec<u8> {
        catalog::encode(&Named::Table(self.record.clone()))
    }

    /// Writes what differs from the store.
    pub fn save<S: WriteSpace>(&self, space: &mut S) -> Result<()> {
        let name = self.declaration.name;
        if !self.new_ids.is_empty() {
            space.write(&CatalogKey::Header.to_vec(), Some(&catalog::encode(&Header { next_id: self.new_ids.end })))?;
        }
        if let Some(former) = self.former_name {
            space.write(&catalog::table_key(former), Some(&catalog::encode(&Named::RenamedTo(name.into()))))?;
            space.write(&catalog::work_key(former), None)?;
        }
        let new = [Some(self.encoded_record()), self.work.encoded()];
        for ((key, new), stored) in
            [catalog::table_key(name), catalog::work_key(name)].iter().zip(new).zip(&self.stored)
        {
            if new != *stored {
                space.write(key, new.as_deref())?;
            }
        }
        Ok(())
    }
}

impl Work {
    pub fn is_done(&self) -> bool {
        self.stage == Stage::Delete && self.dropped.is_empty()
    }

    /// Finished work has no record.
    pub fn encoded(&self) -> Option<Vec<u8>> {
        (!self.is_done()).then(|| catalog::encode(self))
    }
}

fn take_id(ids: &mut std::ops::Range<u32>) -> Result<u32> {
    let next =
        ids.end.checked_add(1).ok_or_else(|| crate::Error::new(ErrorKind::Damaged, "the catalog has no id left"))?;
    Ok(std::mem::replace(&mut ids.end, next))
}

/// `place` gives the id of the key of each number, and whether it is built.
fn record_of(
    declaration: &Declaration,
    old_fields: BTreeSet<String>,
    mut place: impl FnMut(usize) -> Result<(u32, bool)>,
) -> Result<TableRecord> {
    let mut key =
        |number: usize| place(number).map(|(id, is_built)| KeyRecord::new(&declaration.keys[number], id, is_built));
    Ok(TableRecord {
        fields: declaration.fields.iter().map(|field| (field.name.into(), field.ty.into())).collect(),
        old_fields,
        key: key(0)?,
        indexes: (1..declaration.keys.len())
            .map(|at| Ok((declaration.keys[at].name.into(), key(at)?)))
            .collect::<Result<_>>()?,
    })
}

fn edited(
    declaration: &Declaration,
    old: &TableRecord,
    comparison: &Comparison,
    new_ids: &mut std::ops::Range<u32>,
) -> Result<TableRecord> {
    let is_gone = |name: &&String| declaration.fields.iter().all(|field| field.name != *name);
    let old_fields = old.fields.keys().chain(&old.old_fields).filter(is_gone).cloned().collect();
    record_of(declaration, old_fields, |number| {
        let stored = if number == 0 { Some(&old.key) } else { old.indexes.get(declaration.keys[number].name) };
        match stored.filter(|_| comparison.keys[number] != Likeness::Other) {
            Some(stored) => Ok((stored.id, stored.is_built)),
            None => Ok((take_id(new_ids)?, false)),
        }
    })
}
