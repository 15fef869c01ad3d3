//! `Eq`, `Ord` and `Hash` for types whose equal values differ in memory.

use crate::field::{Field, sink::Sink, style::Style};
use core::hash::Hasher;

struct Hashing<'a, H>(&'a mut H);

impl<H: Hasher> Sink for Hashing<'_, H> {
    fn put<const N: usize>(&mut self, bytes: [u8; N], mask: u8) {
        self.put_slice(&bytes, mask);
    }

    /// Byte by byte, since equal values may write their bytes in different pieces, which a hasher may tell apart.
    fn put_slice(&mut self, bytes: &[u8], mask: u8) {
        bytes.iter().for_each(|byte| self.0.write_u8(byte ^ mask));
    }

    fn put_escaped(&mut self, bytes: &[u8], mask: u8) {
        self.put_slice(bytes, mask);
    }

    fn escaping(&mut self, _: u8, content: impl FnOnce(&mut Self)) {
        content(self);
    }
}

pub(super) fn hash(value: &impl Field, state: &mut impl Hasher) {
    value.write_field(&mut Hashing(state), Style::INNER);
}

/// Gives a field all of the comparison traits from one comparison, which must be that of its key.
macro_rules! ordered_by {
    ([$($generics:tt)*] $type:ty, |$a:ident, $b:ident| $compare:expr) => {
        impl<$($generics)*> Ord for $type {
            fn cmp(&self, other: &Self) -> core::cmp::Ordering {
                let ($a, $b) = (self, other);
                $compare
            }
        }

        impl<$($generics)*> PartialOrd for $type {
            fn partial_cmp(&self, other: &Self) -> Option<core::cmp::Ordering> {
                Some(self.cmp(other))
            }
        }

        impl<$($generics)*> PartialEq for $type {
            fn eq(&self, other: &Self) -> bool {
                self.cmp(other).is_eq()
            }
        }

        impl<$($generics)*> Eq for $type {}

        impl<$($generics)*> core::hash::Hash for $type {
            fn hash<H: core::hash::Hasher>(&self, state: &mut H) {
                $crate::types::by_key::hash(self, state);
            }
        }
    };
}
pub(super) use ordered_by;
