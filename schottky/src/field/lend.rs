//! The text of a field whose type is known only by its layout.

use super::prelude::*;
use crate::{
    format::Compact,
    kernel::{self, Escape},
};

/// Takes the strings that are written to it, and drops all else.
struct Strings<T>(T);

impl<T: FnMut(&[u8])> Sink for Strings<T> {
    type Format = Compact;

    fn put<const N: usize>(&mut self, _: [u8; N], _: u8) {}

    fn put_slice(&mut self, _: &[u8], _: u8) {}

    fn put_escaped<E: Escape>(&mut self, bytes: &[u8], _: u8) {
        self.0(bytes);
    }

    fn escaping(&mut self, _: u8, _: impl FnOnce(&mut Self)) {}
}

/// Lends `take` the text of a value whose layout is plain text, whatever options, pointers and newtypes are around it.
/// A NULL has none.
#[inline]
pub fn lend_text<T: Field + ?Sized>(value: &T, mut take: impl FnMut(&str)) {
    value.write_field(&mut Strings(|bytes: &[u8]| kernel::utf8(bytes).into_iter().for_each(&mut take)), Style::bare(0));
}
