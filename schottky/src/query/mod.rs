//! Queries: any condition on a key's fields, which reads only the parts of a store where a match can be.
//!
//! Start at `Query`. It needs the feature `alloc`.

// What users call.
#[cfg(feature = "alloc")]
mod arguments;
mod column;
#[cfg(feature = "alloc")]
mod cursor;
#[cfg(feature = "alloc")]
mod selected;
#[cfg(feature = "alloc")]
mod selection;
#[cfg(feature = "alloc")]
mod typed;
#[cfg(feature = "alloc")]
mod values;

// A `plan` is a condition and its cursors. The condition is a few `terms`, or a `tree` whose leaves each hold a `partition` of
// one column's values, which a `target` makes. The `order` says what is done with the matches.
#[cfg(feature = "alloc")]
mod order;
#[cfg(feature = "alloc")]
mod partition;
#[cfg(feature = "alloc")]
mod plan;
#[cfg(feature = "alloc")]
mod simplify;
#[cfg(feature = "alloc")]
mod target;
#[cfg(feature = "alloc")]
mod terms;
#[cfg(feature = "alloc")]
mod tree;

// The `key_type` splits any bytes into columns, and a `filter` then tells over what `stretch` of keys its answer holds.
// A `sieve` is a quicker judge of single keys, for the commonest trees.
#[cfg(feature = "alloc")]
mod filter;
#[cfg(feature = "alloc")]
mod key_type;
#[cfg(feature = "alloc")]
mod ranges;
#[cfg(feature = "alloc")]
mod siblings;
#[cfg(feature = "alloc")]
mod sieve;
#[cfg(feature = "alloc")]
mod stretch;

// The `machine` goes from stretch to stretch with no I/O. A `scan`, a `stream` or a `seeker` drives it.
#[cfg(feature = "async")]
mod async_store;
#[cfg(feature = "alloc")]
mod collections;
#[cfg(feature = "async")]
mod limit;
#[cfg(feature = "alloc")]
mod machine;
#[cfg(feature = "alloc")]
mod scan;
#[cfg(feature = "alloc")]
mod seeker;
#[cfg(feature = "alloc")]
mod store;
#[cfg(feature = "async")]
mod stream;

pub use column::Column;

#[cfg(feature = "async")]
pub use async_store::{AsyncStore, Chunk};
#[cfg(feature = "alloc")]
pub use {
    arguments::{ColumnOf, LeadingColumns},
    cursor::Cursor,
    ranges::Ranges,
    scan::Scan,
    seeker::{Seeker, Verdict},
    selection::{Distinct, DistinctLast, Ordered, Selection},
    store::{Direction, ScanError, Store},
    typed::Query,
};

/// For the adapters of stores; for `schottky-table`, which reads a `Selected`; and for `schottky-schema`, which implements
/// `KeyType` and makes queries from a `Target`.
#[cfg(feature = "alloc")]
pub(crate) mod private {
    pub use super::{
        key_type::{Cut, KeyType, KeyTypeRef, Split, split},
        selected::Selected,
        siblings::{columns_before_siblings, skip_mode_for},
        store::Look,
        target::{ColumnSpec, Target, all},
    };
}

/// A part that the clones of a query share. On a target without atomics, each clone has a copy of it.
#[cfg(all(feature = "alloc", target_has_atomic = "ptr"))]
type Shared<T> = alloc::sync::Arc<T>;
#[cfg(all(feature = "alloc", not(target_has_atomic = "ptr")))]
type Shared<T> = alloc::boxed::Box<T>;

/// Takes the value out of a [`Shared`], and copies it only if another query has it too.
#[cfg(feature = "alloc")]
fn unshared<T: Clone>(shared: Shared<T>) -> T {
    #[cfg(target_has_atomic = "ptr")]
    return Shared::unwrap_or_clone(shared);
    #[cfg(not(target_has_atomic = "ptr"))]
    *shared
}
