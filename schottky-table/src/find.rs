//! From the keys that a query selects to their rows.

use crate::{
    Error, ErrorKind, Row, TableKey, UniqueKey,
    error::Result,
    keys::{Keys, Prefix},
    private::Declaration,
    space::{Source, Space, next},
    table::{OpenTables, Table, check_row_key, decode_row, decode_row_with},
};
use schottky::{
    __private::{Selected, try_append_key},
    query::Direction,
};
use std::collections::BTreeMap;

/// How many rows to fetch in one round trip, at most.
pub(crate) const FETCH_ROWS: usize = 128;

/// Whether a row can have several entries in the index.
pub(crate) fn is_many_valued<K: TableKey>() -> bool {
    K::Row::__declaration().keys[K::__NUMBER].each.as_ref().is_some_and(|each| !each.is_option)
}

pub(crate) fn check_query<K: TableKey>(table: &Table, selected: &Selected<K>) -> Result<()> {
    if selected.is_distinct() && table.declaration.keys[K::__NUMBER].each.is_some() {
        let message = "`distinct_on` cannot be used on an index with `#[each]`, where a row may be in several groups";
        return Err(table.declaration.key_error(K::__NUMBER, ErrorKind::BadArgument, message));
    }
    table.check_readable(K::__NUMBER)
}

/// The row that an index's entry names, with its entries in `scratch`. The entry must be one of them.
#[inline]
pub(crate) fn row_of_entry<R: Row>(
    (number, entry): (usize, &[u8]),
    (row_key, stored): (&[u8], Option<&[u8]>),
    scratch: &mut Keys,
) -> Result<R> {
    let damaged = |predicate| R::__declaration().row_error(number, ErrorKind::Damaged, row_key, predicate);
    decode_row_with(row_key, stored.ok_or_else(|| damaged("has an entry, but is not there"))?, |row| {
        // An entry that holds the primary key shows, by being the row's, that the key is the row's too.
        if R::__declaration().keys[number].row_key.is_none() {
            check_row_key(row, row_key, scratch)?;
        }
        scratch.clear();
        if scratch.push_row(row, number, Prefix::NONE).is_err() || scratch.iter().all(|(_, key)| key != entry) {
            check_row_key(row, row_key, scratch)?;
            return Err(damaged("has an entry that its fields do not give"));
        }
        Ok(())
    })
}

/// A scan of the primary key or of an index, which gives each row once.
pub(crate) struct Finder<'t, S, C, K> {
    space: &'t S,
    table: &'t Table,
    many_valued: Option<FirstMatches<K>>,
    pub source: C,
    is_done: bool,
    entries: Keys,
    row_keys: Keys,
    scratch: Keys,
}

/// Finds the rows of `whole` whose entries are in `part`.
#[inline]
pub(crate) fn finder<'t, S: Space, K: TableKey>(
    (space, table): (&'t S, &'t Table),
    (whole, part): (&Selected<K>, &Selected<K>),
    direction: Direction,
    wanted: usize,
) -> Finder<'t, S, impl Source + use<'t, S, K>, K> {
    Finder::new(space, table, whole, space.scan(table.prefix(K::__NUMBER), part, direction, wanted))
}

impl<'t, S: Space, C: Source, K: TableKey> Finder<'t, S, C, K> {
    #[inline]
    pub fn new(space: &'t S, table: &'t Table, whole: &Selected<K>, source: C) -> Self {
        let many_valued = is_many_valued::<K>().then(|| FirstMatches { query: whole.clone(), known: BTreeMap::new() });
        let [entries, row_keys, scratch] = Default::default();
        Self { space, table, many_valued, source, is_done: false, entries, row_keys, scratch }
    }

    pub fn is_done(&self) -> bool {
        self.is_done
    }

    /// Reads up to `most` entries, and then gives each row with its entry. An error is given in its place among them, and
    /// only the store's own ends the scan.
    #[inline]
    pub async fn fill(&mut self, most: usize, mut give: impl FnMut(&[u8], Result<K::Row>)) {
        let Self { space, table, many_valued, source, is_done, entries, row_keys, scratch } = self;
        let (number, rows, mut failure) = (K::__NUMBER, table.prefix(0), None);
        entries.clear();
        row_keys.clear();
        let most = most.min(FETCH_ROWS);
        if number > 0 {
            entries.reserve(most);
            row_keys.reserve(most);
        }
        for _ in 0..most {
            let visit = |key: &[u8], value: &[u8]| {
                if number == 0 {
                    give(key, decode_row(key, value, scratch));
                } else {
                    table.declaration.push_row_key(number, (key, value), rows, row_keys)?;
                    match many_valued.as_ref().is_some_and(|firsts| firsts.rules_out(row_keys.key(entries.len()), key))
                    {
                        true => row_keys.pop(),
                        false => entries.push(number, Prefix::NONE, key),
                    }
                }
                Ok(())
            };
            match next(source, visit).await {
                Some(Ok(Ok(()))) => continue,
                Some(Err(error) | Ok(Err(error))) => failure = Some(error),
                None => *is_done = true,
            }
            break;
        }
        let visit = |at, stored: Option<&[u8]>| {
            let (entry, row_key) = (entries.key(at), row_keys.key(at));
            if many_valued.as_ref().is_some_and(|firsts| firsts.rules_out(row_key, entry)) {
                return Ok(());
            }
            let row = row_of_entry((number, entry), (rows.strip(row_key), stored), scratch);
            if row.is_err() || many_valued.as_mut().is_none_or(|firsts| firsts.is_first(row_key, entry, scratch)) {
                give(entry, row);
            }
            Ok(())
        };
        if let Some(error) = space.get(row_keys, visit).await.err().or(failure) {
            *is_done |= error.kind() != ErrorKind::Damaged;
            give(&[], Err(located(table.declaration, number, error)));
        }
    }

