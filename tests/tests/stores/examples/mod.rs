//! The example programs. Their tests are here so that the examples' own build needs nothing more.

mod documents;
mod flights;
mod programs;
mod service;
mod tracker;
