//! Where a decoded string goes when it can be neither owned nor borrowed from the key.

use crate::Error;

/// The caller's scratch buffer. As the *mode* of a read, it lets fields borrow, where `Owned` does not.
pub struct Scratch<'de> {
    pub(super) free: &'de mut [u8],
    capacity: usize,
    needed: usize,
    unread: usize,
}

impl<'de> Scratch<'de> {
    inlined!(
        /// Scratch that hands out `buffer` from the front.
        pub fn new(buffer: &'de mut [u8]) -> Self {
            Self { capacity: buffer.len(), free: buffer, needed: 0, unread: 0 }
        }

        /// Runs `read` on a copy. An out-of-line call would otherwise pin the original in memory on the quick path too.
        pub(super) fn detached<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
            let mut copy = Self { free: core::mem::take(&mut self.free), ..*self };
            let value = read(&mut copy);
            *self = copy;
            value
        }
    );

    /// Notes that a string of `len` bytes did not fit, and that `unread` bytes of the key follow it.
    pub(super) fn fell_short(&mut self, len: usize, unread: usize) {
        (self.needed, self.unread) = (self.capacity - self.free.len() + len, unread);
    }

    /// If scratch fell short, adds to `error` a length that is enough: what was needed up to and including the string that
    /// did not fit, and a byte for each later byte of the key but the last `beyond`, which need none.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn explain(&self, error: Error, beyond: usize) -> Error {
        if self.needed == 0 { error } else { error.needing(self.needed + self.unread.saturating_sub(beyond)) }
    }
}
