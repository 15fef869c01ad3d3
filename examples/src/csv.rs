//! Reads flights from a CSV file.

use crate::{Row, search::code};
use anyhow::{Context, Result, anyhow, bail, ensure};
use csv::{Reader, ReaderBuilder, StringRecord};
use schottky::{KeyBatch, OrderedKey};
use std::{fmt::Display, fs, path::Path, str::FromStr};

const SAMPLE: &[u8] = include_bytes!("../data/flights-sample.csv");

const COLUMNS: [&str; 5] = ["origin", "dep_delay", "time_hour", "carrier", "flight"];
const DELIMITERS: [u8; 4] = *b",;\t|";

/// The keys of the flights in `file`, or in the bundled sample, sorted.
pub fn sorted_keys<K: OrderedKey>(file: Option<&Path>, key_of: impl Fn(Row) -> K) -> Result<KeyBatch> {
    let Some(path) = file else { return read(SAMPLE, key_of) };
    let keys = fs::read(path).map_err(Into::into).and_then(|text| read(&text, key_of));
    keys.with_context(|| format!("cannot read {}", path.display()))
}

/// The header, and a reader of the rows below it. The header is the line that names the most of our columns with any one
/// delimiter, so a title may stand above it.
fn find_header(text: &[u8]) -> Result<(StringRecord, Reader<&[u8]>)> {
    let reader =
        |delimiter| ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(text);
    let (mut readers, mut best) = (DELIMITERS.map(reader).map(Some), (0, StringRecord::new()));
    // The readers take turns, so that none goes through a whole file for which it has the wrong delimiter.
    while readers.iter().any(Option::is_some) {
        for slot in &mut readers {
            let Some(mut reader) = slot.take() else { continue };
            let Some(line) = reader.records().next().transpose()? else { continue };
            let named = COLUMNS.iter().filter(|name| line.iter().any(|field| is_named(field, name))).count();
            if named == COLUMNS.len() {
                return Ok((line, reader));
            } else if named > best.0 {
                best = (named, line);
            }
            *slot = Some(reader);
        }
    }
    let missing = COLUMNS.iter().find(|name| !best.1.iter().any(|field| is_named(field, name))).unwrap_or(&COLUMNS[0]);
    bail!(
        "no column is named `{missing}`; a line must name {}, with commas, semicolons or tabs between",
        COLUMNS.join(", ")
    )
}

fn is_named(field: &str, name: &str) -> bool {
    field.trim().eq_ignore_ascii_case(name)
}

fn read<K: OrderedKey>(text: &[u8], key_of: impl Fn(Row) -> K) -> Result<KeyBatch> {
    let (header, mut reader) = find_header(text)?;
    let [origin, dep_delay, time_hour, carrier, flight] = COLUMNS.map(|name| Column::find(&header, name));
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
        let mut matching = (0..header.len()).filter(|&index| is_named(&header[index], name));
        match (matching.next(), matching.next()) {
            (Some(index), None) => Ok(Self { name, index }),
            _ => bail!("two columns are named `{name}`"),
        }
    }

    fn parse<T: FromStr<Err: Display>>(&self, row: &StringRecord) -> Result<T> {
        self.parse_with(row, str::parse)
    }

    fn parse_with<T, E: Display>(&self, row: &StringRecord, parse: impl Fn(&str) -> Result<T, E>) -> Result<T> {
        let text = row[self.index].trim();
        // pandas writes 2 as 2.0 in a column that has gaps, or as 2,0 between semicolons.
        let plain = text.strip_suffix(".0").or(text.strip_suffix(",0")).unwrap_or(text);
        parse(plain).map_err(|cause| anyhow!("line {}: {} is {text:?}: {cause}", line_of(row), self.name))
    }
}
