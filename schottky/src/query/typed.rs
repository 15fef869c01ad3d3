//! The query itself.

use super::{
    ColumnOf, Ranges, Scan, Seeker, Store,
    plan::Plan,
    shape::ShapeRef,
    target::{Target, all},
};
use crate::{
    Error, OrderedKey,
    layout::Slot,
    step::{
        Step,
        chain::{Chain, Visitor},
        condition::Condition,
    },
};
use core::{fmt, marker::PhantomData, ops::Not};

/// A condition on the keys of type `K`.
///
/// A [prefix](crate::step) is one range. A query is any combination of conditions on the fields, and its scan seeks past
/// what cannot match. It works on the bytes of keys, and decodes nothing. It owns its data, and its size is the sum of
/// its conditions.
///
/// ```
/// use schottky::{OrderedKey, Query};
/// use std::collections::BTreeSet;
///
/// #[derive(OrderedKey)]
/// struct Flight { origin: String, #[key(desc, nulls_last)] delay: Option<i32> }
///
/// let flights = [("EWR", Some(90)), ("JFK", Some(5)), ("JFK", Some(75)), ("LGA", None), ("LGA", Some(61))];
/// let index = BTreeSet::from(flights.map(|(origin, delay)| Flight { origin: origin.into(), delay }.to_vec()));
///
/// let f = Query::<Flight>::columns();
/// let late = f.origin.any_of(["JFK", "LGA"]).and(f.delay.within(60..));
/// let mut delays = Vec::new();
/// for key in late.scan(&index) {
///     delays.push(Flight::decode(key?)?.delay);
/// }
/// assert_eq!(delays, [Some(75), Some(61)]);
/// # Ok::<(), schottky::Error>(())
/// ```
#[must_use = "a query does nothing until it scans"]
pub struct Query<K> {
    plan: Plan,
    key: PhantomData<fn() -> K>,
}

impl<K: OrderedKey> Query<K> {
    /// A struct that is `Copy`, with a [`Column`](super::Column) for each field, of the field's name and visibility. A
    /// tuple's are `_0`, `_1`. For an enum it has such a struct for each variant with fields, named in snake case.
    ///
    /// ```
    /// use schottky::{OrderedKey, Query};
    ///
    /// #[derive(OrderedKey)]
    /// enum Event { Login { user: u64 }, PasswordReset(u64) }
    ///
    /// let e = Query::<Event>::columns();
    /// let by_seven = e.login.user.is(7).or(e.password_reset._0.is(7));
    /// assert!(by_seven.matches(Event::PasswordReset(7).to_vec())?);
    /// # Ok::<(), schottky::Error>(())
    /// ```
    #[must_use]
    pub const fn columns() -> K::__Columns {
        K::__COLUMNS
    }

    /// Every key of this type.
    pub fn all() -> Self {
        all(ShapeRef::of::<K>())
    }
}

impl<K> Query<K> {
    pub(super) fn new(plan: Plan) -> Self {
        Self { plan, key: PhantomData }
    }

    /// The keys that both queries match.
    ///
    /// # Panics
    /// If they were made at run time, from different schemas.
    pub fn and(self, other: Self) -> Self {
        Self::new(self.plan.join(other.plan, true))
    }

    /// The keys that either query matches.
    ///
    /// # Panics
    /// As [`and`](Self::and).
    pub fn or(self, other: Self) -> Self {
        Self::new(self.plan.join(other.plan, false))
    }

    /// Only the first match for each value of the fields up to and including `column`, in whichever direction it scans.
    ///
    /// This applies last, to the whole query, and `and`, `or` and `!` keep it. With a variant's field, it leaves the
    /// keys of other variants as they are.
    ///
    /// ```
    /// use schottky::{OrderedKey, Query};
    /// use std::collections::BTreeSet;
    ///
    /// #[derive(OrderedKey)]
    /// struct Version { id: u64, #[key(desc)] time: u64 }
    ///
    /// let key = |(id, time)| Version { id, time }.to_vec();
    /// let versions = BTreeSet::from([(1, 10), (1, 20), (1, 30), (2, 15)].map(key));
    /// let v = Query::<Version>::columns();
    /// let snapshot = v.time.within(..=25).distinct_on(v.id);
    /// assert!(snapshot.scan(&versions).map(Result::unwrap).eq(&[(1, 20), (2, 15)].map(key)));
    /// ```
    ///
    /// # Panics
    /// As [`and`](Self::and).
    pub fn distinct_on(self, column: impl ColumnOf<K>) -> Self {
        self.and(column.__target().distinct())
    }

