//! The tests, as one program, which links sooner than many.

mod allocation;
mod batch;
mod borrowing;
mod collation;
mod derive;
mod golden;
mod hygiene;
mod mistakes;
mod order;
mod queries;
mod ranges;
mod sizes;
mod types;
