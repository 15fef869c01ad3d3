//! The keys of the examples' sample of flights.

use schottky::{KeyBatch, OrderedKey, types::Timestamp};
use schottky_examples::csv;

#[derive(OrderedKey)]
pub struct Flight {
    pub origin: String,
    #[key(desc, nulls_last)]
    pub dep_delay: Option<i32>,
    pub rest: (Timestamp, String, u32),
}

pub fn sample_keys() -> KeyBatch {
    let key_of = |row: schottky_examples::Row| Flight {
        origin: row.origin,
        dep_delay: row.dep_delay,
        rest: (row.time_hour, row.carrier, row.flight),
    };
    csv::sorted_keys(None, key_of).unwrap()
}
