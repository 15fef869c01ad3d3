//! The tests, as one program, which links sooner than many.

mod collation;
mod derive;
mod types;
