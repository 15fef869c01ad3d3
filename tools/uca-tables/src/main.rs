//! Generates the collation tables.

fn main() {}
