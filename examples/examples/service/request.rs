//! What the tracker can be asked, and what it answers.

use crate::issue::{Issue, Status};
use schottky_table::Page;
use std::time::{SystemTime, UNIX_EPOCH};

/// What one transaction does.
pub struct Request {
    pub command: Command,
    pub tenant: u32,
    pub cursor: Option<String>,
    pub limit: usize,
    /// How much `seed` and `migrate` have done, and how many rows they take at a time.
    pub done: u64,
    pub batch: usize,
}

#[derive(clap::Subcommand)]
pub enum Command {
    /// As the first release: stores made-up issues, with ids from 0
    Seed { count: u64 },
    /// Creates the table, or builds the index that the second release adds. If it is killed, run it again
    Migrate,
    /// Opens an issue
    Open(Draft),
    /// Changes an issue's status
    Move { id: u64, status: Status },
    /// Lists the newest issues in any of these statuses
    Newest {
        #[arg(required = true, value_delimiter = ',')]
        statuses: Vec<Status>,
    },
    /// Lists the issues that have any of these labels
    Labelled {
        #[arg(required = true, value_delimiter = ',')]
        labels: Vec<String>,
    },
    /// Lists someone's issues that are not done
    Owned { owner: u32 },
    /// Deletes the issues that are done
    Purge,
    /// Counts the issues of all tenants
    Count,
    /// Holds every index to every row
    Verify,
}

#[derive(clap::Args)]
pub struct Draft {
    id: u64,
    title: String,
    #[arg(long, default_value_t = 0)]
    owner: u32,
    /// A short name, which no other issue of the tenant may have
    #[arg(long)]
    slug: Option<String>,
    #[arg(long, value_delimiter = ',')]
    labels: Vec<String>,
}

impl Draft {
    pub fn issue(&self, tenant: u32) -> Issue {
        let created = SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |age| age.as_secs() as i64);
        let Self { id, title, owner, slug, labels } = self;
        Issue {
            tenant,
            id: *id,
            title: title.clone(),
            status: Status::Open,
            owner: *owner,
            created,
            slug: slug.clone(),
            labels: labels.clone(),
        }
    }
}

pub enum Reply {
    Done,
    /// So many rows are done, and another transaction must follow.
    Unfinished(u64),
    Count(usize),
    Page(Page<Issue>),
    Failed(String),
}
