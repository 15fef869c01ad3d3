//! `Eq`, `Ord` and `Hash` for types whose equal values differ in memory.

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
                $crate::field::compare::hash(self, state);
            }
        }

        $crate::field::sorted::ord_field!([$($generics)*] $type);
    };
}
pub(super) use ordered_by;