    /// Whether a row is left, sound or not.
    pub async fn has_more(&mut self) -> Result<bool> {
        let mut found = None;
        if self.many_valued.is_none() && !self.is_done {
            found = next(&mut self.source, |_, _| ()).await;
        }
        while self.many_valued.is_some() && found.is_none() && !self.is_done {
            self.fill(if S::IS_REMOTE { 16 } else { 1 }, |_, row| found = found.take().or(Some(row.map(drop)))).await;
        }
        match found {
            Some(Err(error)) if error.kind() != ErrorKind::Damaged => Err(error),
            found => Ok(found.is_some()),
        }
    }
}

fn located(declaration: &Declaration, number: usize, error: Error) -> Error {
    error.in_table(declaration.name).in_index(declaration.keys[number].name)
}

/// Which of a row's several entries gives the row: the first that matches.
struct FirstMatches<K> {
    /// The whole query, of which a scan may read only a page.
    query: Selected<K>,
    /// The answer for rows with many entries, by their stored keys, so that they are not read again for each entry.
    known: BTreeMap<Vec<u8>, Vec<u8>>,
}

impl<K> FirstMatches<K> {
    const MANY_ENTRIES: usize = 8;
    /// This bounds a scan's memory. Further rows are read for each of their matching entries.
    const MOST_KNOWN: usize = 1 << 16;

    fn rules_out(&self, row_key: &[u8], entry: &[u8]) -> bool {
        self.known.get(row_key).is_some_and(|first| first != entry)
    }

    /// `entries` are all the row's, and `entry` is one that matches.
    fn is_first(&mut self, row_key: &[u8], entry: &[u8], entries: &Keys) -> bool {
        let Self { query, known } = self;
        let is_earlier = |other, first| query.compare(other, first).is_lt() && query.matches(other) == Ok(true);
        let first =
            entries.iter().fold(entry, |first, (_, other)| if is_earlier(other, first) { other } else { first });
        if entries.len() > Self::MANY_ENTRIES && known.len() < Self::MOST_KNOWN {
            known.insert(row_key.into(), first.into());
        }
        first == entry
    }
}

#[inline]
pub(crate) async fn get<S: Space, K: UniqueKey>(space: &S, tables: &OpenTables, key: &K) -> Result<Option<K::Row>> {
    let (place, [mut asked, mut scratch]): (_, [Keys; 2]) =
        ((K::Row::__declaration(), K::__NUMBER), Default::default());
    let check = |table: &Table| table.check_readable(K::__NUMBER);
    let write_key = |keys: &mut Keys, prefix| keys.push_with(K::__NUMBER, prefix, |bytes| try_append_key(key, bytes));
    if K::__NUMBER == 0 {
        let decode = |row_key: &[u8], stored: &[u8]| decode_row(row_key, stored, &mut scratch);
        return tables.open_and_get(space, place, check, write_key, &mut asked, decode).await?.1.transpose();
    }
    let found = tables.open_and_get(space, place, check, write_key, &mut asked, |_, row_key| row_key.to_vec()).await?;
    let (table, Some(row_key)) = found else { return Ok(None) };
    let (entry, mut row_keys, mut row) = (table.prefix(K::__NUMBER).strip(asked.key(0)), Keys::default(), None);
    row_keys.push(0, table.prefix(0), &row_key);
    let visit = |_, stored: Option<&[u8]>| {
        row = Some(row_of_entry((K::__NUMBER, entry), (&row_key, stored), &mut scratch)?);
        Ok(())
    };
    space.get(&row_keys, visit).await?;
    Ok(row)
}

pub(crate) async fn count<S: Space, K: TableKey>(space: &S, tables: &OpenTables, query: Selected<K>) -> Result<usize> {
    let table = tables.open(space, K::Row::__declaration()).await?;
    check_query(table, &query)?;
    if let Some(count) = count_entries(space, table, &query).await? {
        return Ok(count);
    }
    let (mut rows, mut count) = (finder((space, table), (&query, &query), Direction::Forward, FETCH_ROWS), Ok(0));
    while count.is_ok() && !rows.is_done() {
        let add = |_: &[u8], row: Result<_>| match (&mut count, row) {
            (Ok(count), Ok(_)) => *count += 1,
            (Ok(_), Err(error)) => count = Err(error),
            (Err(_), _) => {}
        };
        rows.fill(FETCH_ROWS, add).await;
    }
    count
}

/// How many entries match, unless two of them could be one row's. They cannot if they all have the same element.
async fn count_entries<S: Space, K: TableKey>(space: &S, table: &Table, query: &Selected<K>) -> Result<Option<usize>> {
    let each = table.declaration.keys[K::__NUMBER].each.as_ref().filter(|_| is_many_valued::<K>());
    let mut source = space.scan(table.prefix(K::__NUMBER), query, Direction::Forward, FETCH_ROWS);
    let (mut count, mut first, mut element) = (0, None, Vec::new());
    let mut has_first_element = |entry: &[u8], _: &[u8]| {
        element.clear();
        each.is_none_or(|each| {
            (each.copy)(entry, &mut element).is_ok() && *first.get_or_insert_with(|| element.clone()) == element
        })
    };
    while let Some(is_alike) = next(&mut source, &mut has_first_element).await {
        if !is_alike.map_err(|error| located(table.declaration, K::__NUMBER, error))? {
            return Ok(None);
        }
        count += 1;
    }
    Ok(Some(count))
}
