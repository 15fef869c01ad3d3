//! Two versions of a row type, each of which can migrate to the other, and the queries that are asked of them.

use super::session::{Session, call};
use crate::{Page, Row, TableKey, error::Result};
use futures_util::TryStreamExt;
use schottky::{OrderedKey, Query, query::Selection};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, OrderedKey, Serialize, Deserialize)]
pub(super) enum Status {
    Open,
    Doing,
    Done,
}

pub(super) type Id = (u32, u64);

/// What both versions have.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Item {
    pub id: Id,
    pub title: String,
    pub status: Status,
    pub created: i64,
    pub due: Option<i64>,
    pub email: Option<String>,
    pub labels: Vec<String>,
}

impl Item {
    /// One that has no unique value in common with that of another id.
    pub fn of(id: Id) -> Self {
        let (title, email, labels) =
            (format!("title {id:?}"), Some(format!("{}@example.org", id.1)), vec!["a".into(), "b".into()]);
        Self { id, title, status: Status::Open, created: id.1 as i64 % 7, due: None, email, labels }
    }
}

#[derive(Clone, Debug)]
pub(super) enum Question {
    IdsFrom(u64),
    /// A tenant's, in these statuses: by status, or else newest first.
    InStatus(u32, Vec<Status>, bool),
    NewestOfEachStatus,
    DueBeforeOrNever(i64),
    WithEmail(u32),
    /// A tenant's or anyone's: by tenant, or else by label.
    Labelled(Option<u32>, Vec<String>, bool),
    Active,
    TitleLongerThan(u32),
}

/// What to do with a query.
pub(super) enum Request<'r> {
    Find { backward: bool },
    Count,
    Page(Option<&'r str>, usize),
    Delete,
}

#[derive(Debug, Default, PartialEq)]
pub(super) struct Answer {
    pub rows: Vec<Item>,
    pub count: usize,
    pub next: Option<String>,
    pub previous: Option<String>,
}

