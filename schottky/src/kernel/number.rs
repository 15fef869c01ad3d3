//! A number of up to nine bytes, in the forms that each way of storing it needs.

use super::{moves::store, pick::pick_pointer};
use core::mem::MaybeUninit;

/// A first byte and a *body* of up to eight more, whose length is too unpredictable for a branch. Each way of storing it
/// reads one of the two words, and the optimiser drops the work of making the other.
#[derive(Clone, Copy)]
pub struct Number {
    /// The first byte.
    pub head: u8,
    /// A big-endian word that starts with the body.
    pub body_first: u64,
    /// A big-endian word that ends with the body.
    pub body_last: u64,
    /// The body's length.
    pub body_len: usize,
    /// The most that `body_len` can be for this type: a constant.
    pub most: usize,
}

impl Number {
    /// Stores just the number's bytes, on any CPU. `body_len` must be at most `most`, which must be at most 8, and `dst`
    /// must be valid for one byte more than the body.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) unsafe fn store_in_pieces(self, dst: *mut u8) {
        let Self { head, body_first, body_last, body_len, most } = self;
        let mut discarded = MaybeUninit::<[u8; 4]>::uninit();
        let (discarded, end) = (discarded.as_mut_ptr().cast::<u8>(), dst.wrapping_add(1 + body_len));
        // SAFETY: a move is aimed at `dst` only if it lies within the number. Together they cover the body, and `head`
        // replaces what they spill before it.
        unsafe {
            if most > 4 {
                store(((body_first >> 32) as u32).to_be(), pick_pointer(body_len >= 4, dst.wrapping_add(1), discarded));
            }
            if most > 2 {
                store((body_last as u32).to_be(), pick_pointer(body_len >= 3, end.wrapping_sub(4), discarded));
            }
            store((body_last as u16).to_be(), pick_pointer(body_len >= 1, end.wrapping_sub(2), discarded));
            dst.write(head);
        }
    }
}
