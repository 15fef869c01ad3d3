//! An issue tracker's row, with each kind of index, and the calls on it.

use crate::{Map, refused};
use schottky::{OrderedKey, Query};
use schottky_schema::Keyspace;
use schottky_table::{ErrorKind, Row, Tables};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, OrderedKey, Serialize, Deserialize)]
pub enum Status {
    Open,
    Doing,
    Done,
}

#[derive(Clone, Debug, PartialEq, Row, Serialize, Deserialize)]
#[table(name = "issues", key = IssueKey(tenant, id))]
#[index(ByStatus(tenant, status, #[key(desc)] created))]
#[index(ByDue(#[key(nulls_last)] due))]
#[index(ByEmail(tenant, #[each] email), unique)]
#[index(ByLabel(tenant, #[each] labels))]
#[index(OpenByOwner(owner), filter = self.status == Status::Open)]
#[index(ByLength(length: u32 = self.title.len() as u32), version = 2)]
pub struct Issue {
    pub tenant: u32,
    pub id: u64,
    pub title: String,
    pub status: Status,
    pub owner: u32,
    pub created: i64,
    pub due: Option<i64>,
    pub email: Option<String>,
    pub labels: Vec<String>,
}

pub fn issue(id: u64) -> Issue {
    Issue {
        tenant: 1,
        id,
        title: format!("issue {id}"),
        status: [Status::Open, Status::Doing, Status::Done][id as usize % 3],
        owner: id as u32 % 2,
        created: 100 + id as i64,
        due: id.is_multiple_of(2).then_some(-(id as i64)),
        email: (id % 4 != 3).then(|| format!("{id}@example.org")),
        labels: ["bug", "ui"][..id as usize % 3].iter().map(|&label| label.into()).collect(),
    }
}

pub fn filled(rows: u64) -> Map {
    let mut tables = Tables::new(Map::new());
    tables.migrate::<Issue>().unwrap();
    (0..rows).for_each(|id| tables.insert(&issue(id)).unwrap());
    tables.into_inner()
}

pub fn ids(rows: impl IntoIterator<Item = Issue>) -> Vec<u64> {
    rows.into_iter().map(|row| row.id).collect()
}

#[test]
fn each_call_does_what_it_says() -> Result<(), schottky_table::Error> {
    let mut map = filled(9);
    let mut tables = Tables::new(&mut map);
    assert!(tables.migrate_some::<Issue>(1_000)?.is_done());
    assert_eq!(tables.put(&Issue { owner: 7, ..issue(0) })?, Some(issue(0)));
    assert_eq!(tables.get(&IssueKey { tenant: 1, id: 7 })?, Some(issue(7)));
    assert_eq!(tables.get(&ByEmail { tenant: 1, email: "8@example.org".into() })?, Some(issue(8)));
    assert_eq!(tables.delete(&IssueKey { tenant: 1, id: 7 })?, Some(issue(7)));

    let s = Query::<ByStatus>::columns();
    let query = s.tenant.is(1).and(s.status.any_of([&Status::Open, &Status::Doing])).order_by(s.created);
    assert_eq!(ids(tables.find(&query)?.map(Result::unwrap)), [6, 4, 3, 1, 0]);
    let mut both_ends = tables.find(&query)?.map(|row| row.unwrap().id);
    assert_eq!([both_ends.next_back(), both_ends.next(), both_ends.next_back()], [Some(0), Some(6), Some(1)]);
    assert!(both_ends.eq([4, 3]));
    assert_eq!(tables.count(&Query::<OpenByOwner>::columns().owner.is(7))?, 1);
    assert_eq!(tables.delete_where(&query)?, 5);
    assert_eq!(tables.rebuild::<Issue>()?.rows_done(), 3);
    assert!(Tables::new(&map).verify::<Issue>()?.is_sound());
    Ok(())
}

#[test]
fn a_refused_write_changes_nothing_and_names_its_index() {
    let mut map = filled(3);
    let before = map.clone();
    let mut tables = Tables::new(&mut map);
    refused(tables.insert(&issue(1)), ErrorKind::Duplicate, &["`IssueKey`", "IssueKey { tenant: 1, id: 1 }"]);
    let error =
        refused(tables.put(&Issue { email: issue(2).email, ..issue(1) }), ErrorKind::Duplicate, &["id: 1", "id: 2"]);
    assert_eq!((error.table(), error.index()), (Some("issues"), Some("ByEmail")));
    assert_eq!(error.row_keys(), [2, 1].map(|id| IssueKey { tenant: 1, id }.to_vec()));
    assert!(map == before);
}

