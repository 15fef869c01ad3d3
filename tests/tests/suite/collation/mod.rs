//! Collation.
