//! The calls on a blocking store.

mod space;

use crate::{
    Migration, Page, Row, TableKey, UniqueKey, Verification,
    contents::Contents,
    error::Result,
    find::{self, Finder, check_query},
    migrate::{self, migrate},
    page::page,
    space::now,
    stores::{ReadStore, WriteStore},
    table::OpenTables,
    verify::verify,
    write::Writer,
};
use schottky::query::{Direction, Selection};
use schottky_schema::Schema;
use space::{Blocking, Entries};

/// The tables in one transaction of a blocking store. It is cheap to make.
///
/// At its first use of a row type it compares that type with the catalog. If they differ, any call that could give or store a
/// wrong result fails with [`NotMigrated`](crate::ErrorKind::NotMigrated). Any call can also fail with the store's own error.
/// A write that is refused for another reason changes nothing.
///
/// The examples here have the `User` of [the crate's](crate), with three rows.
pub struct Tables<S> {
    space: Blocking<S>,
    open: OpenTables,
    writer: Writer,
}

/// An example's set-up, which the docs hide.
macro_rules! example {
    ($($line:literal)*) => {
        concat!(
            "```\n# use {schottky::Query, schottky_table::{ErrorKind, Row, Tables}};\n",
            "# #[derive(Row, serde::Serialize, serde::Deserialize)] #[table(name = \"users\", key = UserKey(id))]\n",
            "# #[index(ByEmail(email), unique)] #[index(ByTeam(team, #[key(desc)] joined))]\n",
            "# struct User { id: u64, email: String, team: u32, joined: i64 }\n",
            "# let mut tables = Tables::new(std::collections::BTreeMap::new()); tables.migrate::<User>()?;\n",
            "# for id in 1..4 { tables.insert(&User { id, email: format!(\"{id}@x.org\"), team: 7, joined: id as i64 })?; }\n",
            $($line, "\n",)*
            "# Ok::<(), schottky_table::Error>(())\n```"
        )
    };
}

impl<S: ReadStore> Tables<S> {
    /// The tables in `store`, which is one of those in [`stores`](crate::stores).
    pub fn new(store: S) -> Self {
        Self { space: Blocking { store, is_broken: false }, open: OpenTables::default(), writer: Writer::default() }
    }

    /// The store.
    pub fn into_inner(self) -> S {
        self.space.store
    }

    /// The row that has this primary key, or this value in a unique index.
    ///
    #[doc = example!(
        "assert_eq!(tables.get(&UserKey { id: 2 })?.unwrap().email, \"2@x.org\");"
        "assert_eq!(tables.get(&ByEmail { email: \"2@x.org\".into() })?.unwrap().id, 2);"
    )]
    ///
    /// # Errors
    /// If the row is damaged, or the index is unfinished.
    #[inline]
    pub fn get<K: UniqueKey>(&self, key: &K) -> Result<Option<K::Row>> {
        now(find::get(&self.space, &self.open, key))
    }

    /// The rows that a query on the primary key or on an index matches, in its order and from either end. Each comes once.
    ///
    /// A damaged row or entry is an `Err` in its place, and the others follow it.
    ///
    #[doc = example!(
        "let team = Query::<ByTeam>::columns().team.is(7);"
        "assert_eq!(tables.find(&team)?.next().unwrap()?.id, 3);"
        "assert_eq!(tables.find(&team)?.next_back().unwrap()?.id, 1);"
    )]
    ///
    /// # Errors
    /// If the index is unfinished, or has `#[each]` and the query has `distinct_on`.
    pub fn find<K: TableKey>(&self, query: &impl Selection<Key = K>) -> Result<Rows<'_, S, K>> {
        let (table, query) = (now(self.open.open(&self.space, K::Row::__declaration()))?, query.__selected());
        check_query(table, &query)?;
        let entries = self.space.entries(table.prefix(K::__NUMBER), &query, Direction::Forward);
        Ok(Rows(Finder::new(&self.space, table, &query, entries)))
    }

    /// How many rows a query matches. It reads them only if several of a row's `#[each]` entries could match.
    ///
    #[doc = example!("assert_eq!(tables.count(&Query::<UserKey>::all())?, 3);")]
    ///
    /// # Errors
    /// As [`find`](Self::find), or if what it reads is damaged.
    pub fn count<K: TableKey>(&self, query: &impl Selection<Key = K>) -> Result<usize> {
        now(find::count(&self.space, &self.open, query.__selected()))
    }

    /// Up to `limit` of a query's rows: the first, or those at a page's `next` or `previous`.
    ///
    /// A cursor is URL-safe text. It never widens the query, so it can come from a client. It holds an entry's key, which
    /// that client can read.
    ///
    #[doc = example!(
        "let team = Query::<ByTeam>::columns().team.is(7);"
        "let first = tables.page(&team, None, 2)?;"
        "let second = tables.page(&team, first.next.as_deref(), 2)?;"
        "assert_eq!((second.rows.len(), second.next), (1, None));"
        "assert_eq!(tables.page(&team, second.previous.as_deref(), 2)?.rows[0].id, first.rows[0].id);"
    )]
    ///
    /// # Errors
    /// As [`find`](Self::find); if one of the rows is damaged; if the cursor is another index's, or older than this one's
    /// last build; or if `limit` is 0.
    pub fn page<K: TableKey>(
        &self,
        query: &impl Selection<Key = K>,
        cursor: Option<&str>,
        limit: usize,
    ) -> Result<Page<K::Row>> {
        now(page(&self.space, &self.open, query.__selected(), cursor, limit))
    }

    /// Holds every index to every row. An unfinished index is held to the rows that its build has passed.
    ///
    #[doc = example!(
        "let report = tables.verify::<User>()?;"
        "assert!(report.is_sound(), \"{report}\");"
    )]
    ///
    /// # Errors
    /// If the type differs from the catalog. Damage is in the report.
    pub fn verify<R: Row>(&self) -> Result<Verification> {
        now(verify::<_, R>(&self.space, &self.open))
    }

    /// The names of the stored tables.
    ///
    #[doc = example!("assert_eq!(tables.table_names()?, [\"users\"]);")]
    ///
    /// # Errors
    /// If the catalog cannot be read.
    pub fn table_names(&self) -> Result<Vec<String>> {
        Ok(now(Contents::read(&self.space))?.table_names())
    }

    /// The schema of each kind of stored key, with its prefix as the literal. With these, the `schottky` command decodes a
    /// dump of the store's keys.
    ///
    #[doc = example!(
        "let schemas = tables.key_schemas()?;"
        "let names: Vec<_> = schemas.iter().filter_map(|schema| schema.name()).collect();"
        "assert_eq!(names, [\"catalog\", \"users\", \"users.ByEmail\", \"users.ByTeam\"]);"
    )]
    ///
    /// # Errors
    /// If the catalog cannot be read.
    pub fn key_schemas(&self) -> Result<Vec<Schema>> {
        now(Contents::read(&self.space))?.key_schemas()
    }
}