pub(super) trait Version: Row + From<Item> + Into<Item> {
    const IS_NEW: bool;
    fn key(id: Id) -> Self::Key;
    async fn by_email(session: &mut Session<'_>, tenant: u32, email: String, deletes: bool) -> Result<Option<Self>>;
    async fn ask(session: &mut Session<'_>, question: &Question, request: Request<'_>) -> Result<Answer>;
}

async fn answer<K: TableKey<Row: Into<Item>>>(
    session: &mut Session<'_>,
    query: impl Selection<Key = K>,
    request: Request<'_>,
) -> Result<Answer> {
    let of_rows = |rows: Vec<K::Row>| Answer { rows: rows.into_iter().map(Into::into).collect(), ..Answer::default() };
    Ok(match (request, session) {
        (Request::Find { backward: false }, Session::Blocking(tables)) => {
            of_rows(tables.find(&query)?.collect::<Result<_>>()?)
        }
        (Request::Find { backward: true }, Session::Blocking(tables)) => {
            of_rows(tables.find(&query)?.rev().collect::<Result<_>>()?)
        }
        (Request::Find { backward: false }, Session::Async(tables)) => {
            of_rows(tables.find(&query).await?.try_collect().await?)
        }
        (Request::Find { backward: true }, Session::Async(tables)) => {
            of_rows(tables.find_rev(&query).await?.try_collect().await?)
        }
        (Request::Count, session) => Answer { count: call!(session.count(&query))?, ..Answer::default() },
        (Request::Delete, session) => Answer { count: call!(session.delete_where(&query))?, ..Answer::default() },
        (Request::Page(cursor, limit), session) => {
            let Page { rows, next, previous } = call!(session.page(&query, cursor, limit))?;
            Answer { next, previous, ..of_rows(rows) }
        }
    })
}

macro_rules! version {
    ($module:ident, $is_new:literal, $own_field:ident, $(#[$attribute:meta])*) => {
        pub(super) mod $module {
            use super::*;

            #[derive(Row, Serialize, Deserialize)]
            #[serde(deny_unknown_fields)]
            #[table(name = "items", key = ItemKey(tenant, id))]
            #[index(ByStatus(tenant, status, #[key(desc)] created))]
            #[index(ByEmail(tenant, #[each] email), unique)]
            #[index(ByLabel(tenant, #[each] labels))]
            $(#[$attribute])*
            pub(in crate::suite) struct Stored {
                tenant: u32,
                id: u64,
                title: String,
                status: Status,
                created: i64,
                due: Option<i64>,
                email: Option<String>,
                labels: Vec<String>,
                #[serde(default)]
                $own_field: u32,
            }

            impl From<Item> for Stored {
                fn from(Item { id: (tenant, id), title, status, created, due, email, labels }: Item) -> Self {
                    Self { tenant, id, title, status, created, due, email, labels, $own_field: 1 }
                }
            }

            impl From<Stored> for Item {
                fn from(Stored { tenant, id, title, status, created, due, email, labels, .. }: Stored) -> Self {
                    Self { id: (tenant, id), title, status, created, due, email, labels }
                }
            }

            impl Version for Stored {
                const IS_NEW: bool = $is_new;

                fn key((tenant, id): Id) -> ItemKey {
                    ItemKey { tenant, id }
                }

                async fn by_email(session: &mut Session<'_>, tenant: u32, email: String, deletes: bool) -> Result<Option<Self>> {
                    let key = ByEmail { tenant, email };
                    if deletes { call!(session.delete(&key)) } else { call!(session.get(&key)) }
                }

                async fn ask(session: &mut Session<'_>, question: &Question, request: Request<'_>) -> Result<Answer> {
                    let (s, d, l) = (Query::<ByStatus>::columns(), Query::<ByDue>::columns(), Query::<ByLabel>::columns());
                    match question {
                        &Question::IdsFrom(id) => answer(session, Query::<ItemKey>::columns().id.within(id..), request).await,
                        Question::InStatus(tenant, statuses, is_by_status) => {
                            let query = s.tenant.is(*tenant).and(s.status.any_of(statuses));
                            match is_by_status {
                                true => answer(session, query, request).await,
                                false => answer(session, query.order_by(s.created), request).await,
                            }
                        }
                        Question::NewestOfEachStatus => answer(session, Query::all().distinct_on((s.tenant, s.status)), request).await,
                        &Question::DueBeforeOrNever(time) => answer(session, d.due.within(..time).or(d.due.is(None)), request).await,
                        &Question::WithEmail(tenant) => answer(session, Query::<ByEmail>::columns().tenant.is(tenant), request).await,
                        Question::Labelled(tenant, labels, is_by_tenant) => {
                            let tenants = tenant.map_or_else(Query::all, |tenant| l.tenant.is(tenant));
                            let query = tenants.and(l.labels.any_of(labels.iter().map(String::as_str)));
                            match is_by_tenant {
                                true => answer(session, query, request).await,
                                false => answer(session, query.order_by(l.labels), request).await,
                            }
                        }
                        Question::Active => answer(session, Query::<Active>::all(), request).await,
                        &Question::TitleLongerThan(len) => answer(session, Query::<ByLength>::columns().length.within(len + 1..), request).await,
                    }
                }
            }
        }
    };
}

version!(old, false, note,
    #[table(removed(rank, ByTitle))]
    #[index(ByDue(#[key(nulls_last)] due))]
    #[index(Active(#[key(desc)] id), filter = self.status == Status::Open)]
    #[index(ByLength(length: u32 = self.title.len() as u32))]
);
version!(new, true, rank,
    #[table(removed(note))]
    #[index(ByDue(#[key(nulls_first)] due))]
    #[index(Active(#[key(desc)] id), filter = self.status != Status::Done)]
    #[index(ByLength(length: u32 = self.title.len() as u32))]
    #[index(ByTitle(tenant, title), unique)]
);

pub(super) type Old = old::Stored;
pub(super) type New = new::Stored;

impl Question {
    /// The right rows in the right order, by comparing values and never keys.
    pub fn expected(&self, rows: &BTreeMap<Id, Item>, is_new: bool) -> Vec<Item> {
        fn sorted<T: Ord>(rows: &BTreeMap<Id, Item>, place: impl Fn(&Item) -> Option<T>) -> Vec<Item> {
            let mut rows: Vec<_> = rows.values().filter(|row| place(row).is_some()).cloned().collect();
            rows.sort_by_key(place);
            rows
        }
        use std::cmp::Reverse;
        match self {
            Self::IdsFrom(id) => sorted(rows, |row| (row.id.1 >= *id).then_some(row.id)),
            Self::InStatus(tenant, statuses, is_by_status) => sorted(rows, |row| {
                let place = (is_by_status.then_some(row.status), Reverse(row.created), row.id);
                (row.id.0 == *tenant && statuses.contains(&row.status)).then_some(place)
            }),
            Self::NewestOfEachStatus => {
                let mut rows = sorted(rows, |row| Some((row.id.0, row.status, Reverse(row.created), row.id)));
                rows.dedup_by_key(|row| (row.id.0, row.status));
                rows
            }
            Self::DueBeforeOrNever(time) => sorted(rows, |row| {
                row.due.is_none_or(|due| due < *time).then_some((row.due.is_none() != is_new, row.due, row.id))
            }),
            Self::WithEmail(tenant) => sorted(rows, |row| row.email.clone().filter(|_| row.id.0 == *tenant)),
            Self::Labelled(tenant, labels, is_by_tenant) => sorted(rows, |row| {
                let least = row.labels.iter().filter(|label| labels.contains(label)).min()?.clone();
                tenant.is_none_or(|tenant| tenant == row.id.0).then_some((
                    is_by_tenant.then_some(row.id.0),
                    least,
                    row.id.1,
                    row.id.0,
                ))
            }),
            Self::Active => sorted(rows, |row| {
                (row.status == Status::Open || is_new && row.status == Status::Doing)
                    .then_some((Reverse(row.id.1), row.id.0))
            }),
            Self::TitleLongerThan(len) => {
                sorted(rows, |row| (row.title.len() > *len as usize).then_some((row.title.len(), row.id)))
            }
        }
    }
}
