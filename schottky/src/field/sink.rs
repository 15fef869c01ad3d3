//! Where a layout's bytes go: into a cheap upper bound, an exact count, or a buffer.
//!
//! Encoding checks the buffer against the bound, counts exactly only if the buffer is below it, and then writes in
//! one pass. So a short buffer is never touched, and the usual case pays almost nothing for that.

use super::style::{Style, masked};
use crate::{
    Error,
    kernel::{self, Cursor},
};
#[cfg(feature = "alloc")]
use alloc::vec::Vec;
use core::hint::select_unpredictable as select;

/// It sorts below an escaped zero, `00 ff`, so a string comes before every longer one that starts with it.
pub(super) const TERMINATOR: [u8; 2] = [0, 0];

/// Takes the bytes of a layout. Every `mask` is xored onto the bytes after any escaping.
pub trait Sink: Sized {
    /// Bytes of a fixed width.
    fn put<const N: usize>(&mut self, bytes: [u8; N], mask: u8);

    /// Bytes as they are.
    fn put_slice(&mut self, bytes: &[u8], mask: u8);

    /// Bytes with each zero escaped, and no terminator.
    fn put_escaped(&mut self, bytes: &[u8], mask: u8);

    /// Whatever `content` writes, with each zero escaped, and no terminator.
    fn escaping(&mut self, mask: u8, content: impl FnOnce(&mut Self));

    /// [`Self::put`] if `wanted`, where that is too unpredictable for a branch.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn put_if<const N: usize>(&mut self, wanted: bool, bytes: [u8; N], mask: u8) {
        if wanted {
            self.put(bytes, mask);
        }
    }

    /// [`Self::put_escaped`] in the same way. Unwanted bytes must be few, and have no zero among them.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn put_escaped_if(&mut self, wanted: bool, bytes: &[u8], mask: u8) {
        if wanted {
            self.put_escaped(bytes, mask);
        }
    }

    /// Whatever `content` writes, which is `most` bytes at most. It spares the upper bound a costly run.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn at_most(&mut self, most: usize, content: impl FnOnce(&mut Self)) {
        let _ = most;
        content(self);
    }

    /// A whole field that has no `via` and no `collate`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn field<T: super::Field + ?Sized>(&mut self, value: &T, style: Style) {
        value.write_field(self, style);
    }

    /// The tag of a value.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn tag(&mut self, style: Style) {
        self.put([style.present()], 0);
    }

    /// A NULL field.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn null(&mut self, style: Style) {
        self.put([style.null()], 0);
    }

    /// Either tag.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn presence(&mut self, present: bool, style: Style) {
        self.put([style.null() ^ u8::from(present)], 0);
    }

    /// The end of an escaped value.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn terminator(&mut self, mask: u8) {
        self.put(TERMINATOR, mask);
    }

    /// Bytes, escaped and terminated.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn string(&mut self, bytes: &[u8], mask: u8) {
        self.put_escaped(bytes, mask);
        self.terminator(mask);
    }

    /// A field whose payload is what `content` writes, escaped and terminated.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn nested(&mut self, style: Style, content: impl FnOnce(&mut Self)) {
        self.tag(style);
        self.escaping(style.mask(), content);
        self.terminator(style.mask());
    }
}

/// Anything that can be written out whole: a key, a prefix, a field with its order.
pub trait Content {
    /// Whether it is at least eight bytes long and made only of fixed-width parts of up to eight.
    const IN_WORDS: bool = false;

    /// Must write the same bytes each time.
    fn write_to<S: Sink>(&self, sink: &mut S);
}

impl<A: Content, B: Content> Content for (A, B) {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write_to<S: Sink>(&self, sink: &mut S) {
        self.0.write_to(sink);
        self.1.write_to(sink);
    }
}

/// An upper bound that reads no string: it takes every escaped byte for a zero.
#[derive(Default)]
struct Bound {
    len: usize,
    /// Whether the true length may be less.
    loose: bool,
}

impl Bound {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn add(&mut self, len: usize, loose: bool) {
        self.len = self.len.saturating_add(len);
        self.loose |= loose;
    }
}

