//! Encoding and sorting all of the flights, and ten times as many.
use arrow_array::{ArrayRef, Int32Array, Int64Array, StringArray, UInt16Array};
use arrow_row::{RowConverter, SortField};
use arrow_schema::SortOptions;
use rayon::prelude::*;
use schottky::{KeyBatch, OrderedKey};
use schottky_benches::{
    flights::{Flight, flights},
    medians, timed,
};
use std::{cmp::Reverse, sync::Arc};

fn columns(flights: &[Flight]) -> Vec<ArrayRef> {
    vec![
        Arc::new(StringArray::from_iter_values(flights.iter().map(|flight| &flight.origin))),
        Arc::new(Int32Array::from_iter(flights.iter().map(|flight| flight.delay))),
        Arc::new(Int64Array::from_iter_values(flights.iter().map(|flight| flight.hour.micros()))),
        Arc::new(StringArray::from_iter_values(flights.iter().map(|flight| &flight.carrier))),
        Arc::new(UInt16Array::from_iter_values(flights.iter().map(|flight| flight.number))),
    ]
}

/// Nanoseconds for schottky on one core and on all, arrow-row and the structs. Neither the columns nor the copy of the
/// structs is timed.
fn round(flights: &[Flight], columns: &[ArrayRef]) -> [f64; 4] {
    let (ours, batch) = timed(|| {
        let mut batch = KeyBatch::with_capacity(flights.len(), 0);
        flights.iter().for_each(|flight| batch.push(flight));
        batch.sort();
        batch
    });
    let (parallel, same) = timed(|| {
        let mut batch: KeyBatch = flights.par_iter().map(Flight::borrowed).collect();
        batch.par_sort();
        batch
    });
    assert!(batch.indexed().eq(same.indexed()));
    drop(same);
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
    [ours, parallel, arrow, structs]
}

fn main() {
    println!("| Flights, ns per key | `KeyBatch` | On all cores | arrow-row and a sort | Sorting structs | Lead |");
    println!("|--:|--:|--:|--:|--:|--:|");
    for (years, rounds) in [(1, 11), (10, 3)] {
        let flights = flights(years);
        let columns = columns(&flights);
        let [ours, parallel, arrow, structs] =
            medians(rounds, || round(&flights, &columns)).map(|ns| ns / flights.len() as f64);
        let lead = arrow.min(structs) / ours;
        println!("| {} | {ours:.0} | {parallel:.0} | {arrow:.0} | {structs:.0} | **{lead:.2}** |", flights.len());
    }
}
