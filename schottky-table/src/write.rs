//! Writing and deleting rows. Each call reads and checks all that it must before its first write.

use crate::{
    ErrorKind, Row, TableKey, UniqueKey,
    error::Result,
    find::{self, check_query, finder},
    keys::{Keys, Prefix},
    space::{BATCH_ROWS, Walk, WriteSpace},
    table::{OpenTables, Table, decode_row},
    value,
};
use schottky::{
    __private::{Selected, try_append_key},
    query::Direction,
};
use std::cmp::Ordering;

/// Less than any blocking store's own limit, past which some panic.
const MAX_ROW_LEN: usize = 1 << 30;

/// Buffers that are kept from one write to the next.
#[derive(Default)]
pub(crate) struct Writer {
    /// All the stored keys of the row as it was, and as it will be. The primary key is first.
    old: Keys,
    new: Keys,
    /// The row as it will be stored.
    value: Vec<u8>,
    asked: Keys,
    /// For each changed entry of a unique index, whether this row may write it. Until the entries have been read, that is
    /// true of the new ones alone; an old one joins them if it names this row.
    is_owned: Vec<bool>,
}

/// The entries that only one of two rows has, each with whether that is the new row.
fn changed_entries<'k>(old: &'k Keys, new: &'k Keys) -> impl Iterator<Item = (usize, &'k [u8], bool)> {
    let (mut in_old, mut in_new) = (1, 1);
    std::iter::from_fn(move || {
        loop {
            let (order, (number, key)) = match (old.get(in_old), new.get(in_new)) {
                (Some(old), Some(new)) if old == new => (Ordering::Equal, old),
                (Some(old), new) if new.is_none_or(|new| old < new) => (Ordering::Less, old),
                (_, new) => (Ordering::Greater, new?),
            };
            in_old += usize::from(order.is_le());
            in_new += usize::from(order.is_ge());
            if order.is_ne() {
                return Some((number, key, order.is_gt()));
            }
        }
    })
}

impl Writer {
    /// Stores `row`, and gives the one that it replaced.
    pub async fn put<S: WriteSpace, R: Row>(
        &mut self,
        (space, tables): (&mut S, &OpenTables),
        row: &R,
        may_replace: bool,
    ) -> Result<Option<R>> {
        let declaration = R::__declaration();
        let write_key = |keys: &mut Keys, prefix| keys.push_row(row, 0, prefix);
        let replace = |row_key: &[u8], stored: &[u8]| match may_replace {
            true => decode_row::<R>(row_key, stored, &mut self.old),
            false => Err(declaration.row_error(0, ErrorKind::Duplicate, row_key, "is there already")),
        };
        let (table, old) = tables
            .open_and_get(space, (declaration, 0), Table::check_up_to_date, write_key, &mut self.asked, replace)
            .await?;
        let old = old.transpose()?;
        self.prepare(table, row, space)?;
        self.old.clear();
        old.iter().try_for_each(|old| table.all_keys(old, &mut self.old))?;
        self.apply(space, table).await?;
        Ok(old)
    }

    /// Encodes a row and its keys.
    fn prepare<R: Row>(&mut self, table: &Table, row: &R, space: &impl WriteSpace) -> Result<()> {
        table.all_keys(row, &mut self.new)?;
        let (declaration, row_key) = (table.declaration, table.prefix(0).strip(self.new.key(0)));
        declaration.check_fit(&self.new, row_key, space)?;
        let bad_row = |number, predicate: String| declaration.row_error(number, ErrorKind::BadRow, row_key, predicate);
        value::encode(row, &mut self.value).map_err(|error| bad_row(0, format!("does not serialize: {error}")))?;
        if self.value.len() > MAX_ROW_LEN {
            return Err(declaration.row_error(0, ErrorKind::TooLarge, row_key, "takes more than 1 GiB"));
        }
        // The next write finds these entries from the stored row, so that must give the same ones.
        let stored: R =
            value::decode(&self.value).map_err(|error| bad_row(0, format!("would not be read back: {error}")))?;
        table.all_keys(&stored, &mut self.old)?;
        let lost = if self.old.key(0) == self.new.key(0) {
            changed_entries(&self.old, &self.new).next()
        } else {
            Some((0, row_key, true))
        };
        lost.map_or(Ok(()), |(number, ..)| {
            Err(bad_row(number, "would be read back with another key than it has now".into()))
        })
    }

