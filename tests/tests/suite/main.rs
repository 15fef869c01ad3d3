//! The tests, as one program, which links sooner than many.

mod batch;
mod collation;
mod derive;
mod hygiene;
mod mistakes;
mod order;
mod ranges;
mod types;
