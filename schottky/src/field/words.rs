//! Writing a key of small fixed-width fields a word at a time.
//!
//! Such a key costs what its stores cost, and half of those would be tags. Every length here is a constant once
//! inlined, so what remains is a few shifts and one store for each eight bytes.

use super::{
    sink::{Content, Sink},
    style::masked,
};
use crate::kernel::Cursor;

struct Words<'c, 'b> {
    cursor: &'c mut Cursor<'b>,
    /// The last eight bytes that were put.
    window: u64,
    /// How many of them are not yet stored.
    held: usize,
}

impl Words<'_, '_> {
    /// From one to eight bytes.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn shift_in(&mut self, bytes: &[u8]) {
        let mut word = [0; 8];
        word[8 - bytes.len()..].copy_from_slice(bytes);
        let both = u128::from(self.window) << (8 * bytes.len()) | u128::from(u64::from_be_bytes(word));
        self.window = both as u64;
        self.held += bytes.len();
        if self.held >= 8 {
            self.held -= 8;
            self.cursor.push(((both >> (8 * self.held)) as u64).to_be_bytes());
        }
    }
}

impl Sink for Words<'_, '_> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn put<const N: usize>(&mut self, bytes: [u8; N], mask: u8) {
        for chunk in masked(bytes, mask).chunks(8) {
            self.shift_in(chunk);
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn put_slice(&mut self, bytes: &[u8], mask: u8) {
        for &byte in bytes {
            self.put([byte], mask);
        }
    }

    fn put_escaped(&mut self, _: &[u8], _: u8) {
        unreachable!("a fixed-width layout has nothing to escape");
    }

    fn escaping(&mut self, _: u8, _: impl FnOnce(&mut Self)) {
        unreachable!("a fixed-width layout has nothing to escape");
    }
}

/// Writes content for which [`Content::IN_WORDS`] holds.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn write(content: &impl Content, cursor: &mut Cursor<'_>) {
    let mut words = Words { cursor, window: 0, held: 0 };
    content.write_to(&mut words);
    if words.held > 0 {
        words.cursor.back_up(8 - words.held);
        words.cursor.push(words.window.to_be_bytes());
    }
}
