//! Queries: any condition on a key's fields, which reads only the parts of a store where a match can be.
//!
//! Start at `Query`. It needs the feature `alloc`.

// A query is a `tree` of `leaf` conditions, each on the bytes of one column. A `column` makes one through a `target`.
// The key's `shape` splits any bytes into columns, and the `plan` then tells over what `stretch` of keys its answer holds.
// `ranges`, the `seeker` and a `scan` of a `store` all go from stretch to stretch.
mod column;

pub use column::Column;

macro_rules! with_alloc {
    ($($item:item)*) => { $(#[cfg(feature = "alloc")] $item)* };
}

with_alloc! {
    mod leaf;
    mod plan;
    mod ranges;
    mod scan;
    mod search;
    mod seeker;
    mod shape;
    mod store;
    mod stretch;
    mod target;
    mod tree;
    mod typed;

    pub use {
        column::ColumnOf,
        ranges::Ranges,
        scan::Scan,
        seeker::{Seeker, Verdict},
        store::{Direction, ScanError, Store},
        typed::Query,
    };

    /// For `schottky-schema`, which implements `KeyShape` with `split` and `locate`, and makes queries from a `Target`.
    pub(crate) mod private {
        pub use super::{
            shape::{Cut, KeyShape, ShapeRef, Split, care_for, split},
            target::{Place, Target, all},
        };
    }

    /// What the copies of a query share. Without atomics, each has its own.
    #[cfg(target_has_atomic = "ptr")]
    type Shared<T> = alloc::sync::Arc<T>;
    #[cfg(not(target_has_atomic = "ptr"))]
    type Shared<T> = alloc::boxed::Box<T>;
}
