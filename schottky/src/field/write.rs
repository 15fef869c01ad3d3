//! The sink that writes, and the ways into it.

#[cfg(feature = "alloc")]
use super::measure::exact_len;
use super::{
    measure::shortfall,
    sink::{Content, Sink},
    style::masked,
};
use crate::{Error, kernel::Cursor};
#[cfg(feature = "alloc")]
use alloc::vec::Vec;

/// Writes nested values with no other buffer. Escaping only ever lengthens, so bytes fit where their escaped form will
/// go: they can be written as they are and then escaped in place. Small parts and plain text skip even that.
struct Writer<'c, 'b> {
    cursor: &'c mut Cursor<'b>,
    /// The mask of the escaped value that is being written, if there is one.
    inside: Option<u8>,
}

impl Writer<'_, '_> {
    /// Lets `write` work as if nothing were around it, and then escapes what it wrote if something is.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn then_escape(&mut self, write: impl FnOnce(&mut Self)) {
        let (start, inside) = (self.cursor.len(), self.inside.take());
        write(self);
        self.inside = inside;
        if let Some(mask) = inside {
            self.cursor.escape_since(start, mask);
        }
    }
}

impl Sink for Writer<'_, '_> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn put<const N: usize>(&mut self, bytes: [u8; N], mask: u8) {
        match self.inside {
            None => self.cursor.push(masked(bytes, mask)),
            Some(outer) => self.cursor.push_array_escaped(masked(bytes, mask), outer),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn put_slice(&mut self, bytes: &[u8], mask: u8) {
        match self.inside {
            Some(outer) if mask == 0 => self.cursor.push_escaped(bytes, outer),
            _ => self.then_escape(
                #[inline(always)]
                |bare| bare.cursor.push_masked(bytes, mask),
            ),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn put_escaped(&mut self, bytes: &[u8], mask: u8) {
        if !self.inside.is_some_and(
            #[inline(always)]
            |outer| mask == 0 && self.cursor.push_plain(bytes, outer),
        ) {
            self.then_escape(
                #[inline(always)]
                |bare| bare.cursor.push_escaped(bytes, mask),
            );
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn escaping(&mut self, mask: u8, content: impl FnOnce(&mut Self)) {
        self.then_escape(
            #[inline(always)]
            |bare| {
                bare.inside = Some(mask);
                content(bare);
            },
        );
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn put_if<const N: usize>(&mut self, wanted: bool, bytes: [u8; N], mask: u8) {
        match self.inside {
            None => self.cursor.push_if(wanted, masked(bytes, mask)),
            Some(_) if wanted => self.put(bytes, mask),
            Some(_) => {}
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn put_escaped_if(&mut self, wanted: bool, bytes: &[u8], mask: u8) {
        match self.inside {
            None => self.cursor.push_escaped_if(wanted, bytes, mask),
            Some(_) if wanted => self.put_escaped(bytes, mask),
            Some(_) => {}
        }
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn push<C: Content>(content: &C, cursor: &mut Cursor<'_>) {
    if C::IN_WORDS {
        super::words::write(content, cursor)
    } else {
        content.write_to(&mut Writer { cursor, inside: None })
    }
}

/// Writes `content` to a buffer that is known to hold it.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn write<'b>(content: &impl Content, buffer: &'b mut [u8]) -> &'b [u8] {
    let mut cursor = Cursor::new(buffer);
    push(content, &mut cursor);
    cursor.into_written()
}

/// Writes all of `content`, or nothing.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn encode<'b>(content: &impl Content, buffer: &'b mut [u8]) -> Result<&'b [u8], Error> {
    match shortfall(content, buffer.len()) {
        None => Ok(write(content, buffer)),
        Some(needed) => Err(Error::buffer_too_small(needed)),
    }
}

/// Appends `content`, and grows the vector only if it must.
#[cfg(feature = "alloc")]
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn append(content: &impl Content, out: &mut Vec<u8>) {
    if let Some(needed) = shortfall(content, out.capacity() - out.len()) {
        out.reserve(needed);
    }
    append_reserved(content, out);
}

/// Appends `content` to a vector that is known to have the capacity.
#[cfg(feature = "alloc")]
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn append_reserved(content: &impl Content, out: &mut Vec<u8>) {
    Cursor::append(
        out,
        #[inline(always)]
        |cursor| push(content, cursor),
    );
}

/// A vector of the exact size, since keys are often kept.
#[cfg(feature = "alloc")]
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn to_vec(content: &impl Content) -> Vec<u8> {
    let mut out = Vec::with_capacity(exact_len(content));
    append_reserved(content, &mut out);
    out
}
