//! Bringing a stored table up to date with its row type, and dropping one.
//!
//! The catalog takes the new type at once, with its new indexes marked as unfinished. From then on every writer keeps those
//! too, so one pass through the rows, in any number of transactions, completes them.

mod pass;
mod plan;

use crate::{
    Change, Error, ErrorKind, Row,
    catalog::{self, Named, Stage, Work},
    compare::NEW_PRIMARY_KEY,
    error::Result,
    keys::Keys,
    space::{BATCH_ROWS, Walk, WriteSpace, values},
    table::{Cache, Table, decode_row},
};
use pass::{Pass, delete_dropped};
use plan::Plan;
use schottky::KeyRange;
use std::fmt;

/// What a call of [`Tables::migrate`](crate::Tables::migrate) or of one of its kin did. It prints a line for each change.
#[derive(Clone, Debug)]
pub struct Migration {
    changes: Vec<Change>,
    is_done: bool,
    rows_done: u64,
    passes: u64,
}

impl Migration {
    /// Whether the table is up to date, with every index ready for queries.
    #[must_use]
    pub fn is_done(&self) -> bool {
        self.is_done
    }

    /// What this call changed in the catalog. Of several calls of `migrate_some`, the first has them all.
    #[must_use]
    pub fn changes(&self) -> &[Change] {
        &self.changes
    }

    /// How many rows the migration has gone through, in earlier transactions too. It ends at the table's rows times
    /// [`passes`](Self::passes).
    #[must_use]
    pub fn rows_done(&self) -> u64 {
        self.rows_done
    }

    /// How often it goes through the rows: twice if it writes them again, since it first tries them all.
    #[must_use]
    pub fn passes(&self) -> u64 {
        self.passes
    }
}

impl fmt::Display for Migration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.changes.iter().try_for_each(|change| writeln!(f, "{change}"))?;
        if self.is_done { f.write_str("up to date") } else { write!(f, "unfinished, after {} rows", self.rows_done) }
    }
}

/// With no `limit`, it does all or nothing.
pub(crate) async fn migrate<S: WriteSpace, R: Row>(
    space: &mut S,
    limit: Option<usize>,
    rebuilds: bool,
) -> Result<Migration> {
    let declaration = R::__declaration();
    let mut plan = Plan::new(space, declaration, rebuilds, limit.is_none()).await?;
    let (start, table) = (plan.work.clone(), Cache::table(declaration, &plan.encoded_record())?);
    let too_large = |advice| {
        declaration.error(ErrorKind::TooLarge, format!("the store's limit on a transaction is reached; {advice}"))
    };

    let is_first_table = plan.new_ids.contains(&1);
    if is_first_table && !S::IS_REMOTE {
        check_byte_order(space).await?;
    }
    // Such a type must not get to write, or to shut the present one out, unless it finds every stored row as it is.
    if plan.recomputes_row_keys || plan.lacks_variant && limit.is_some() {
        let advice = if plan.recomputes_row_keys { format!("; {NEW_PRIMARY_KEY}") } else { String::new() };
        try_all_rows::<S, R>(space, &table).await.map_err(|error| refusal(error, &advice))?;
    }
    if let Err(error) = work::<S, R>(space, &mut plan, &table, limit).await {
        // The migration stays, unfinished, if it was under way or only waits for duplicates to be mended. So it does if rows
        // have been written again and cannot be taken back. Otherwise all that it wrote goes, which on a remote store is
        // only staged. A transaction that the store itself has failed cannot commit.
        let has_rewritten = plan.work.rewrites && plan.work.stage == Stage::Apply && plan.work.after.is_some();
        let stays = limit.is_some() && (plan.changes.is_empty() || error.kind() == ErrorKind::Duplicate);
        match error.kind() {
            ErrorKind::Store | ErrorKind::Conflict | ErrorKind::TooLarge => {}
            _ if stays || has_rewritten && !S::IS_REMOTE => plan.save(space).map(|()| space.keep())?,
            _ if S::IS_REMOTE => {}
            _ => delete_ids(space, plan.new_ids.clone().collect()).await?,
        }
        let adds_field = plan.changes.iter().any(|change| matches!(change, Change::FieldAdded { .. }));
        return Err(refusal(
            error,
            if adds_field { "; a new field must be an `Option` or have `#[serde(default)]`" } else { "" },
        ));
    }
    match limit {
        None if !plan.work.is_done() => return Err(too_large("call `migrate_some`, each time in a new transaction")),
        Some(1..) if plan.changes.is_empty() && plan.work == start && !start.is_done() => {
            return Err(too_large("the next row and its entries do not fit it"));
        }
        _ => plan.save(space)?,
    }
    let Plan { changes, work, .. } = plan;
    Ok(Migration { changes, is_done: work.is_done(), rows_done: work.rows_done, passes: 1 + u64::from(work.rewrites) })
}

