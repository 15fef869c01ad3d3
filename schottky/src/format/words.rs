//! Writing a key of small fixed-width fields a word at a time.
//!
//! Such a key costs what its stores cost, and half of those would be tags. Every length here is a constant once
//! inlined, so what remains is a few shifts, and one store for all the neighbours that fit a word.

use super::{Content, Format, Sink, style::masked};
use crate::kernel::{Cursor, Escape};
use core::marker::PhantomData;

struct Words<'b, F> {
    format: PhantomData<F>,
    cursor: Cursor<'b>,
    /// Bytes that are not yet stored, the first one lowest.
    word: u64,
    held: usize,
}

impl<F> Words<'_, F> {
    inlined!(
        /// From one to eight bytes. They are never split, as those shifts cost more than the store that they save.
        fn add(&mut self, bytes: &[u8]) {
            if self.held + bytes.len() > 8 {
                self.store(true);
            }
            let mut word = [0; 8];
            word[..bytes.len()].copy_from_slice(bytes);
            self.word |= u64::from_le_bytes(word) << (8 * self.held);
            self.held += bytes.len();
        }

        /// With `more`, what is put next will cover the rest of the word.
        fn store(&mut self, more: bool) {
            if more && !self.held.is_power_of_two() {
                self.cursor.push(self.word.to_le_bytes());
                self.cursor.back_up(8 - self.held);
            } else {
                self.cursor.push_masked(&self.word.to_le_bytes()[..self.held], 0);
            }
            (self.word, self.held) = (0, 0);
        }
    );
}

impl<F: Format> Sink for Words<'_, F> {
    type Format = F;

    inlined!(
        fn put<const N: usize>(&mut self, bytes: [u8; N], mask: u8) {
            for chunk in masked(bytes, mask).chunks(8) {
                self.add(chunk);
            }
        }

        fn put_slice(&mut self, bytes: &[u8], mask: u8) {
            for &byte in bytes {
                self.put([byte], mask);
            }
        }
    );

    fn put_escaped<E: Escape>(&mut self, _: &[u8], _: u8) {
        unreachable!("a fixed-width layout has nothing to escape");
    }

    fn escaping(&mut self, _: u8, _: impl FnOnce(&mut Self)) {
        unreachable!("a fixed-width layout has nothing to escape");
    }
}

/// Writes content for which [`Content::IN_WORDS`] holds.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn write<'b, F: Format>(content: &impl Content, cursor: Cursor<'b>) -> Cursor<'b> {
    let mut words = Words::<F> { format: PhantomData, cursor, word: 0, held: 0 };
    content.write_to(&mut words);
    words.store(false);
    words.cursor
}
