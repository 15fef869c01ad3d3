//! The arguments and the output of the examples that search flights.

use crate::Row;
use anyhow::{Context, Result};
use std::{collections::BTreeMap, io::Write, path::PathBuf};

/// An airport's or an airline's code, in capitals, so that `jfk` is not counted apart from `JFK`.
pub(crate) fn code(text: &str) -> Result<String, &'static str> {
    let code = text.trim();
    let is_code = !code.is_empty() && code.bytes().all(|byte| byte.is_ascii_alphanumeric());
    is_code.then(|| code.to_ascii_uppercase()).ok_or("a code is ASCII letters and digits")
}

/// Which flights to look for, and where.
#[derive(clap::Args, Debug)]
pub struct Search {
    /// A CSV file with the columns origin, dep_delay, time_hour, carrier and flight [default: a bundled sample]
    pub file: Option<PathBuf>,
    /// The airport's code, or several with commas between
    #[arg(long, default_value = "JFK", value_parser = code, value_delimiter = ',')]
    pub origin: Vec<String>,
    /// The least delay to count, in minutes; an early departure is negative
    #[arg(long, default_value_t = 60, allow_negative_numbers = true)]
    pub min_delay: i32,
    /// Count only the flights of this airline
    #[arg(long, value_parser = code)]
    pub carrier: Option<String>,
}

/// For each airport, the first ten flights of a scan and the count of them all.
pub struct Report {
    airports: BTreeMap<String, (Vec<Row>, usize)>,
    condition: String,
}

impl Report {
    /// A report with no flights yet.
    pub fn new(search: &Search) -> Self {
        let airports = search.origin.iter().map(|origin| (origin.clone(), Default::default())).collect();
        let airline = search.carrier.as_ref().map(|code| format!(", on {code}")).unwrap_or_default();
        Self { airports, condition: format!("a delay of {} minutes or more{airline}", search.min_delay) }
    }

    /// Takes the next flight of the scan.
    pub fn add(&mut self, row: Row) -> Result<()> {
        let (first, count) = self.airports.get_mut(&row.origin).context("the scan gave a flight of another airport")?;
        *count += 1;
        if first.len() < 10 {
            first.push(row);
        }
        Ok(())
    }

    /// Prints it.
    pub fn print(self) -> Result<()> {
        let mut out = std::io::stdout();
        for (origin, (first, count)) in self.airports {
            for Row { dep_delay, time_hour, carrier, flight, .. } in first {
                let delay = dep_delay.map_or("NA".into(), |minutes| minutes.to_string());
                writeln!(out, "{origin} {delay:>5} min  {time_hour}  {carrier} {flight}")?;
            }
            writeln!(out, "{count} flights left {origin} with {}", self.condition)?;
        }
        Ok(())
    }
}