/// Tries an empty store, since one can be set up to sort its keys otherwise or to keep each value, and need not say so.
async fn check_byte_order<S: WriteSpace>(space: &mut S) -> Result<()> {
    let pairs = [(vec![0, 1], vec![1]), (vec![1, 0], vec![1])];
    space.write(&pairs[0].0, Some(&[0]))?;
    pairs.iter().try_for_each(|(key, value)| space.write(key, Some(value)))?;
    let stored = Walk::new(KeyRange::new(&[], None)).next(space, 3).await?;
    pairs.iter().try_for_each(|(key, _)| space.write(key, None))?;
    if stored == pairs {
        Ok(())
    } else {
        Err(Error::new(ErrorKind::Store, "tables need a store that sorts keys as bytes, with one value for each key"))
    }
}

/// Decodes every row, and checks its key. Its reads count against no limit, since the stages try each row again.
async fn try_all_rows<S: WriteSpace, R: Row>(space: &S, table: &Table) -> Result<()> {
    let (rows, mut scratch) = (table.prefix(0), Keys::default());
    let mut walk = Walk::untracked(rows.range());
    while !walk.is_done() {
        for (key, stored) in walk.next(space, BATCH_ROWS).await? {
            decode_row::<R>(rows.strip(&key), &stored, &mut scratch)?;
        }
    }
    Ok(())
}

/// A row that the new type cannot read is a reason to refuse that type.
fn refusal(error: Error, advice: &str) -> Error {
    if error.kind() == ErrorKind::Damaged { error.recast(ErrorKind::Incompatible, advice) } else { error }
}

/// Takes the plan's work through its stages, as far as the limit and the store allow.
async fn work<S: WriteSpace, R: Row>(
    space: &mut S,
    plan: &mut Plan,
    table: &Table,
    limit: Option<usize>,
) -> Result<()> {
    let (keys, mut rows_left) = (table.declaration.keys, limit.unwrap_or(usize::MAX));
    let unfinished: Vec<_> = (1..keys.len()).filter(|&number| !table.is_built(number)).collect();
    if plan.work.stage == Stage::Check {
        // Rows that are written again cannot be taken back, so a new unique index is first built on trial.
        let id = |number: usize| plan.record.indexes[keys[number].name].id;
        let mut builds = unfinished.clone();
        builds.retain(|&number| {
            limit.is_none() && !S::IS_REMOTE && keys[number].is_unique && plan.new_ids.contains(&id(number))
        });
        let on_trial = builds.iter().map(|&number| id(number)).collect();
        let pass = Pass { table, builds, rewrites: false, recoded: plan.work.recoded.clone() };
        if !pass.run::<S, R>(space, &mut plan.work, &mut rows_left).await? {
            return Ok(());
        }
        delete_ids(space, on_trial).await?;
        plan.work.stage = Stage::Apply;
    }
    if plan.work.stage == Stage::Apply {
        let pass = Pass { table, builds: unfinished, rewrites: plan.work.rewrites, recoded: plan.work.recoded.clone() };
        if !pass.run::<S, R>(space, &mut plan.work, &mut rows_left).await? {
            return Ok(());
        }
        plan.record.indexes.values_mut().for_each(|index| index.is_built = true);
        plan.record.old_fields.clear();
        plan.work.stage = Stage::Delete;
    }
    delete_dropped(space, &mut plan.work, &mut rows_left).await
}

async fn delete_ids<S: WriteSpace>(space: &mut S, dropped: Vec<u32>) -> Result<()> {
    delete_dropped(space, &mut Work { dropped, ..Work::default() }, &mut { usize::MAX }).await
}

/// Says whether all of the table's keys are gone.
pub(crate) async fn drop_table<S: WriteSpace>(space: &mut S, name: &str) -> Result<bool> {
    let keys = [catalog::table_key(name), catalog::work_key(name)];
    let stored = values(space, &keys).await?;
    if stored.iter().all(Option::is_none) {
        return Err(Error::new(ErrorKind::BadArgument, "it does not exist").in_table(name));
    }
    let mut work: Work = stored[1].as_deref().map(catalog::decode).transpose()?.unwrap_or_default();
    if let Some(Named::Table(record)) = stored[0].as_deref().map(catalog::decode).transpose()? {
        work = Work { dropped: work.dropped.into_iter().chain(record.ids()).collect(), ..Work::default() };
    }
    delete_dropped(space, &mut work, &mut { usize::MAX }).await?;
    space.write(&keys[0], None)?;
    space.write(&keys[1], work.encoded().as_deref())?;
    Ok(work.is_done())
}
