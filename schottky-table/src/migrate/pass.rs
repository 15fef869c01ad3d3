//! The passes of a migration through stored keys. Each can stop after any batch, and go on in another transaction.

use super::plan::CATALOG_WRITES;
use crate::{
    ErrorKind, Row,
    catalog::Work,
    error::Result,
    keys::{Keys, Prefix},
    space::{BATCH_ROWS, Pair, Walk, WriteSpace},
    stores::Room,
    table::{Table, decode_row},
    value,
};
use std::collections::BTreeSet;

/// The length that is allowed for each key to be deleted, where the store's longest is longer still.
const LONG_KEY: usize = 1 << 16;

/// What a transaction can take, besides the catalog's own writes.
fn room<S: WriteSpace>(space: &S) -> Room {
    let Room { reads, writes, bytes } = space.room();
    // A range counts as one read, besides its keys.
    Room { reads: reads.saturating_sub(1), writes: writes.saturating_sub(CATALOG_WRITES), bytes }
}

fn walk(prefix: Prefix, work: &Work) -> Walk {
    Walk::new(work.after.as_ref().map_or_else(|| prefix.range(), |after| prefix.range().after(after)))
}

/// A pass through the rows, which tries each one with the row type and the unfinished indexes.
pub(super) struct Pass<'p> {
    pub table: &'p Table,
    /// The numbers of the indexes whose entries it also writes.
    pub builds: Vec<usize>,
    pub rewrites: bool,
    /// The fields whose values the migration writes anew.
    pub recoded: BTreeSet<String>,
}

/// What is to be written for some rows.
#[derive(Default)]
struct Batch {
    /// How many rows it covers.
    rows: usize,
    /// Each entry, the position of its row, and its index's number.
    entries: Vec<(Vec<u8>, usize, usize)>,
    rewritten: Vec<(usize, Vec<u8>)>,
}

