//! What the examples share: reading and printing flights.

pub mod csv;
mod search;

pub use search::{Report, Search};

/// One flight, as the CSV file has it.
#[derive(Debug)]
pub struct Row {
    /// The airport that it left from.
    pub origin: String,
    /// In minutes. A cancelled flight has none.
    pub dep_delay: Option<i32>,
    /// The hour for which it was scheduled, in UTC.
    pub time_hour: schottky::types::Timestamp,
    /// The airline's code.
    pub carrier: String,
    /// The flight number.
    pub flight: u32,
}
