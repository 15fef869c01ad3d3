//! The row, in two releases, and the queries on it.

use schottky::{OrderedKey, Query, query::Ordered};
use schottky_table::Row;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, OrderedKey, Serialize, Deserialize, clap::ValueEnum)]
pub enum Status {
    Open,
    Doing,
    Done,
}

#[derive(Row, Serialize, Deserialize)]
#[table(name = "issues", key = IssueKey(tenant, id))]
#[index(ByStatus(tenant, status, #[key(desc)] created))]
#[index(ByLabel(tenant, #[each] labels))]
#[index(BySlug(tenant, #[each] slug), unique)]
#[index(ActiveByOwner(tenant, owner, #[key(desc)] created), filter = self.status != Status::Done)]
pub struct Issue {
    pub tenant: u32,
    pub id: u64,
    pub title: String,
    pub status: Status,
    pub owner: u32,
    pub created: i64,
    pub slug: Option<String>,
    pub labels: Vec<String>,
}

pub fn newest(tenant: u32, statuses: &[Status]) -> Ordered<ByStatus> {
    let s = Query::<ByStatus>::columns();
    s.tenant.is(tenant).and(s.status.any_of(statuses)).order_by(s.created)
}

pub fn labelled(tenant: u32, labels: &[String]) -> Query<ByLabel> {
    let l = Query::<ByLabel>::columns();
    l.tenant.is(tenant).and(l.labels.any_of(labels))
}

pub fn owned(tenant: u32, owner: u32) -> Query<ActiveByOwner> {
    let o = Query::<ActiveByOwner>::columns();
    o.tenant.is(tenant).and(o.owner.is(owner))
}

/// The first release's row, which has no index by owner.
pub mod first {
    use super::{Deserialize, Row, Serialize, Status};

    #[derive(Row, Serialize, Deserialize)]
    #[table(name = "issues", key = IssueKey(tenant, id))]
    #[index(ByStatus(tenant, status, #[key(desc)] created))]
    #[index(ByLabel(tenant, #[each] labels))]
    #[index(BySlug(tenant, #[each] slug), unique)]
    pub struct Issue {
        tenant: u32,
        id: u64,
        title: String,
        status: Status,
        owner: u32,
        created: i64,
        slug: Option<String>,
        labels: Vec<String>,
    }

    pub fn made_up(tenant: u32, id: u64) -> Issue {
        let status = [Status::Open, Status::Doing, Status::Done][(id % 3) as usize];
        let labels = [("bug", 2), ("ui", 5)].into_iter().filter(|(_, every)| id.is_multiple_of(*every));
        let labels = labels.map(|(label, _)| label.into()).collect();
        Issue {
            tenant,
            id,
            title: format!("Issue {id}"),
            status,
            owner: (id % 50) as u32,
            created: id as i64,
            slug: None,
            labels,
        }
    }
}