impl Pass<'_> {
    /// Goes on from `work.after`, for at most `rows_left`. It says whether it came to the end.
    pub async fn run<S: WriteSpace, R: Row>(
        &self,
        space: &mut S,
        work: &mut Work,
        rows_left: &mut usize,
    ) -> Result<bool> {
        let keys = self.table.declaration.keys;
        let reads = 1 + self.builds.iter().filter(|&&number| keys[number].is_unique).count();
        let writes = self.builds.len() + usize::from(self.rewrites);
        let mut walk = walk(self.table.prefix(0), work);
        // A row with many unique entries may need all the reads that a transaction has, so the first is read alone.
        let (mut is_first, has_many) =
            (true, self.builds.iter().any(|&at| keys[at].is_unique && keys[at].each.is_some()));
        while !walk.is_done() {
            let before = room(space);
            let fitting = (before.reads / reads).min(before.writes.checked_div(writes).unwrap_or(usize::MAX));
            let limit = if is_first && has_many { 1 } else { BATCH_ROWS }.min(fitting).min(*rows_left);
            if limit == 0 {
                return Ok(false);
            }
            let rows = walk.next(space, limit).await?;
            let batch = self.prepare::<S, R>(space, &rows, is_first)?;
            let done = self.write(space, &rows, batch).await?;
            work.after = rows[..done].last().map(|(key, _)| key.clone()).or(work.after.take());
            work.rows_done += done as u64;
            *rows_left -= done;
            if done < rows.len() {
                return Ok(false);
            }
            is_first = false;
        }
        work.after = None;
        Ok(true)
    }

    /// Takes as many of the rows as there is room for.
    fn prepare<S: WriteSpace, R: Row>(&self, space: &S, rows: &[Pair], is_first: bool) -> Result<Batch> {
        let (table, declaration, mut room) = (self.table, self.table.declaration, room(space));
        let (mut batch, mut keys, mut fresh) = (Batch::default(), Keys::default(), Vec::new());
        for (at, (stored_key, stored)) in rows.iter().enumerate() {
            let row_key = table.prefix(0).strip(stored_key);
            let row: R = decode_row(row_key, stored, &mut keys)?;
            if let Some(path) = value::unread_inside::<R>(stored, &self.recoded) {
                let predicate = format!(
                    "has `{path}`, which the type would lose; give its field `#[serde(alias = ..)]`, or if it has gone, \
                     `put` the row with the earlier type"
                );
                return Err(declaration.row_error(0, ErrorKind::Damaged, row_key, predicate));
            }
            keys.clear();
            // Where a row's keys are limited in number, those of the finished indexes count too.
            let is_needed = |&number: &usize| space.max_row_keys().is_some() || !table.is_built(number);
            for number in (0..declaration.keys.len()).filter(is_needed) {
                table.push_keys(&row, number, &mut keys).map_err(|error| error.about(row_key))?;
            }
            declaration.check_fit(&keys, row_key, space)?;
            let mut rewritten = None;
            if self.rewrites {
                let unwritable = |error| {
                    declaration.row_error(0, ErrorKind::BadRow, row_key, format!("does not serialize: {error}"))
                };
                value::encode(&row, &mut fresh).map_err(unwritable)?;
                rewritten = value::updated(declaration, stored, &fresh, &self.recoded);
            }

            let entries = || keys.iter().filter(|(number, _)| self.builds.contains(number));
            let reads = entries().filter(|&(number, _)| declaration.keys[number].is_unique).count();
            let sizes = entries().map(|(_, entry)| 2 * entry.len() + row_key.len());
            let sizes = sizes.chain(rewritten.iter().map(|value| stored_key.len() + value.len()));
            let (writes, bytes) = sizes.fold((0, 0), |(writes, bytes), size| (writes + 1, bytes + size));
            // Half of the bytes are left for the catalog and for what is read, unless the row could never go otherwise.
            let most_bytes = if is_first && at == 0 { room.bytes } else { room.bytes / 2 };
            if reads > room.reads || writes > room.writes || bytes > most_bytes {
                break;
            }
            room = Room {
                reads: room.reads - reads,
                writes: room.writes - writes,
                bytes: room.bytes.saturating_sub(2 * bytes),
            };
            batch.entries.extend(entries().map(|(number, entry)| (entry.into(), at, number)));
            batch.rewritten.extend(rewritten.map(|value| (at, value)));
            batch.rows += 1;
        }
        batch.entries.sort_unstable();
        Ok(batch)
    }

    /// Writes all of a batch or, if it has a duplicate, none. It gives the number of rows.
    async fn write<S: WriteSpace>(&self, space: &mut S, rows: &[Pair], batch: Batch) -> Result<usize> {
        let declaration = self.table.declaration;
        let row_key = |at: usize| self.table.prefix(0).strip(&rows[at].0);
        if let Some([(_, first, number), (_, second, _)]) = batch.entries.windows(2).find(|pair| pair[0].0 == pair[1].0)
        {
            return Err(declaration.duplicate(*number, row_key(*first), row_key(*second)));
        }
        let (mut claims, mut claimants) = (Keys::default(), Vec::new());
        for (entry, row, number) in &batch.entries {
            if declaration.keys[*number].is_unique {
                claims.push(*number, Prefix::NONE, entry);
                claimants.push((*number, row_key(*row)));
            }
        }
        let visit = |at: usize, owner: Option<&[u8]>| match (owner, claimants[at]) {
            (Some(owner), (number, claimant)) if owner != claimant => {
                Err(declaration.duplicate(number, owner, claimant))
            }
            _ => Ok(()),
        };
        space.get(&claims, visit).await?;
        for (entry, row, number) in &batch.entries {
            space.write(entry, Some(declaration.entry_value(*number, row_key(*row))))?;
        }
        for (row, value) in &batch.rewritten {
            space.write(&rows[*row].0, Some(value))?;
        }
        Ok(batch.rows)
    }
}

/// Deletes the keys of `work.dropped`, up to `keys_left` of them.
pub(super) async fn delete_dropped<S: WriteSpace>(space: &mut S, work: &mut Work, keys_left: &mut usize) -> Result<()> {
    while let Some(&id) = work.dropped.first() {
        // Going on from the last key spares a store that keeps tombstones from stepping over them all again.
        let mut walk = walk(Prefix::of(id), work);
        while !walk.is_done() {
            let Room { reads, writes, bytes } = room(space);
            let fitting = bytes / 2 / space.max_key_len().min(LONG_KEY);
            let limit = BATCH_ROWS.min(reads).min(writes).min(fitting).min(*keys_left);
            if limit == 0 {
                return Ok(());
            }
            for (key, _) in walk.next(space, limit).await? {
                space.write(&key, None)?;
                (work.after, *keys_left) = (Some(key), *keys_left - 1);
            }
        }
        work.dropped.remove(0);
        work.after = None;
    }
    Ok(())
}
