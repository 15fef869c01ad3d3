//! A row type as it stands to the catalog: where its keys are, and which calls it may make.

use crate::{
    Error, ErrorKind, Row,
    catalog::{self, Named},
    compare::{Comparison, Likeness},
    error::Result,
    keys::{Keys, Prefix},
    private::{Declaration, Written},
    space::{Space, WriteSpace},
    value,
};
use std::{
    fmt::Display,
    sync::{Arc, OnceLock, PoisonError, RwLock},
};

pub(crate) struct Table {
    pub declaration: &'static Declaration,
    /// The bytes of the catalog's record.
    record: Vec<u8>,
    /// By each key's number. There is none for a key that is not stored as the type has it.
    keys: Vec<Option<StoredKey>>,
    /// Empty if the type is up to date.
    differences: String,
    may_misread_rows: bool,
}

#[derive(Clone, Copy)]
struct StoredKey {
    prefix: Prefix,
    is_built: bool,
}

impl Table {
    pub fn new(declaration: &'static Declaration, record: &[u8]) -> Result<Self> {
        let in_table = |error: Error| error.in_table(declaration.name);
        let stored = match catalog::decode(record).map_err(in_table)? {
            Named::Table(stored) => stored,
            Named::RenamedTo(name) => return Err(declaration.error(ErrorKind::NotMigrated, renamed(&name))),
        };
        let comparison = Comparison::new(declaration, &stored).map_err(in_table)?;
        let key = |(number, &likeness): (usize, &Likeness)| {
            let record = if number == 0 { &stored.key } else { stored.indexes.get(declaration.keys[number].name)? };
            (likeness == Likeness::Same).then(|| StoredKey { prefix: Prefix::of(record.id), is_built: record.is_built })
        };
        Ok(Self {
            declaration,
            record: record.into(),
            keys: comparison.keys.iter().enumerate().map(key).collect(),
            differences: comparison.differences(),
            may_misread_rows: comparison.may_misread_rows,
        })
    }

    #[inline]
    pub fn prefix(&self, number: usize) -> Prefix {
        self.keys[number].map_or(Prefix::NONE, |key| key.prefix)
    }

    pub fn is_built(&self, number: usize) -> bool {
        self.keys[number].is_some_and(|key| key.is_built)
    }

    /// A write, or a check of the whole table, must know every field and every index.
    #[inline]
    pub fn check_up_to_date(&self) -> Result<()> {
        if self.differences.is_empty() { Ok(()) } else { Err(self.not_migrated()) }
    }

    /// A read needs only its own key, and the fields that the type has, to be as they are stored.
    #[inline]
    pub fn check_readable(&self, number: usize) -> Result<()> {
        match (self.keys[0], self.keys[number]) {
            (Some(_), Some(key)) if !self.may_misread_rows && key.is_built => Ok(()),
            (Some(_), Some(_)) if !self.may_misread_rows => {
                let message = "it is still being built; call `migrate`, or `migrate_some` until it is done";
                Err(self.declaration.key_error(number, ErrorKind::Unfinished, message))
            }
            _ => Err(self.not_migrated()),
        }
    }

    #[cold]
    fn not_migrated(&self) -> Error {
        let message = format!("the row type differs from the catalog: {}; call `migrate`", self.differences);
        self.declaration.error(ErrorKind::NotMigrated, message)
    }

    /// Replaces `keys` with all the stored keys of `row`, by their numbers and then in order.
    #[inline]
    pub fn all_keys<R: Row>(&self, row: &R, keys: &mut Keys) -> Result<()> {
        keys.clear();
        (0..self.keys.len()).try_for_each(|number| self.push_keys(row, number, keys))
    }

    #[inline]
    pub fn push_keys<R: Row>(&self, row: &R, number: usize, keys: &mut Keys) -> Result<()> {
        keys.push_row(row, number, self.prefix(number)).map_err(|error| self.declaration.unwritable(number, error))
    }
}

pub(crate) fn renamed(to: &str) -> String {
    format!("it was renamed to `{to}`; to use the name for a new table, call `drop_table` on it first")
}

/// The row that is stored under `row_key`, which must be its own.
#[inline]
pub(crate) fn decode_row<R: Row>(row_key: &[u8], stored: &[u8], scratch: &mut Keys) -> Result<R> {
    decode_row_with(row_key, stored, |row| check_row_key(row, row_key, scratch))
}