    /// The part of the query above `key`: the next page, after one that ended with `key`. It never matches more than the
    /// query, wherever `key` comes from. With [`distinct_on`](Self::distinct_on) it passes the key's whole group.
    ///
    /// ```
    /// use schottky::{OrderedKey, Query};
    /// use std::collections::BTreeSet;
    ///
    /// #[derive(OrderedKey)]
    /// struct Post { thread: u32, time: u64 }
    ///
    /// let index: BTreeSet<_> = (0..9).map(|time| Post { thread: 1, time }.to_vec()).collect();
    /// let query = Query::<Post>::columns().time.within(3..);
    /// let page: Vec<_> = query.scan(&index).take(4).collect::<Result<_, _>>()?;
    /// assert_eq!(query.after(page[3]).scan(&index).count(), 2);
    /// # Ok::<(), schottky::Error>(())
    /// ```
    pub fn after(&self, key: impl AsRef<[u8]>) -> Self {
        Self::new(self.plan.beyond(key.as_ref(), super::Direction::Forward))
    }

    /// The part of the query below `key`, or below its group: the next page of a scan in reverse.
    pub fn before(&self, key: impl AsRef<[u8]>) -> Self {
        Self::new(self.plan.beyond(key.as_ref(), super::Direction::Backward))
    }

    /// Whether `key` meets the condition, which takes no account of `distinct_on`. A sibling type's key, whose literals
    /// differ, does not.
    ///
    /// # Errors
    /// If the key does not consist of whole fields. As in [`OrderedKey::prefix_len`], their values are not checked.
    pub fn matches(&self, key: impl AsRef<[u8]>) -> Result<bool, Error> {
        self.plan.matches(key.as_ref())
    }

    /// Ranges that hold every match, in key order and with no overlap. They are made one at a time, since lists on
    /// several fields give one for each combination.
    ///
    /// ```
    /// use schottky::{OrderedKey, Query};
    ///
    /// #[derive(OrderedKey)]
    /// struct Post { thread: u32, time: u64 }
    ///
    /// let p = Query::<Post>::columns();
    /// let query = p.thread.any_of([4, 1]).and(p.time.within(100..));
    /// assert!(query.is_exact());
    /// assert!(query.ranges().eq([1, 4].map(|thread| Post::prefix().thread(thread).time_in(100..).range())));
    /// ```
    pub fn ranges(&self) -> Ranges {
        Ranges::new(self.plan.clone())
    }

    /// Whether the [`ranges`](Self::ranges) hold no key of this type but the rows of a scan. They do for equalities or
    /// lists on the leading fields and then one condition on the next. In other cases this may be false, and it is with
    /// `distinct_on`.
    #[must_use]
    pub fn is_exact(&self) -> bool {
        self.plan.is_exact()
    }

    /// The matching rows of a store, in key order, from either end.
    ///
    /// It steps over a few misses and then seeks. It passes over the keys of sibling types. A damaged key that it cannot
    /// rule out is one `Err`, and the scan goes on; after an error of the store's own, it ends.
    pub fn scan<S: Store<K>>(&self, store: S) -> Scan<K, S> {
        Scan::new(self.plan.clone(), store)
    }

    /// A scan that does no I/O, for a store that is asynchronous or remote.
    pub fn seeker(&self) -> Seeker {
        Seeker::new(self.plan.clone())
    }
}

/// SQL's `NOT`: a NULL that does not meet a condition on values does not meet its opposite either.
impl<K> Not for Query<K> {
    type Output = Self;

    fn not(mut self) -> Self {
        self.plan.negate();
        self
    }
}

/// The `and` of the step's conditions.
impl<K: OrderedKey, S: Step<Key = K>> From<S> for Query<K> {
    fn from(step: S) -> Self {
        struct Conditions<K>(Option<Query<K>>);

        impl<K: OrderedKey> Conditions<K> {
            fn add(&mut self, next: Query<K>) {
                self.0 = Some(self.0.take().into_iter().fold(next, |next, before| before.and(next)));
            }
        }

        impl<K: OrderedKey> Visitor for Conditions<K> {
            fn variant(&mut self, rank: u32) {
                self.add(Target::of_variant(rank));
            }

            fn field(&mut self, slot: &Slot, condition: &impl Condition) {
                self.add(Target::of_slot(slot).meeting(*condition));
            }
        }

        let mut conditions = Conditions(None);
        step.__chain().visit(&mut conditions);
        conditions.0.unwrap_or_else(Self::all)
    }
}

impl<K> Clone for Query<K> {
    fn clone(&self) -> Self {
        Self::new(self.plan.clone())
    }
}

impl<K> fmt::Debug for Query<K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Query").field(&self.plan).finish()
    }
}
