//! The sinks that measure.
//!
//! Encoding checks the buffer against a cheap bound, and counts exactly only if the buffer is below it. So a short
//! buffer is never touched, and the usual case pays almost nothing for that.

use super::sink::{Content, Sink};
use crate::kernel;
use core::hint::select_unpredictable as select;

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
        // Nested values can grow exponentially with their depth, and so outgrow a 32-bit `usize`.
        self.len = self.len.saturating_add(len);
        self.zeros = self.zeros.saturating_add(zeros);
        self.ones = self.ones.saturating_add(ones);
    }

    /// Escaping adds an `ff` for each zero.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn add_escaped(&mut self, len: usize, zeros: usize, ones: usize, mask: u8) {
        self.add(len.saturating_add(zeros), zeros, ones.saturating_add(zeros), mask);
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
            self.add(select(wanted, N, 0), 0, 0, 0);
        } else if wanted {
            self.put(bytes, mask);
        }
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