impl<S: WriteStore> Tables<S> {
    /// Stores a new row.
    ///
    #[doc = example!(
        "let error = tables.insert(&User { id: 9, email: \"2@x.org\".into(), team: 1, joined: 0 }).unwrap_err();"
        "assert_eq!((error.kind(), error.index()), (ErrorKind::Duplicate, Some(\"ByEmail\")));"
    )]
    ///
    /// # Errors
    /// If its primary key or a unique value is taken, a key is too long for the store, or it does not survive serde.
    pub fn insert<R: Row>(&mut self, row: &R) -> Result<()> {
        now(self.writer.put((&mut self.space, &self.open), row, false)).map(drop)
    }

    /// Stores a row, and gives the one that had its primary key. It touches only the entries that change.
    ///
    #[doc = example!(
        "let user = tables.get(&UserKey { id: 2 })?.unwrap();"
        "assert_eq!(tables.put(&User { team: 8, ..user })?.unwrap().team, 7);"
    )]
    ///
    /// # Errors
    /// As [`insert`](Self::insert) but for the primary key, or if the old row is damaged.
    pub fn put<R: Row>(&mut self, row: &R) -> Result<Option<R>> {
        now(self.writer.put((&mut self.space, &self.open), row, true))
    }

    /// Deletes the row that has this primary key, or this value in a unique index, and gives it.
    ///
    /// By its primary key it also deletes a row that does not decode, and gives `None`. That reads all of each index.
    ///
    #[doc = example!("assert_eq!(tables.delete(&UserKey { id: 2 })?.unwrap().email, \"2@x.org\");")]
    ///
    /// # Errors
    /// If the type differs from the catalog.
    pub fn delete<K: UniqueKey>(&mut self, key: &K) -> Result<Option<K::Row>> {
        now(self.writer.delete((&mut self.space, &self.open), key))
    }

    /// Deletes the rows that [`find`](Self::find) gives, and counts them.
    ///
    #[doc = example!("assert_eq!(tables.delete_where(&Query::<ByTeam>::columns().joined.within(..3))?, 2);")]
    ///
    /// # Errors
    /// As `find`, or if one of the rows is damaged. Then none is deleted.
    pub fn delete_where<K: TableKey>(&mut self, query: &impl Selection<Key = K>) -> Result<usize> {
        now(self.writer.delete_where((&mut self.space, &self.open), query.__selected()))
    }

    /// Creates the table, or brings it up to date with `R`. Call it at start-up: if nothing has changed, it writes nothing.
    ///
    #[doc = example!(
        "#[derive(Row, serde::Serialize, serde::Deserialize)]"
        "#[table(name = \"users\", key = PersonKey(id), removed(joined, ByTeam, ByEmail))]"
        "#[index(ByAddress(email))]"
        "struct Person { id: u64, email: String, team: u32 }"
        ""
        "assert_eq!(tables.migrate::<Person>()?.changes().len(), 4);"
        "assert_eq!(tables.migrate::<User>().unwrap_err().kind(), ErrorKind::Incompatible);"
    )]
    ///
    /// # Errors
    /// It refuses, and changes nothing, if the primary key's bytes would change, a unique index has duplicates, the type lacks
    /// a stored field or index that is not `removed`, a row no longer decodes, or the store holds keys of no table.
    pub fn migrate<R: Row>(&mut self) -> Result<Migration> {
        self.change_catalog(|space| now(migrate::<_, R>(space, None, false)))
    }

    /// Does the work of [`migrate`](Self::migrate) for up to `rows` rows, or fewer at the store's limit. Commit, and call it
    /// again until it is done. After a crash it goes on from the last commit.
    ///
    /// From the first call on, the table takes writes of `R` and of no older type. An unfinished index refuses queries.
    ///
    #[doc = example!("while !tables.migrate_some::<User>(1_000)?.is_done() {}")]
    ///
    /// # Errors
    /// As `migrate`, when it comes to the row at fault. The migration then stays unfinished until the row or the type is
    /// mended. After an error, the transaction can still commit, unless the error is the store's.
    pub fn migrate_some<R: Row>(&mut self, rows: usize) -> Result<Migration> {
        self.change_catalog(|space| now(migrate::<_, R>(space, Some(rows), false)))
    }

    /// Migrates, and makes all of the table's indexes again from its rows.
    ///
    #[doc = example!("assert_eq!(tables.rebuild::<User>()?.rows_done(), 3);")]
    ///
    /// # Errors
    /// As [`migrate`](Self::migrate).
    pub fn rebuild<R: Row>(&mut self) -> Result<Migration> {
        self.change_catalog(|space| now(migrate::<_, R>(space, None, true)))
    }

    /// Starts a [`rebuild`](Self::rebuild) that is too large for one transaction. [`migrate_some`](Self::migrate_some) does it.
    ///
    #[doc = example!(
        "tables.start_rebuild::<User>()?;"
        "while !tables.migrate_some::<User>(1_000)?.is_done() {}"
    )]
    ///
    /// # Errors
    /// As `migrate_some`.
    pub fn start_rebuild<R: Row>(&mut self) -> Result<Migration> {
        self.change_catalog(|space| now(migrate::<_, R>(space, Some(0), true)))
    }

    /// Deletes a table, with its rows and indexes. It also frees a name that a table has been renamed from.
    ///
    #[doc = example!(
        "tables.drop_table(\"users\")?;"
        "assert!(tables.table_names()?.is_empty());"
    )]
    ///
    /// # Errors
    /// If there is no such table.
    pub fn drop_table(&mut self, name: &str) -> Result<()> {
        self.change_catalog(|space| now(migrate::drop_table(space, name))).map(drop)
    }

    fn change_catalog<T>(&mut self, change: impl FnOnce(&mut Blocking<S>) -> T) -> T {
        self.open = OpenTables::default();
        change(&mut self.space)
    }
}

