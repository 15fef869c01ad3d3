//! Times tables with secondary indexes on one workload, in turns.
//!
//! To add a contender, implement [`Contender`] and pass its [`Entrant`] to [`race`], after that of [`ByHand`].

mod by_hand;
#[cfg(feature = "native_db")]
mod native;
pub mod ours;
mod race;
#[cfg(feature = "sqlite")]
mod sqlite;
mod workload;

pub use by_hand::ByHand;
#[cfg(feature = "native_db")]
pub use native::NativeDb;
pub use ours::Ours;
pub use race::{Checksum, Entrant, OPERATIONS, Standing, race};
#[cfg(feature = "sqlite")]
pub use sqlite::Sqlite;
pub use workload::{Issue, PAGE_ROWS, issues};

pub type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// A table in memory, with the primary key (tenant, id) and indexes on (tenant, status, created desc), on (created) and,
/// unique, on (tenant, email). Each call but `create` is one transaction.
pub trait Contender: Sized + 'static {
    const NAME: &'static str;

    /// Its own type for a row. Rows to write are converted before the clock starts.
    type Row: From<Issue>;

    fn create() -> Result<Self>;

    /// Fails if a primary key or an email is taken.
    fn insert(&mut self, rows: &[Self::Row]) -> Result;

    /// Replaces rows. Only their status differs.
    fn update(&mut self, rows: &[Self::Row]) -> Result;

    /// Adds to `sum` the row of each (tenant, id) that has one.
    fn get(&mut self, keys: &[(u32, u64)], sum: &mut Checksum) -> Result;

    /// Adds to `sum` the newest [`PAGE_ROWS`] rows of each (tenant, status). Among rows of one age, the least id is first.
    fn page(&mut self, groups: &[(u32, u8)], sum: &mut Checksum) -> Result;

    fn delete(&mut self, keys: &[(u32, u64)]) -> Result;
}
