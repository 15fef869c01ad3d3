//! The seeded rows, and what is asked of them.

use serde::{Deserialize, Serialize};

const ROWS: u64 = 100_000;
const TOUCHED: usize = 20_000;
const PAGES: usize = 2_000;
const TENANTS: u64 = 100;
const STATUSES: u8 = 4;
pub const PAGE_ROWS: usize = 20;

#[derive(Clone, Debug, Hash, Serialize, Deserialize, schottky_table::Row)]
#[table(name = "issues", key = IssueKey(tenant, id))]
#[index(ByStatus(tenant, status, #[key(desc)] created))]
#[index(ByEmail(tenant, email), unique)]
#[index(ByCreated(created))]
pub struct Issue {
    pub tenant: u32,
    pub id: u64,
    pub title: String,
    pub status: u8,
    pub created: i64,
    pub email: String,
}

/// Seeded rows, with ids from 0.
pub fn issues(count: u64) -> Vec<Issue> {
    let mut rng = Rng(1);
    (0..count).map(|id| rng.issue(id)).collect()
}

pub struct Workload {
    pub inserts: Vec<Issue>,
    pub updates: Vec<Issue>,
    pub gets: Vec<(u32, u64)>,
    pub pages: Vec<(u32, u8)>,
    pub deletes: Vec<(u32, u64)>,
}

impl Workload {
    pub fn new() -> Self {
        let (rows, mut rng) = (issues(ROWS), Rng(2));
        let key = |row: &Issue| (row.tenant, row.id);
        let moved_on = |row: &Issue| Issue { status: (row.status + 1) % STATUSES, ..row.clone() };
        Self {
            inserts: rng.shuffled(&rows).cloned().collect(),
            updates: rng.shuffled(&rows).take(TOUCHED).map(moved_on).collect(),
            gets: rng.shuffled(&rows).take(TOUCHED).map(key).collect(),
            pages: rng.shuffled(&rows).take(PAGES).map(|row| (row.tenant, row.status)).collect(),
            deletes: rng.shuffled(&rows).take(TOUCHED).map(key).collect(),
        }
    }
}

/// SplitMix64.
struct Rng(u64);

impl Rng {
    fn below(&mut self, end: u64) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let z = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let z = (z ^ (z >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        (z ^ (z >> 31)) % end
    }

    fn letters(&mut self, least: u64, most: u64) -> String {
        (0..least + self.below(most - least + 1)).map(|_| char::from(b'a' + self.below(26) as u8)).collect()
    }

    fn issue(&mut self, id: u64) -> Issue {
        Issue {
            tenant: self.below(TENANTS) as u32,
            id,
            title: self.letters(32, 48),
            status: self.below(STATUSES.into()) as u8,
            created: 1_700_000_000 + self.below(30_000_000) as i64,
            email: format!("{}{id}@example.org", self.letters(4, 8)),
        }
    }

    fn shuffled<'a>(&mut self, rows: &'a [Issue]) -> impl Iterator<Item = &'a Issue> + use<'a> {
        let mut rows: Vec<_> = rows.iter().collect();
        for last in (1..rows.len()).rev() {
            rows.swap(last, self.below(last as u64 + 1) as usize);
        }
        rows.into_iter()
    }
}
