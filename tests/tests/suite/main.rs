//! The tests, as one program, which links sooner than many.

// One test nests 130 lists.
#![recursion_limit = "512"]

mod adapters;
mod allocation;
mod batch;
mod borrowing;
mod buffers;
mod collation;
mod compact;
mod derive;
mod diagrams;
mod golden;
mod hygiene;
mod keys;
mod mistakes;
mod order;
mod queries;
mod ranges;
mod recursion;
mod sizes;
mod stems;
mod types;
mod wrappers;

// The golden lines name these so, since the check on wasm32 builds them in a crate of its own.
use schottky_tests::{every_type, keys_in_each_order};
