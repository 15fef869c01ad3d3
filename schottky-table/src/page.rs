//! Pages, and the cursors between them.

use crate::{
    ErrorKind, Row, TableKey,
    error::Result,
    find::{check_query, finder, is_many_valued},
    keys::{Keys, Prefix},
    space::Space,
    table::{OpenTables, Table},
};
use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use schottky::{
    __private::Selected,
    query::Direction::{self, Backward, Forward},
};
use sha2::{Digest, Sha256};

/// Some of a query's rows, from [`Tables::page`](crate::Tables::page).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Page<R> {
    /// In the query's order, whichever cursor led here.
    pub rows: Vec<R>,
    /// The cursor of the rows that follow, if any does.
    pub next: Option<String>,
    /// The cursor of the rows that come before, if any does.
    pub previous: Option<String>,
}

/// Where a page starts, and which way it is read. With no key, it starts at the query's end.
struct Cursor<'k> {
    direction: Direction,
    key: Option<&'k [u8]>,
}

const CHECK_LEN: usize = 4;

/// Ties a cursor to one build of one index, and shows if it was cut or mistyped. It is no secret: a cursor is only a place.
fn check_of(table: &Table, number: usize, body: &[u8]) -> [u8; CHECK_LEN] {
    let name = if number == 0 { table.declaration.name } else { table.declaration.keys[number].name };
    let digest =
        Sha256::new().chain_update(table.prefix(number).bytes()).chain_update(name).chain_update(body).finalize();
    std::array::from_fn(|at| digest[at])
}

impl<'k> Cursor<'k> {
    fn read(body: &'k [u8]) -> Option<Self> {
        let (&kind @ 0..4, key) = body.split_first()? else { return None };
        Some(Self { direction: if kind & 1 == 0 { Forward } else { Backward }, key: (kind & 2 != 0).then_some(key) })
    }

    fn text(&self, table: &Table, number: usize) -> String {
        let kind = u8::from(self.direction == Backward) | u8::from(self.key.is_some()) << 1;
        let mut bytes = [&[0; CHECK_LEN][..], &[kind], self.key.unwrap_or_default()].concat();
        let check = check_of(table, number, &bytes[CHECK_LEN..]);
        bytes[..CHECK_LEN].copy_from_slice(&check);
        BASE64_URL_SAFE_NO_PAD.encode(bytes)
    }

    fn rest_of<K>(&self, query: &Selected<K>) -> Option<Selected<K>> {
        self.key.map(|key| if self.direction == Forward { query.after(key) } else { query.before(key) })
    }
}

pub(crate) async fn page<S: Space, K: TableKey>(
    space: &S,
    tables: &OpenTables,
    query: Selected<K>,
    cursor: Option<&str>,
    limit: usize,
) -> Result<Page<K::Row>> {
    let (declaration, number) = (K::Row::__declaration(), K::__NUMBER);
    if limit == 0 {
        return Err(declaration.key_error(number, ErrorKind::BadArgument, "a page must have room for a row"));
    }
    let bad_cursor = || {
        declaration.key_error(
            number,
            ErrorKind::BadCursor,
            "the cursor is not from this index as it is now; start again with none",
        )
    };
    let bytes = cursor.map(|text| BASE64_URL_SAFE_NO_PAD.decode(text).map_err(|_| bad_cursor())).transpose()?;
    let parts = bytes.as_ref().map(|bytes| bytes.split_at_checked(CHECK_LEN).ok_or_else(bad_cursor)).transpose()?;
    let start = parts.map_or(Some(Cursor { direction: Forward, key: None }), |(_, body)| Cursor::read(body));
    let start = start.ok_or_else(bad_cursor)?;
    let check = |table: &Table| {
        check_query(table, &query)?;
        if parts.is_some_and(|(check, body)| check != check_of(table, number, body)) {
            Err(bad_cursor())
        } else {
            Ok(())
        }
    };
    let (table, cursor_entry) = match start.key {
        Some(key) => {
            let write_key = |keys: &mut Keys, prefix: Prefix| {
                keys.push(number, prefix, key);
                Ok(())
            };
            tables.open_and_get(space, (declaration, number), check, write_key, &mut Keys::default(), |_, _| ()).await?
        }
        None => tables.open(space, declaration).await.and_then(|table| check(table).map(|()| (table, None)))?,
    };

    let Read { mut rows, near, far, goes_on } = read((space, table), &query, &start, limit).await?;
    let onward = Cursor { direction: start.direction, key: Some(&far) };
    let back = Cursor { direction: if start.direction == Forward { Backward } else { Forward }, key: near.as_deref() };
    // If the cursor's own entry is still stored, a row lies behind this page, and no scan is needed to learn that. Not so
    // when reading a many-valued index backward: that entry may be a later one of a row that is given earlier.
    let is_witness = cursor_entry.is_some() && (start.direction == Forward || !is_many_valued::<K>());
    let goes_back = match start.key {
        None => false,
        Some(key) if is_witness && query.matches(key) == Ok(true) => true,
        Some(_) => {
            let behind = back.rest_of(&query);
            finder((space, table), (&query, behind.as_ref().unwrap_or(&query)), Forward, 1).has_more().await?
        }
    };
    let [onward, back] =
        [(goes_on, onward), (goes_back, back)].map(|(exists, to)| exists.then(|| to.text(table, number)));
    Ok(if start.direction == Forward {
        Page { rows, next: onward, previous: back }
    } else {
        rows.reverse();
        Page { rows, next: back, previous: onward }
    })
}

/// A page's rows in the order of reading, with the entries of the first and the last.
struct Read<R> {
    rows: Vec<R>,
    near: Option<Vec<u8>>,
    far: Vec<u8>,
    goes_on: bool,
}

async fn read<S: Space, K: TableKey>(
    place: (&S, &Table),
    query: &Selected<K>,
    start: &Cursor<'_>,
    limit: usize,
) -> Result<Read<K::Row>> {
    let (rest, wanted) = (start.rest_of(query), limit.saturating_add(1));
    let mut finder = finder(place, (query, rest.as_ref().unwrap_or(query)), start.direction, wanted);
    let (mut read, mut failure) =
        (Read { rows: Vec::with_capacity(limit.min(64)), near: None, far: Vec::new(), goes_on: false }, None);
    while read.rows.len() < limit && !finder.is_done() {
        // An entry shows that a row follows, unless rows have several: then one more row is fetched with the others.
        let most = if is_many_valued::<K>() { wanted } else { limit - read.rows.len() };
        let add = |entry: &[u8], row: Result<K::Row>| match row {
            Err(error) if read.rows.len() < limit || error.kind() != ErrorKind::Damaged => {
                _ = failure.get_or_insert(error)
            }
            Ok(row) if read.rows.len() < limit => {
                read.rows.push(row);
                if start.key.is_some() && read.near.is_none() {
                    read.near = Some(entry.into());
                }
                if read.rows.len() == limit {
                    read.far = entry.into();
                }
            }
            _ => read.goes_on = true,
        };
        finder.fill(most, add).await;
        failure.take().map_or(Ok(()), Err)?;
    }
    read.goes_on = read.goes_on || finder.has_more().await?;
    Ok(read)
}