    /// Takes a row from its old keys to its new ones. With no new ones, it is deleted.
    async fn apply<S: WriteSpace>(&mut self, space: &mut S, table: &Table) -> Result<()> {
        let Self { old, new, value, asked, is_owned } = self;
        let (declaration, max_len) = (table.declaration, space.max_key_len());
        let stored_key = new.get(0).or(old.get(0)).map_or(&[][..], |(_, key)| key);
        let row_key = table.prefix(0).strip(stored_key);

        asked.clear();
        is_owned.clear();
        for (number, key, is_new) in changed_entries(old, new) {
            if declaration.keys[number].is_unique {
                asked.push(number, Prefix::NONE, key);
                is_owned.push(is_new);
            }
        }
        let visit = |at: usize, owner: Option<&[u8]>| match (is_owned[at], owner, asked.get(at)) {
            (true, Some(owner), Some((number, _))) if owner != row_key => {
                Err(declaration.duplicate(number, owner, row_key))
            }
            (is_new, ..) => {
                is_owned[at] = is_new || owner == Some(row_key);
                Ok(())
            }
        };
        space.get(asked, visit).await?;

        space.write(stored_key, new.get(0).map(|_| &value[..]))?;
        let mut is_owned = is_owned.iter();
        for (number, key, is_new) in changed_entries(old, new) {
            // A row that an unfinished index has not reached may have an entry that could not be stored.
            if (!declaration.keys[number].is_unique || is_owned.next() == Some(&true)) && key.len() <= max_len {
                space.write(key, is_new.then(|| declaration.entry_value(number, row_key)))?;
            }
        }
        Ok(())
    }

    async fn remove<S: WriteSpace, R: Row>(&mut self, space: &mut S, table: &Table, row: &R) -> Result<()> {
        self.new.clear();
        table.all_keys(row, &mut self.old)?;
        self.apply(space, table).await
    }

    pub async fn delete<S: WriteSpace, K: UniqueKey>(
        &mut self,
        (space, tables): (&mut S, &OpenTables),
        key: &K,
    ) -> Result<Option<K::Row>> {
        let declaration = K::Row::__declaration();
        let (table, found) = if K::__NUMBER == 0 {
            let write_key = |keys: &mut Keys, prefix| keys.push_with(0, prefix, |bytes| try_append_key(key, bytes));
            let decode = |row_key: &[u8], stored: &[u8]| decode_row(row_key, stored, &mut self.old);
            tables
                .open_and_get(space, (declaration, 0), Table::check_up_to_date, write_key, &mut self.asked, decode)
                .await?
        } else {
            let row = find::get(space, tables, key).await?;
            let table = tables.open(space, declaration).await?;
            (table.check_up_to_date().map(|()| table)?, row.map(Ok))
        };
        match found {
            Some(Ok(row)) => self.remove(space, table, &row).await.map(|()| Some(row)),
            Some(Err(_)) => self.remove_unreadable(space, table).await.map(|()| None),
            None => Ok(None),
        }
    }

    /// Deletes the row whose key was asked for. It cannot say what its entries are, so each index is searched for them.
    async fn remove_unreadable<S: WriteSpace>(&mut self, space: &mut S, table: &Table) -> Result<()> {
        let (stored_key, named) = (self.asked.key(0), &mut self.new);
        self.old.clear();
        for number in 1..table.declaration.keys.len() {
            // The row itself was read, and its entries do not change unless it does.
            let (prefix, mut walk) = (table.prefix(number), Walk::untracked(table.prefix(number).range()));
            while !walk.is_done() {
                for (entry, value) in walk.next(space, BATCH_ROWS).await? {
                    named.clear();
                    let is_sound =
                        table.declaration.push_row_key(number, (prefix.strip(&entry), &value), table.prefix(0), named);
                    if is_sound.is_ok() && named.key(0) == stored_key {
                        self.old.push(number, Prefix::NONE, &entry);
                    }
                }
            }
        }
        self.old.iter().map(|(_, entry)| entry).chain([stored_key]).try_for_each(|key| space.write(key, None))
    }

    pub async fn delete_where<S: WriteSpace, K: TableKey>(
        &mut self,
        (space, tables): (&mut S, &OpenTables),
        query: Selected<K>,
    ) -> Result<usize> {
        let table = tables.open(space, K::Row::__declaration()).await?;
        table.check_up_to_date()?;
        check_query(table, &query)?;
        let (mut rest, mut count) = (query.clone(), 0);
        loop {
            let (mut rows, mut last, mut failure) = (Vec::new(), Vec::new(), None);
            // Entries that are read ahead and do not match count against a store's limit too.
            let wanted = BATCH_ROWS.min(space.room().reads / 8);
            let mut finder = finder((&*space, table), (&query, &rest), Direction::Forward, wanted);
            // A blocking store may be unable to take a write back, so all the rows are tried before the first goes.
            let tries_all = count == 0 && !S::IS_REMOTE;
            while !finder.is_done() && (tries_all || rows.len() < BATCH_ROWS) {
                let add = |entry: &[u8], row| match row {
                    Ok(row) if rows.len() < BATCH_ROWS => {
                        rows.push(row);
                        entry.clone_into(&mut last);
                    }
                    Ok(_) => {}
                    Err(error) => _ = failure.get_or_insert(error),
                };
                finder.fill(BATCH_ROWS, add).await;
                failure.take().map_or(Ok(()), Err)?;
            }
            drop(finder);
            for row in &rows {
                self.remove(space, table, row).await?;
            }
            count += rows.len();
            if rows.len() < BATCH_ROWS {
                return Ok(count);
            }
            rest = query.after(&last);
        }
    }
}
