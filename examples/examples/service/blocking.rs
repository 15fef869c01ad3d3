//! The tracker, on any blocking store.

use crate::{
    issue::{self, Issue, IssueKey, Status, first},
    request::{Command, Reply, Request},
};
use schottky::Query;
use schottky_table::{Error, Tables, stores::WriteStore};

pub fn serve(mut tables: Tables<impl WriteStore>, request: &Request) -> Result<Reply, Error> {
    let &Request { tenant, limit, done, batch, .. } = request;
    let cursor = request.cursor.as_deref();
    Ok(match &request.command {
        &Command::Seed { count } => {
            tables.migrate::<first::Issue>()?;
            let end = count.min(done + batch as u64);
            for id in done..end {
                tables.insert(&first::made_up(tenant, id))?;
            }
            if end == count { Reply::Done } else { Reply::Unfinished(end) }
        }
        Command::Migrate => {
            let migration = tables.migrate_some::<Issue>(batch)?;
            if migration.is_done() { Reply::Done } else { Reply::Unfinished(migration.rows_done()) }
        }
        Command::Open(draft) => tables.insert(&draft.issue(tenant)).map(|()| Reply::Done)?,
        &Command::Move { id, status } => match tables.get(&IssueKey { tenant, id })? {
            Some(issue) => tables.put(&Issue { status, ..issue }).map(|_| Reply::Done)?,
            None => Reply::Failed(format!("there is no issue {id}")),
        },
        Command::Newest { statuses } => Reply::Page(tables.page(&issue::newest(tenant, statuses), cursor, limit)?),
        Command::Labelled { labels } => Reply::Page(tables.page(&issue::labelled(tenant, labels), cursor, limit)?),
        &Command::Owned { owner } => Reply::Page(tables.page(&issue::owned(tenant, owner), cursor, limit)?),
        Command::Purge => Reply::Count(tables.delete_where(&issue::newest(tenant, &[Status::Done]))?),
        Command::Count => Reply::Count(tables.count(&Query::<IssueKey>::all())?),
        Command::Verify => match tables.verify::<Issue>()? {
            report if report.is_sound() => Reply::Count(report.rows() as usize),
            report => Reply::Failed(report.to_string()),
        },
    })
}
