//! The tests of the schema record and of the command.

mod agreement;
mod check;
mod coder;
mod columns;
mod command;
mod file;
mod guard;
mod properties;
mod strategies;

use schottky_schema::{Coder, Schema};

#[track_caller]
fn schema(columns: &str) -> Schema {
    columns.parse().unwrap()
}

#[track_caller]
fn coder(columns: &str) -> Coder {
    Coder::new(&schema(columns)).unwrap()
}
