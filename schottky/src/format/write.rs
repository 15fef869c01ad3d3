//! The sink that writes.

use super::{Format, Sink, reader::cold, style::masked};
use crate::{
    kernel::{Cursor, Escape, Number},
    layout::nesting::MAX_RECURSION,
};
use core::{hint::select_unpredictable as select, marker::PhantomData};

const GIVEN_UP: u32 = 1 << 31;

/// Writes bytes at a cursor.
///
/// Format 1's nested values need no second buffer. Escaping only lengthens, so a value is written where its escaped form
/// will go, and then escaped in place. Small parts and plain text are escaped as they are written.
///
/// With `DRAFT` nothing has been measured, and the bytes past the key are free to be written over.
pub(super) struct Writer<'b, F, const DRAFT: bool> {
    cursor: Cursor<'b>,
    /// The mask of the escaped value that is being written, if there is one.
    inside: Option<u8>,
    /// How many bytes are sure to follow the last part of varying length. A store may run on into them, since they are
    /// written later.
    covered: usize,
    /// How many recursive values a draft is inside, with the bit [`GIVEN_UP`] set once it has failed. One
    /// comparison tests both.
    depth: u32,
    format: PhantomData<F>,
}

impl<'b, F: Format, const DRAFT: bool> Writer<'b, F, DRAFT> {
    inlined!(
        pub fn new(cursor: Cursor<'b>, covered: usize) -> Self {
            Self { cursor, inside: None, covered, depth: 0, format: PhantomData }
        }

        /// `None` for a draft that was given up.
        pub fn finish(self) -> Option<Cursor<'b>> {
            if DRAFT && self.depth >= GIVEN_UP { None } else { Some(self.cursor) }
        }

        /// Whether `most` more bytes can be written. If not, the draft is given up.
        fn takes(&mut self, most: usize) -> bool {
            if DRAFT && !self.cursor.has_room(most) {
                cold();
                self.depth |= GIVEN_UP;
                return false;
            }
            true
        }

        fn inside(&self) -> Option<u8> {
            if F::SIZES.escapes_nested { self.inside } else { None }
        }

        /// Runs `write` with no escaping. Inside an escaped value, what it wrote is then escaped in place.
        fn then_escape(&mut self, write: impl FnOnce(&mut Self)) {
            if !F::SIZES.escapes_nested {
                return write(self);
            }
            let (start, inside) = (self.cursor.len(), self.inside.take());
            write(self);
            self.inside = inside;
            if let Some(mask) = inside
                && self.takes(self.cursor.len() - start)
            {
                self.cursor.escape_since(start, mask);
            }
        }
    );
}

impl<F: Format, const DRAFT: bool> Sink for Writer<'_, F, DRAFT> {
    type Format = F;

    inlined!(
        fn put<const N: usize>(&mut self, bytes: [u8; N], mask: u8) {
            match self.inside() {
                None if self.takes(N) => self.cursor.push(masked(bytes, mask)),
                Some(outer) if self.takes(2 * N) => self.cursor.push_array_escaped(masked(bytes, mask), outer),
                _ => {}
            }
        }

        fn put_slice(&mut self, bytes: &[u8], mask: u8) {
            if !self.takes(if self.inside().is_some() { 2 * bytes.len() } else { bytes.len() }) {
                return;
            }
            match self.inside() {
                Some(outer) if mask == 0 => self.cursor.push_escaped::<F::Escape>(bytes, outer),
                _ => self.then_escape(
                    #[inline(always)]
                    |bare| bare.cursor.push_masked(bytes, mask),
                ),
            }
        }

        fn put_escaped<E: Escape>(&mut self, bytes: &[u8], mask: u8) {
            if !self.takes(2 * bytes.len()) {
                return;
            }
            if !self.inside().is_some_and(
                #[inline(always)]
                |outer| mask == 0 && self.cursor.push_plain(bytes, outer),
            ) {
                self.then_escape(
                    #[inline(always)]
                    |bare| bare.cursor.push_escaped::<E>(bytes, mask),
                );
            }
        }

        fn escaping(&mut self, mask: u8, content: impl FnOnce(&mut Self)) {
            self.then_escape(
                #[inline(always)]
                |bare| {
                    bare.inside = Some(mask);
                    content(bare);
                },
            );
        }

        fn put_number(&mut self, number: Number) {
            if !DRAFT && self.covered < 8 {
                self.cursor.push_number(number);
            } else if self.takes(1 + 8) {
                self.cursor.push_number_loosely(number);
            }
        }

        fn put_if<const N: usize>(&mut self, wanted: bool, bytes: [u8; N], mask: u8) {
            match self.inside() {
                None if !DRAFT && self.covered < N => self.cursor.push_if(wanted, masked(bytes, mask)),
                None if self.takes(N) => {
                    self.cursor.push(masked(bytes, mask));
                    self.cursor.back_up(select(wanted, 0, N));
                }
                Some(_) if wanted => self.put(bytes, mask),
                _ => {}
            }
        }

        fn put_escaped_if<E: Escape>(&mut self, wanted: bool, bytes: &[u8], mask: u8) {
            match self.inside() {
                None if self.takes(2 * bytes.len()) => self.cursor.push_escaped_if::<E>(wanted, bytes, mask),
                Some(_) if wanted => self.put_escaped::<E>(bytes, mask),
                _ => {}
            }
        }

        fn costly_text(&mut self, is_too_costly: impl FnOnce() -> bool, content: impl FnOnce(&mut Self)) {
            if DRAFT && is_too_costly() { self.depth |= GIVEN_UP } else { content(self) }
        }

        fn recursive(&mut self, content: impl FnOnce(&mut Self)) {
            if DRAFT && self.depth >= MAX_RECURSION {
                self.depth |= GIVEN_UP;
                return;
            }
            self.depth += u32::from(DRAFT);
            content(self);
            self.depth -= u32::from(DRAFT);
        }
    );
}
