//! The flights index: its key, its query and its report. The examples put it in different stores.

pub mod csv;
#[cfg(feature = "etcd")]
pub mod etcd;

use anyhow::Result;
use schottky::{KeyRange, OrderedKey, types::Timestamp};
use std::{io::Write, path::PathBuf, str::FromStr};

/// The whole row is in the key, so the index needs no values.
#[derive(OrderedKey, Debug)]
pub struct Flight {
    /// The airport that it left from.
    pub origin: String,
    /// In minutes, the worst first. A cancelled flight has none.
    #[key(desc, nulls_last)]
    pub dep_delay: Option<i32>,
    /// The hour for which it was scheduled, in UTC.
    pub time_hour: Timestamp,
    /// The airline's code.
    pub carrier: String,
    /// The flight number.
    pub flight: u32,
}

/// An airport's code, in capitals, so that `jfk` is not counted apart from `JFK`.
#[derive(Clone, Debug)]
pub struct Airport(String);

impl FromStr for Airport {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let is_code = !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_alphanumeric());
        is_code.then(|| Self(text.to_ascii_uppercase())).ok_or("an airport's code is ASCII letters and digits")
    }
}

/// Finds the worst departure delays from one airport.
#[derive(clap::Parser, Debug)]
pub struct Query {
    /// A CSV file with the columns origin, dep_delay, time_hour, carrier and flight [default: a bundled sample]
    pub file: Option<PathBuf>,
    /// The airport's code
    #[arg(long, default_value = "JFK")]
    pub origin: Airport,
    /// The least delay to count, in minutes; an early departure is negative
    #[arg(long, default_value_t = 60, allow_negative_numbers = true)]
    pub min_delay: i32,
}

impl Query {
    /// The keys of the matching flights. The compiler checks the fields, their order and their types.
    pub fn range(&self) -> KeyRange {
        Flight::prefix().origin(&self.origin.0).dep_delay_in(self.min_delay..).range()
    }
}

/// Prints the first ten keys of a scan, and counts them all.
#[derive(Default)]
pub struct Report {
    count: usize,
}

impl Report {
    /// Takes the next key of the scan.
    pub fn add(&mut self, key: &[u8]) -> Result<()> {
        if self.count < 10 {
            let Flight { origin, dep_delay, time_hour, carrier, flight } = Flight::decode(key)?;
            let delay = dep_delay.map_or("NA".into(), |minutes| minutes.to_string());
            writeln!(std::io::stdout(), "{origin} {delay:>5} min  {time_hour}  {carrier} {flight}")?;
        }
        self.count += 1;
        Ok(())
    }

    /// Prints the count.
    pub fn finish(self, Query { origin: Airport(origin), min_delay, .. }: &Query) -> Result<()> {
        let count = self.count;
        Ok(writeln!(std::io::stdout(), "{count} flights left {origin} with a delay of {min_delay} minutes or more")?)
    }
}