impl Sink for Bound {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn put<const N: usize>(&mut self, _: [u8; N], _: u8) {
        self.add(N, false);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn put_slice(&mut self, bytes: &[u8], _: u8) {
        self.add(bytes.len(), false);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn put_escaped(&mut self, bytes: &[u8], _: u8) {
        self.add(2 * bytes.len(), true);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn escaping(&mut self, _: u8, content: impl FnOnce(&mut Self)) {
        let mut inner = Self::default();
        content(&mut inner);
        self.add(inner.len.saturating_mul(2), true);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn put_if<const N: usize>(&mut self, _: bool, _: [u8; N], _: u8) {
        self.add(N, true);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn put_escaped_if(&mut self, _: bool, bytes: &[u8], mask: u8) {
        self.put_escaped(bytes, mask);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn at_most(&mut self, most: usize, _: impl FnOnce(&mut Self)) {
        self.add(most, true);
    }
}

/// The exact length. Inside a nested value it also counts the zeros, which will be escaped, and the `ff` bytes, which
/// a mask may turn into zeros for a level further out.
#[derive(Default)]
struct Count {
    len: usize,
    zeros: usize,
    ones: usize,
    nested: bool,
}

impl Count {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn add(&mut self, len: usize, zeros: usize, ones: usize, mask: u8) {
        let (zeros, ones) = if mask == 0 { (zeros, ones) } else { (ones, zeros) };
        self.len += len;
        self.zeros += zeros;
        self.ones += ones;
    }

    /// Escaping adds an `ff` for each zero.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn add_escaped(&mut self, len: usize, zeros: usize, ones: usize, mask: u8) {
        self.add(len + zeros, zeros, ones + zeros, mask);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn if_nested(&self, bytes: &[u8], byte: u8) -> usize {
        match bytes.len() {
            _ if !self.nested => 0,
            ..=16 => bytes.iter().filter(|&&other| other == byte).count(),
            _ => kernel::count(bytes, byte),
        }
    }
}

impl Sink for Count {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn put<const N: usize>(&mut self, bytes: [u8; N], mask: u8) {
        self.put_slice(&bytes, mask);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn put_slice(&mut self, bytes: &[u8], mask: u8) {
        self.add(bytes.len(), self.if_nested(bytes, 0), self.if_nested(bytes, 0xff), mask);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn put_escaped(&mut self, bytes: &[u8], mask: u8) {
        self.add_escaped(bytes.len(), kernel::count_zeros(bytes), self.if_nested(bytes, 0xff), mask);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn escaping(&mut self, mask: u8, content: impl FnOnce(&mut Self)) {
        let mut inner = Self { nested: true, ..Self::default() };
        content(&mut inner);
        self.add_escaped(inner.len, inner.zeros, inner.ones, mask);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn put_if<const N: usize>(&mut self, wanted: bool, bytes: [u8; N], mask: u8) {
        if !self.nested {
            self.len += select(wanted, N, 0);
        } else if wanted {
            self.put(bytes, mask);
        }
    }
}

impl Sink for Cursor<'_> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn put<const N: usize>(&mut self, bytes: [u8; N], mask: u8) {
        self.push(masked(bytes, mask));
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn put_slice(&mut self, bytes: &[u8], mask: u8) {
        self.push_masked(bytes, mask);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn put_escaped(&mut self, bytes: &[u8], mask: u8) {
        self.push_escaped(bytes, mask);
    }

    /// Escaping only ever lengthens, so the content fits where its escaped form will go, and needs no other buffer.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn escaping(&mut self, mask: u8, content: impl FnOnce(&mut Self)) {
        let start = self.len();
        content(self);
        self.escape_since(start, mask);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn put_if<const N: usize>(&mut self, wanted: bool, bytes: [u8; N], mask: u8) {
        self.push_if(wanted, masked(bytes, mask));
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn put_escaped_if(&mut self, wanted: bool, bytes: &[u8], mask: u8) {
        self.push_escaped_if(wanted, bytes, mask);
    }
}

#[inline]
pub(crate) fn exact_len(content: &impl Content) -> usize {
    let mut count = Count::default();
    content.write_to(&mut count);
    count.len
}

/// The exact length, if `room` is too little for it.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn shortfall(content: &impl Content, room: usize) -> Option<usize> {
    #[cold]
    #[inline(never)]
    fn counted(content: &impl Content) -> usize {
        exact_len(content)
    }
    let mut bound = Bound::default();
    content.write_to(&mut bound);
    match bound {
        Bound { len, .. } if len <= room => None,
        Bound { len, loose: false } => Some(len),
        Bound { loose: true, .. } => Some(counted(content)).filter(|&needed| needed > room),
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn push<C: Content>(content: &C, cursor: &mut Cursor<'_>) {
    if C::IN_WORDS { super::words::write(content, cursor) } else { content.write_to(cursor) }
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
