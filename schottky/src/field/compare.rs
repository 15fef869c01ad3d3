//! Comparing and hashing fields by their keys, with no heap.

use super::prelude::*;
use crate::{
    format::{Compact, Frame},
    kernel::Escape,
};
use core::{cmp::Ordering, hash::Hasher};

/// Hands over a compact key byte by byte, since equal values may write their bytes in different pieces.
struct EachByte<T>(T);

impl<T: FnMut(u8)> Sink for EachByte<T> {
    type Format = Compact;

    fn put<const N: usize>(&mut self, bytes: [u8; N], mask: u8) {
        self.put_slice(&bytes, mask);
    }

    fn put_slice(&mut self, bytes: &[u8], mask: u8) {
        bytes.iter().for_each(|byte| self.0(byte ^ mask));
    }

    fn put_escaped<E: Escape>(&mut self, bytes: &[u8], mask: u8) {
        for &byte in bytes {
            match byte {
                0 if E::LEAD == 0 => self.put([byte, E::ADDED], mask),
                _ if byte <= E::LEAD => self.put([E::ADDED, byte], mask),
                _ => self.put([byte], mask),
            }
        }
    }

    fn escaping(&mut self, _: u8, _: impl FnOnce(&mut Self)) {
        unreachable!("a compact key escapes no nested value");
    }
}

fn each_byte(value: &impl Field, take: impl FnMut(u8)) {
    value.write_field(&mut EachByte(take), Frame::KEY.part());
}

pub(crate) fn hash(value: &impl Field, state: &mut impl Hasher) {
    each_byte(value, |byte| state.write_u8(byte));
}

/// The order of two ascending fields. A value can only be written whole, and there may be no heap to hold it. So both
/// are written again for each window of their keys, and only that window is kept and compared.
#[cfg_attr(not(feature = "alloc"), expect(dead_code))]
pub(crate) fn compare<T: Field>(a: &T, b: &T) -> Ordering {
    fn from<T: Field, const WINDOW: usize>(start: usize, a: &T, b: &T) -> Option<Ordering> {
        let (mut window, mut len, mut at, mut order) = ([0; WINDOW], 0_usize, 0_usize, Ordering::Equal);
        each_byte(a, |byte| {
            if let Some(slot) = window.get_mut(len.wrapping_sub(start)) {
                *slot = byte;
            }
            len += 1;
        });
        each_byte(b, |byte| {
            if let Some(other) = window.get(at.wrapping_sub(start)) {
                order = order.then(other.cmp(&byte));
            }
            at += 1;
        });
        // No field is a prefix of another, so two that agree to the end of one are equal.
        (order.is_ne() || len <= start + WINDOW).then_some(order)
    }
    const FIRST: usize = 64;
    const LATER: usize = 16 << 10;
    if let (Some(a), Some(b)) = (a.as_field_string(), b.as_field_string()) {
        return a.cmp(b);
    }
    let later = || (FIRST..).step_by(LATER).find_map(|start| from::<T, LATER>(start, a, b));
    from::<T, FIRST>(0, a, b).or_else(later).unwrap_or(Ordering::Equal)
}
