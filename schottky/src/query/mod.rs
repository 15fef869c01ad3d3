//! Queries: any condition on a key's fields, which reads only the parts of a store where a match can be.
//!
//! Start at `Query`. It needs the feature `alloc`.

// A query is a `tree` of `leaf` conditions, each on the bytes of one column. A `column` makes one through a `target`.
// The key's `shape` splits any bytes into columns, and the `plan` then tells over what `stretch` of keys its answer holds.
// `ranges`, the `seeker` and a `scan` of a `store` all go from stretch to stretch.
mod column;
#[cfg(feature = "alloc")]
mod leaf;
#[cfg(feature = "alloc")]
mod plan;
#[cfg(feature = "alloc")]
mod ranges;
#[cfg(feature = "alloc")]
mod scan;
#[cfg(feature = "alloc")]
mod search;
#[cfg(feature = "alloc")]
mod seeker;
#[cfg(feature = "alloc")]
mod shape;
#[cfg(feature = "alloc")]
mod store;
#[cfg(feature = "alloc")]
mod stretch;
#[cfg(feature = "alloc")]
mod target;
#[cfg(feature = "alloc")]
mod tree;
#[cfg(feature = "alloc")]
mod typed;

pub use column::Column;

#[cfg(feature = "alloc")]
pub use {
    column::ColumnOf,
    ranges::Ranges,
    scan::Scan,
    seeker::{Seeker, Verdict},
    store::{Direction, ScanError, Store},
    typed::Query,
};

/// For `schottky-schema`, which implements `KeyShape` with `split` and `locate`, and makes queries from a `Target`.
#[cfg(feature = "alloc")]
pub(crate) mod private {
    pub use super::{
        shape::{Cut, KeyShape, ShapeRef, Split, care_for, split},
        target::{Place, Target, all},
    };
}

/// What the copies of a query share. Without atomics, each has its own.
#[cfg(all(feature = "alloc", target_has_atomic = "ptr"))]
type Shared<T> = alloc::sync::Arc<T>;
#[cfg(all(feature = "alloc", not(target_has_atomic = "ptr")))]
type Shared<T> = alloc::boxed::Box<T>;
