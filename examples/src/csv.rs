//! Reads flights from a CSV file.

use crate::{Row, search::code};
use anyhow::{Context, Result, anyhow, bail, ensure};
use csv::{ReaderBuilder, StringRecord, Trim};
use schottky::{KeyBatch, OrderedKey};
use std::{fmt::Display, fs::File, io::Read, path::Path, str::FromStr};

const SAMPLE: &[u8] = include_bytes!("../data/flights-sample.csv");

/// The keys of the flights in `file`, or in the bundled sample, sorted.
pub fn sorted_keys<K: OrderedKey>(file: Option<&Path>, key_of: impl Fn(Row) -> K) -> Result<KeyBatch> {
    let Some(path) = file else { return read(SAMPLE, key_of) };
    let keys = File::open(path).map_err(Into::into).and_then(|file| read(file, key_of));
    keys.with_context(|| format!("cannot read {}", path.display()))
}

fn read<K: OrderedKey>(input: impl Read, key_of: impl Fn(Row) -> K) -> Result<KeyBatch> {
    let mut reader = ReaderBuilder::new().trim(Trim::Headers).flexible(true).from_reader(input);
    let header = reader.headers()?.clone();
    let [origin, dep_delay, time_hour, carrier, flight] =
        ["origin", "dep_delay", "time_hour", "carrier", "flight"].map(|name| Column::find(&header, name));
    let (origin, dep_delay, time_hour, carrier, flight) = (origin?, dep_delay?, time_hour?, carrier?, flight?);

    let (mut keys, mut lines) = (KeyBatch::new(), Vec::new());
    for row in reader.records() {
        let row = row?;
        if row.as_slice().trim().is_empty() {
            continue;
        }
        ensure!(row.len() == header.len(), "line {} has {} fields, not {}", line_of(&row), row.len(), header.len());
        let is_cancelled = matches!(row[dep_delay.index].trim(), "" | "NA");
        keys.push(&key_of(Row {
            origin: origin.parse_with(&row, code)?,
            dep_delay: if is_cancelled { None } else { Some(dep_delay.parse(&row)?) },
            time_hour: time_hour.parse(&row)?,
            carrier: carrier.parse(&row).map(|code: String| code.to_ascii_uppercase())?,
            flight: flight.parse(&row)?,
        }));
        lines.push(line_of(&row));
    }
    keys.sort();
    // A store would keep one of two equal keys, and the count would be short.
    if let Some(((first, _), (second, _))) = keys.indexed().zip(keys.indexed().skip(1)).find(|(a, b)| a.1 == b.1) {
        bail!("line {} repeats the flight on line {}", lines[second], lines[first]);
    }
    Ok(keys)
}

fn line_of(row: &StringRecord) -> u64 {
    row.position().map_or(0, csv::Position::line)
}

struct Column {
    name: &'static str,
    index: usize,
}

impl Column {
    fn find(header: &StringRecord, name: &'static str) -> Result<Self> {
        let mut matching = (0..header.len()).filter(|&index| header[index].eq_ignore_ascii_case(name));
        match (matching.next(), matching.next()) {
            (Some(index), None) => Ok(Self { name, index }),
            (Some(_), Some(_)) => bail!("two columns are named `{name}`"),
            (None, _) => {
                bail!("no column is named `{name}`; the first line must name the columns, with commas between")
            }
        }
    }

    fn parse<T: FromStr<Err: Display>>(&self, row: &StringRecord) -> Result<T> {
        self.parse_with(row, str::parse)
    }

    fn parse_with<T, E: Display>(&self, row: &StringRecord, parse: impl Fn(&str) -> Result<T, E>) -> Result<T> {
        let text = row[self.index].trim();
        // pandas writes 2 as 2.0 in a column that has gaps.
        let plain = text.strip_suffix(".0").unwrap_or(text);
        parse(plain).map_err(|cause| anyhow!("line {}: {} is {text:?}: {cause}", line_of(row), self.name))
    }
}