/// The iterator of [`Tables::find`].
#[must_use = "iterators are lazy"]
pub struct Rows<'t, S: ReadStore, K>(Finder<'t, Blocking<S>, Entries<'t, S, K>, K>);

impl<S: ReadStore, K: TableKey> Rows<'_, S, K> {
    #[inline]
    fn next_from(&mut self, direction: Direction) -> Option<Result<K::Row>> {
        let mut found = None;
        self.0.source.direction = direction;
        while found.is_none() && !self.0.is_done() {
            now(self.0.fill(1, |_, row| found = Some(row)));
        }
        found
    }
}

impl<S: ReadStore, K: TableKey> Iterator for Rows<'_, S, K> {
    type Item = Result<K::Row>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        self.next_from(Direction::Forward)
    }

    fn last(mut self) -> Option<Self::Item> {
        self.next_back()
    }
}

impl<S: ReadStore, K: TableKey> DoubleEndedIterator for Rows<'_, S, K> {
    #[inline]
    fn next_back(&mut self) -> Option<Self::Item> {
        self.next_from(Direction::Backward)
    }
}

impl<S> std::fmt::Debug for Tables<S> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Tables").finish_non_exhaustive()
    }
}

impl<S: ReadStore, K> std::fmt::Debug for Rows<'_, S, K> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Rows").finish_non_exhaustive()
    }
}
