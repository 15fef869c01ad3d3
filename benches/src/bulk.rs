//! Encoding and sorting all of the flights, and ten times as many.
use crate::harness::median;
use arrow_array::{ArrayRef, Int32Array, Int64Array, StringArray, UInt16Array};
use arrow_row::{RowConverter, SortField};
use arrow_schema::SortOptions;
use schottky::{KeyBatch, OrderedKey, types::Timestamp};
use std::{cmp::Reverse, hint::black_box, sync::Arc, time::Instant};

#[derive(OrderedKey, Clone)]
struct Flight {
    origin: String,
    #[key(desc, nulls_last)]
    delay: Option<i32>,
    hour: Timestamp,
    carrier: String,
    number: u16,
}

/// The flights of 2013, and then the same again for each later year.
fn flights(years: i64) -> Vec<Flight> {
    const YEAR: i64 = 365 * 86_400_000_000;
    let mut text = Vec::new();
    lzma_rs::xz_decompress(&mut &include_bytes!("../../examples/data/flights.csv.xz")[..], &mut text).unwrap();
    let rows: Vec<_> = csv::Reader::from_reader(&text[..]).into_records().map(Result::unwrap).collect();
    let flight = |row: &csv::StringRecord, year: i64| Flight {
        origin: row[3].into(),
        delay: row[0].parse().ok(),
        hour: Timestamp::from_micros(row[4].parse::<Timestamp>().unwrap().micros() + year * YEAR).unwrap(),
        carrier: row[1].into(),
        number: row[2].parse().unwrap(),
    };
    (0..years).flat_map(|year| rows.iter().map(move |row| flight(row, year))).collect()
}

fn columns(flights: &[Flight]) -> Vec<ArrayRef> {
    vec![
        Arc::new(StringArray::from_iter_values(flights.iter().map(|flight| &flight.origin))),
        Arc::new(Int32Array::from_iter(flights.iter().map(|flight| flight.delay))),
        Arc::new(Int64Array::from_iter_values(flights.iter().map(|flight| flight.hour.micros()))),
        Arc::new(StringArray::from_iter_values(flights.iter().map(|flight| &flight.carrier))),
        Arc::new(UInt16Array::from_iter_values(flights.iter().map(|flight| flight.number))),
    ]
}

fn timed<T>(work: impl FnOnce() -> T) -> (f64, T) {
    let start = Instant::now();
    let done = black_box(work());
    (start.elapsed().as_nanos() as f64, done)
}

/// Nanoseconds for schottky, arrow-row and the structs. Neither the columns nor the copy of the structs is timed.
fn round(flights: &[Flight], columns: &[ArrayRef]) -> [f64; 3] {
    let (ours, batch) = timed(|| {
        let mut batch = KeyBatch::with_capacity(flights.len(), 0);
        flights.iter().for_each(|flight| batch.push(flight));
        batch.sort();
        batch
    });
    let (arrow, order) = timed(|| {
        let field = |(at, column): (usize, &ArrayRef)| {
            SortField::new_with_options(
                column.data_type().clone(),
                SortOptions { descending: at == 1, nulls_first: false },
            )
        };
        let converter = RowConverter::new(columns.iter().enumerate().map(field).collect()).unwrap();
        let rows = converter.convert_columns(columns).unwrap();
        let mut order: Vec<_> = rows.iter().map(|row| row.data()).enumerate().collect();
        order.sort_unstable_by_key(|&(_, row)| row);
        order.into_iter().map(|(index, _)| index).collect::<Vec<_>>()
    });
    let mut copy = flights.to_vec();
    let (structs, ()) = timed(|| {
        copy.sort_unstable_by(|a, b| {
            (&a.origin, Reverse(a.delay), a.hour, &a.carrier, a.number).cmp(&(
                &b.origin,
                Reverse(b.delay),
                b.hour,
                &b.carrier,
                b.number,
            ))
        });
    });
    assert!(batch.indexed().map(|(index, _)| index).eq(order));
    assert!(batch.iter().zip(&copy).all(|(key, flight)| key == flight.to_vec()));
    [ours, arrow, structs]
}

pub fn print() {
    println!(
        "| Flights, encoded and sorted | `KeyBatch`, ns per key | arrow-row and a sort | `sort_unstable_by` on structs | Lead |"
    );
    println!("|--:|--:|--:|--:|--:|");
    for (years, rounds) in [(1, 11), (10, 3)] {
        let flights = flights(years);
        let columns = columns(&flights);
        let times: Vec<_> = (0..rounds).map(|_| round(&flights, &columns)).collect();
        let [ours, arrow, structs] =
            [0, 1, 2].map(|who| median(&mut times.iter().map(|ns| ns[who]).collect::<Vec<_>>()) / flights.len() as f64);
        println!("| {} | {ours:.0} | {arrow:.0} | {structs:.0} | {:.2} |", flights.len(), arrow.min(structs) / ours);
    }
}
