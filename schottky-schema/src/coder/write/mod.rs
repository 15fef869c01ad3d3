//! From values to keys. The `writer` lays down columns, and the `encoder` writes any that is more than a plain scalar.

mod encoder;
mod flat;
mod rows;
mod source;
mod writer;

pub use writer::KeyWriter;
pub(super) use {encoder::Encoder, source::Source};
