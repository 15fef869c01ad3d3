//! From keys to values. `walk` goes through a key by its program, and all else is a client of that.

mod explain;
mod reader;
mod rows;
mod trace;
mod walk;

pub use explain::Explanation;
pub use reader::KeyReader;
pub(super) use {
    rows::Rows,
    trace::trace,
    walk::{Check, Client, Event, Stop, Walk},
};