#[test]
fn nothing_is_read_or_written_before_the_table_exists() {
    let mut tables = Tables::new(Map::new());
    refused(tables.put(&issue(1)), ErrorKind::NotMigrated, &["`issues`", "migrate"]);
    refused(tables.get(&IssueKey { tenant: 1, id: 1 }), ErrorKind::NotMigrated, &[]);
    refused(tables.count(&Query::<ByDue>::all()), ErrorKind::NotMigrated, &[]);
    refused(tables.drop_table("issues"), ErrorKind::BadArgument, &["does not exist"]);
    assert!(tables.into_inner().is_empty());
}

#[test]
fn a_cursor_is_for_one_index_and_never_widens_a_query() {
    let map = filled(9);
    let (tables, s) = (Tables::new(&map), Query::<ByStatus>::columns());
    let cursor = tables.page(&Query::<ByStatus>::all(), None, 2).unwrap().next.unwrap();
    assert!(cursor.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte)));
    let done = tables.page(&s.status.is(&Status::Done), Some(&cursor), 9).unwrap();
    assert_eq!((done.previous, done.next, ids(done.rows)), (None, None, vec![8, 5, 2]));

    refused(tables.page(&Query::<ByDue>::all(), Some(&cursor), 2), ErrorKind::BadCursor, &["`ByDue`"]);
    let mistyped = (0..cursor.len())
        .map(|at| format!("{}{}{}", &cursor[..at], if &cursor[at..=at] == "A" { "Q" } else { "A" }, &cursor[at + 1..]));
    for bad in (0..cursor.len()).map(|len| cursor[..len].into()).chain(mistyped).chain(["é %".into()]) {
        refused(tables.page(&Query::<ByStatus>::all(), Some(&bad), 2), ErrorKind::BadCursor, &[]);
    }
    refused(tables.page(&Query::<ByStatus>::all(), None, 0), ErrorKind::BadArgument, &[]);
    assert_eq!(tables.page(&Query::<ByStatus>::all(), None, usize::MAX).unwrap().rows.len(), 9);
}

#[test]
fn cursors_say_what_is_left_after_rows_have_gone() {
    let (mut tables, all, id) = (Tables::new(filled(6)), Query::<IssueKey>::all(), Query::<IssueKey>::columns().id);
    let page = |tables: &Tables<Map>, cursor: &Option<String>| tables.page(&all, cursor.as_deref(), 2).unwrap();
    let first = page(&tables, &None);
    let second = page(&tables, &first.next);

    tables.delete_where(&id.any_of([1, 4, 5])).unwrap();
    let again = page(&tables, &first.next);
    assert_eq!((again.previous.is_some(), again.next, ids(again.rows)), (true, None, vec![2, 3]));
    let past_the_end = page(&tables, &second.next);
    assert_eq!((past_the_end.rows.len(), past_the_end.next), (0, None));
    assert_eq!(ids(page(&tables, &past_the_end.previous).rows), [2, 3]);

    tables.delete_where(&id.is(0)).unwrap();
    assert_eq!(page(&tables, &first.next).previous, None);
    let before_the_start = page(&tables, &second.previous);
    assert_eq!((before_the_start.rows.len(), before_the_start.previous), (0, None));
    assert_eq!(ids(page(&tables, &before_the_start.next).rows), [2, 3]);
}

#[test]
fn distinct_on_is_refused_where_a_row_has_several_entries() {
    let (tables, l) = (Tables::new(filled(3)), Query::<ByLabel>::columns());
    refused(tables.find(&Query::all().distinct_on(l.tenant)), ErrorKind::BadArgument, &["distinct_on", "`ByLabel`"]);
    refused(tables.count(&Query::all().distinct_on_last(l.tenant)), ErrorKind::BadArgument, &[]);
}

#[test]
fn the_stored_schemas_decode_every_key() {
    let map = filled(3);
    let keyspace = Keyspace::new(Tables::new(&map).key_schemas().unwrap()).unwrap();
    let name = |key: &Vec<u8>| keyspace.schema_of(key).unwrap().name().unwrap().to_owned();
    let mut names: Vec<_> = map.keys().map(name).collect();
    names.dedup();
    let indexes =
        ["ByStatus", "ByDue", "ByEmail", "ByLabel", "OpenByOwner", "ByLength"].map(|index| format!("issues.{index}"));
    assert_eq!(names, [&["catalog".into(), "issues".into()][..], &indexes].concat());
}
