//! What `distinct_on`, `distinct_on_last` and `order_by` give.

use super::{Cursor, Query, Ranges, Scan, Seeker, Store, selected::Selected};
use core::fmt;

/// Rows in some order: a [`Query`], a [`Distinct`], a [`DistinctLast`] or an [`Ordered`]. It cannot be implemented
/// outside this crate.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a query",
    note = "start one with `Query::columns()` or `Query::all()`, or make one of a prefix with `Query::from`"
)]
pub trait Selection: sealed::Sealed {
    /// The type whose keys it selects.
    type Key;

    #[doc(hidden)]
    fn __selected(&self) -> Selected<Self::Key>;
}

mod sealed {
    pub trait Sealed {}
}

impl<K> sealed::Sealed for Query<K> {}

impl<K> Selection for Query<K> {
    type Key = K;

    #[inline]
    fn __selected(&self) -> Selected<K> {
        Selected::in_key_order(self.plan.clone())
    }
}

macro_rules! selection {
    ($(#[$attribute:meta])* $name:ident) => {
        $(#[$attribute])*
        ///
        /// It has no `and`, `or` or `!`. Put every condition on the [`Query`], before this step.
        #[must_use = "a query does nothing until it scans"]
        pub struct $name<K>(pub(super) Selected<K>);

        impl<K> $name<K> {
            /// Its rows in a store, from either end, as [`Query::scan`].
            pub fn scan<S: Store<K>>(&self, store: S) -> Scan<K, S> {
                self.0.scan(store)
            }

            /// Its rows in an asynchronous store, from one end, as [`Query::stream`].
            #[cfg(feature = "async")]
            pub fn stream<S: super::AsyncStore<K>>(
                &self,
                store: S,
                direction: super::Direction,
            ) -> impl futures_core::FusedStream<Item = Result<S::Row, S::Error>> + Unpin + use<K, S> {
                self.0.stream(store, direction)
            }

            /// The rows that follow `key`, as [`Query::after`].
            pub fn after(&self, key: impl Cursor<K>) -> Self {
                Self(self.0.after(key.__bytes()))
            }

            /// The rows that come before `key`, as [`Query::before`].
            pub fn before(&self, key: impl Cursor<K>) -> Self {
                Self(self.0.before(key.__bytes()))
            }
        }

        impl<K> sealed::Sealed for $name<K> {}

        impl<K> Selection for $name<K> {
            type Key = K;

            fn __selected(&self) -> Selected<K> {
                self.0.clone()
            }
        }

        impl<K> Clone for $name<K> {
            fn clone(&self) -> Self {
                Self(self.0.clone())
            }
        }

        impl<K> fmt::Debug for $name<K> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_tuple(stringify!($name)).field(&self.0).finish()
            }
        }
    };
}

selection! {
    /// The first match of each group, from [`Query::distinct_on`].
    Distinct
}

selection! {
    /// The last match of each group, from [`Query::distinct_on_last`].
    DistinctLast
}

selection! {
    /// The matches in the order of a later field, from [`Query::order_by`].
    Ordered
}

impl<K> Distinct<K> {
    /// Ranges that hold every row, as [`Query::ranges`]. They hold the other matches of each group too.
    pub fn ranges(&self) -> Ranges {
        self.0.ranges()
    }

    /// A forward scan for which you do the reading, as [`Query::seeker`].
    pub fn seeker(&self) -> Seeker {
        self.0.seeker()
    }
}