/// A stored row, if it passes `check`.
#[inline]
pub(crate) fn decode_row_with<R: Row>(
    row_key: &[u8],
    stored: &[u8],
    check: impl FnOnce(&R) -> Result<()>,
) -> Result<R> {
    let damaged =
        |error| R::__declaration().row_error(0, ErrorKind::Damaged, row_key, format!("does not decode: {error}"));
    let row = value::decode(stored).map_err(damaged)?;
    check(&row).map(|()| row)
}

#[inline]
pub(crate) fn check_row_key<R: Row>(row: &R, row_key: &[u8], scratch: &mut Keys) -> Result<()> {
    scratch.clear();
    match scratch.push_row(row, 0, Prefix::NONE) {
        Ok(()) if scratch.key(0) == row_key => Ok(()),
        _ => Err(R::__declaration().row_error(0, ErrorKind::Damaged, row_key, "has the fields of another primary key")),
    }
}

impl Declaration {
    pub(crate) fn error(&self, kind: ErrorKind, message: impl Display) -> Error {
        Error::new(kind, message).in_table(self.name)
    }

    pub(crate) fn key_error(&self, number: usize, kind: ErrorKind, message: impl Display) -> Error {
        self.error(kind, message).in_index(self.keys[number].name)
    }

    #[cold]
    pub(crate) fn row_error(&self, number: usize, kind: ErrorKind, row_key: &[u8], predicate: impl Display) -> Error {
        self.key_error(number, kind, format_args!("the row {} {predicate}", self.show(row_key))).about(row_key)
    }

    #[cold]
    pub(crate) fn duplicate(&self, number: usize, owner: &[u8], claimant: &[u8]) -> Error {
        let predicate = format!("has the same value as {}, and the index is unique", self.show(claimant));
        self.row_error(number, ErrorKind::Duplicate, owner, predicate).about(claimant)
    }

    #[cold]
    pub(crate) fn unwritable(&self, number: usize, error: schottky::Error) -> Error {
        self.key_error(number, ErrorKind::BadRow, format_args!("the key cannot be written: {error}"))
    }

    pub(crate) fn show(&self, row_key: &[u8]) -> String {
        const MOST_LETTERS: usize = 200;
        let text = (self.keys[0].show)(row_key);
        text.char_indices().nth(MOST_LETTERS).map_or_else(|| text.clone(), |(end, _)| format!("{}…", &text[..end]))
    }

    #[inline]
    pub(crate) fn check_fit(&self, keys: &Keys, row_key: &[u8], space: &impl WriteSpace) -> Result<()> {
        if let Some(most) = space.max_row_keys().filter(|&most| keys.len() > most) {
            let predicate = format_args!("has {} keys, and a transaction of the store has room for {most}", keys.len());
            return Err(self.row_error(0, ErrorKind::TooLarge, row_key, predicate));
        }
        let max_len = space.max_key_len();
        let Some((number, key)) = keys.iter().find(|(_, key)| key.len() > max_len) else { return Ok(()) };
        let predicate = format_args!("has a key of {} bytes, and the store's longest is {max_len}", key.len());
        Err(self.row_error(number, ErrorKind::KeyTooLong, row_key, predicate))
    }

    /// The value of an index's entry for the row that has this primary key.
    #[inline]
    pub(crate) fn entry_value<'k>(&self, number: usize, row_key: &'k [u8]) -> &'k [u8] {
        if self.keys[number].row_key.is_some() { &[] } else { row_key }
    }

    /// Adds to `keys` the primary key that an index's entry names, after `prefix`.
    #[inline]
    pub(crate) fn push_row_key(
        &self,
        number: usize,
        (entry, value): (&[u8], &[u8]),
        prefix: Prefix,
        keys: &mut Keys,
    ) -> Result<()> {
        let Some((_, copy)) = self.keys[number].row_key else {
            keys.push(0, prefix, value);
            return Ok(());
        };
        keys.push_with(0, prefix, |bytes| copy(entry, bytes))
            .map_err(|error| self.key_error(number, ErrorKind::Damaged, format_args!("an entry is damaged: {error}")))
    }
}

/// A row type's last comparison with a catalog, which stands for as long as the record's bytes are the same.
pub struct Cache(RwLock<Option<Arc<Table>>>);

impl Cache {
    /// An empty one.
    #[expect(clippy::new_without_default, reason = "it is only made in constants")]
    #[must_use]
    pub const fn new() -> Self {
        Self(RwLock::new(None))
    }

