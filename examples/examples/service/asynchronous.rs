//! The tracker, on any async store. It is `blocking.rs` with `.await` and a commit, and is kept apart to show just that.

use crate::{
    issue::{self, Issue, IssueKey, Status, first},
    request::{Command, Reply, Request},
};
use schottky::Query;
use schottky_table::{AsyncTables, Error, stores::AsyncWriteStore};

pub async fn serve(mut tables: AsyncTables<impl AsyncWriteStore>, request: &Request) -> Result<Reply, Error> {
    let &Request { tenant, limit, done, batch, .. } = request;
    let cursor = request.cursor.as_deref();
    let reply = match &request.command {
        &Command::Seed { count } => {
            tables.migrate::<first::Issue>().await?;
            let end = count.min(done + batch as u64);
            for id in done..end {
                tables.insert(&first::made_up(tenant, id)).await?;
            }
            if end == count { Reply::Done } else { Reply::Unfinished(end) }
        }
        Command::Migrate => {
            let migration = tables.migrate_some::<Issue>(batch).await?;
            if migration.is_done() { Reply::Done } else { Reply::Unfinished(migration.rows_done()) }
        }
        Command::Open(draft) => tables.insert(&draft.issue(tenant)).await.map(|()| Reply::Done)?,
        &Command::Move { id, status } => match tables.get(&IssueKey { tenant, id }).await? {
            Some(issue) => tables.put(&Issue { status, ..issue }).await.map(|_| Reply::Done)?,
            None => Reply::Failed(format!("there is no issue {id}")),
        },
        Command::Newest { statuses } => {
            Reply::Page(tables.page(&issue::newest(tenant, statuses), cursor, limit).await?)
        }
        Command::Labelled { labels } => {
            Reply::Page(tables.page(&issue::labelled(tenant, labels), cursor, limit).await?)
        }
        &Command::Owned { owner } => Reply::Page(tables.page(&issue::owned(tenant, owner), cursor, limit).await?),
        Command::Purge => Reply::Count(tables.delete_where(&issue::newest(tenant, &[Status::Done])).await?),
        Command::Count => Reply::Count(tables.count(&Query::<IssueKey>::all()).await?),
        Command::Verify => match tables.verify::<Issue>().await? {
            report if report.is_sound() => Reply::Count(report.rows() as usize),
            report => Reply::Failed(report.to_string()),
        },
    };
    tables.commit().await.map(|()| reply)
}
