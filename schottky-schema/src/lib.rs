//! The schema record.