    fn last(&self) -> Option<Arc<Table>> {
        self.0.read().unwrap_or_else(PoisonError::into_inner).clone()
    }

    pub(crate) fn table(declaration: &'static Declaration, record: &[u8]) -> Result<Arc<Table>> {
        if let Some(table) = declaration.cache.last().filter(|table| table.record == record) {
            return Ok(table);
        }
        let table = Arc::new(Table::new(declaration, record)?);
        *declaration.cache.0.write().unwrap_or_else(PoisonError::into_inner) = Some(Arc::clone(&table));
        Ok(table)
    }
}

/// The tables that a transaction has used. It is a list that only grows, so that it can lend them with no lock.
#[derive(Default)]
pub(crate) struct OpenTables(OnceLock<(Arc<Table>, Box<OpenTables>)>);

impl OpenTables {
    #[inline]
    fn find(&self, declaration: &Declaration) -> Option<&Table> {
        let (table, others) = self.0.get()?;
        if std::ptr::eq(table.declaration, declaration) { Some(table) } else { others.find(declaration) }
    }

    fn add(&self, new: &Arc<Table>) -> &Table {
        let (table, others) = self.0.get_or_init(|| (Arc::clone(new), Box::default()));
        if std::ptr::eq(table.declaration, new.declaration) { table } else { others.add(new) }
    }

    #[inline]
    pub async fn open<S: Space>(&self, space: &S, declaration: &'static Declaration) -> Result<&Table> {
        match self.find(declaration) {
            Some(table) => Ok(table),
            None => Ok(self.read_record(space, declaration, None).await?.0),
        }
    }

    /// Also gives the value of the `extra` key, from the same request.
    async fn read_record<S: Space>(
        &self,
        space: &S,
        declaration: &'static Declaration,
        extra: Option<&[u8]>,
    ) -> Result<(&Table, Option<Vec<u8>>)> {
        let (mut keys, mut table, mut extra_value) = (Keys::default(), None, None);
        keys.push(0, Prefix::NONE, &catalog::table_key(declaration.name));
        extra.inspect(|key| keys.push(0, Prefix::NONE, key));
        let visit = |at, value: Option<&[u8]>| {
            match at {
                0 => table = value.map(|record| Cache::table(declaration, record)).transpose()?,
                _ => extra_value = value.map(Vec::from),
            }
            Ok(())
        };
        space.get(&keys, visit).await?;
        let table =
            table.ok_or_else(|| declaration.error(ErrorKind::NotMigrated, "it does not exist; call `migrate`"))?;
        Ok((self.add(&table), extra_value))
    }

    /// Opens a table, which must pass `check`, and looks up the key that `write_key` makes, which is left in `asked`. If it
    /// is stored, `read` gets the key without its prefix, and the value.
    #[inline]
    pub async fn open_and_get<S: Space, T>(
        &self,
        space: &S,
        (declaration, number): (&'static Declaration, usize),
        check: impl FnOnce(&Table) -> Result<()>,
        mut write_key: impl FnMut(&mut Keys, Prefix) -> Written,
        asked: &mut Keys,
        mut read: impl FnMut(&[u8], &[u8]) -> T,
    ) -> Result<(&Table, Option<T>)> {
        let mut ask = |asked: &mut Keys, prefix| {
            asked.clear();
            write_key(asked, prefix).map_err(|error| declaration.unwritable(number, error))
        };
        let (mut guess, mut guessed_value) = (None, None);
        let table = match self.find(declaration) {
            Some(table) => table,
            None => {
                // A prefix seldom changes, so asking under the last one saves a round trip.
                guess = declaration
                    .cache
                    .last()
                    .filter(|_| S::IS_REMOTE)
                    .and_then(|table| Some(table.keys[number]?.prefix));
                guess.map(|prefix| ask(asked, prefix)).transpose()?;
                let table;
                (table, guessed_value) = self.read_record(space, declaration, guess.map(|_| asked.key(0))).await?;
                table
            }
        };
        check(table)?;
        let (prefix, mut found) = (table.prefix(number), None);
        if guess == Some(prefix) {
            return Ok((table, guessed_value.map(|value| read(prefix.strip(asked.key(0)), &value))));
        }
        ask(asked, prefix)?;
        let visit = |_, value: Option<&[u8]>| {
            found = value.map(|value| read(prefix.strip(asked.key(0)), value));
            Ok(())
        };
        space.get(asked, visit).await?;
        Ok((table, found))
    }
}
