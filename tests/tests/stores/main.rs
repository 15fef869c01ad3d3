//! Keys and ranges in real stores, and the example programs as their users run them.

mod adapters;
mod checked;
mod examples;
mod limits;
mod ranges;
mod sample;
mod scans;
mod shards;
mod storekey;
mod suite;
mod tables;
mod typed;
