//! One type for a query and for what its `distinct_on`, `distinct_on_last` and `order_by` give.

use super::{
    Direction, Ranges, Scan, Seeker, Store,
    order::{Arrangement, Grouping},
    plan::Plan,
    target::Target,
};
use crate::{Error, ErrorKind};
use core::{cmp::Ordering, fmt, marker::PhantomData};

/// The rows of a [`Selection`](super::Selection), in their final order.
#[must_use]
pub struct Selected<K> {
    plan: Plan,
    arrangement: Arrangement,
    is_distinct: bool,
    key: PhantomData<fn() -> K>,
}

impl<K> Selected<K> {
    #[inline]
    pub(super) fn in_key_order(plan: Plan) -> Self {
        Self { plan, arrangement: Arrangement::Keys, is_distinct: false, key: PhantomData }
    }

    fn arranged(plan: Plan, column: &Target<K>, arrangement: Arrangement, is_distinct: bool) -> Self {
        let plan =
            if plan.key_type().agrees_with(&column.key_type) { plan } else { plan.refused(ErrorKind::MixedSchemas) };
        Self { plan: plan.arranged(&arrangement), arrangement, is_distinct, key: PhantomData }
    }

    /// For each value of the columns up to `last`, the match that a scan in the direction `pick` comes to first.
    pub(super) fn distinct(plan: Plan, last: &Target<K>, pick: Direction) -> Self {
        // A `raw` column ends its key, so each key is a group. Grouping by prefix would take in longer values too.
        let arrangement = match last.is_raw() {
            true => Arrangement::Keys,
            false => Arrangement::Groups(Grouping { variant: last.variant.clone(), column: last.column, pick }),
        };
        Self::arranged(plan, last, arrangement, true)
    }

    pub(super) fn ordered(plan: Plan, by: &Target<K>) -> Self {
        match by.column {
            _ if !by.variant.is_empty() => Self::in_key_order(plan.refused(ErrorKind::OrderByVariant)),
            0 => Self::arranged(plan, by, Arrangement::Keys, false),
            column => Self::arranged(plan, by, Arrangement::FromColumn(column), false),
        }
    }

    /// Its rows in a store, from either end.
    #[inline]
    pub fn scan<S: Store<K>>(&self, store: S) -> Scan<K, S> {
        Scan::new(&self.plan, &self.arrangement, store)
    }

    /// Its rows in an asynchronous store, from one end.
    #[cfg(feature = "async")]
    pub fn stream<S: super::AsyncStore<K>>(
        &self,
        store: S,
        direction: Direction,
    ) -> impl futures_core::FusedStream<Item = Result<S::Row, S::Error>> + Unpin + use<K, S> {
        super::stream::stream(&self.plan, &self.arrangement, store, direction)
    }

    /// The rows after any bytes, or after their group.
    pub fn after(&self, key: &[u8]) -> Self {
        self.beyond(key, Direction::Forward)
    }

    /// The rows before any bytes, or before their group.
    pub fn before(&self, key: &[u8]) -> Self {
        self.beyond(key, Direction::Backward)
    }

    fn beyond(&self, key: &[u8], direction: Direction) -> Self {
        Self { plan: self.plan.beyond(key, direction), arrangement: self.arrangement.clone(), ..*self }
    }

    /// Whether `key` meets the condition and lies within the cursors, though it may not be the row of its group.
    ///
    /// # Errors
    /// If the key is damaged.
    pub fn matches(&self, key: &[u8]) -> Result<bool, Error> {
        self.plan.matches(key, &self.arrangement)
    }

    /// Which of two sound keys comes first.
    #[must_use]
    pub fn compare(&self, a: &[u8], b: &[u8]) -> Ordering {
        let key_type = self.plan.key_type();
        self.arrangement.sort_key(&key_type, a).cmp(&self.arrangement.sort_key(&key_type, b))
    }

    /// Whether it comes from `distinct_on` or `distinct_on_last`.
    #[must_use]
    pub fn is_distinct(&self) -> bool {
        self.is_distinct
    }

    pub(super) fn ranges(&self) -> Ranges {
        Ranges::new(self.plan.prepare(&self.arrangement))
    }

    pub(super) fn seeker(&self) -> Seeker {
        Seeker::new(&self.plan, &self.arrangement)
    }
}

impl<K> Clone for Selected<K> {
    fn clone(&self) -> Self {
        Self { plan: self.plan.clone(), arrangement: self.arrangement.clone(), ..*self }
    }
}

impl<K> fmt::Debug for Selected<K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.plan.fmt(f)?;
        match &self.arrangement {
            Arrangement::Keys => Ok(()),
            Arrangement::Groups(Grouping { column, .. }) => write!(f, ", up to column {column}"),
            Arrangement::FromColumn(column) => write!(f, ", by column {column}"),
        }
    }
}
