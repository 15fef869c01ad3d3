//! Keys and ranges in real stores, and the example programs as their users run them.

mod adapters;
mod flights;
mod limits;
#[path = "../support/programs.rs"]
mod programs;
#[path = "../support/ranges.rs"]
mod ranges;
mod service;
mod shards;
mod suite;
mod typed;
