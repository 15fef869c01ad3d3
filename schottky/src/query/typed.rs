//! The query itself.

use super::{
    ColumnOf, Cursor, Direction, Distinct, DistinctLast, LeadingColumns, Ordered, Ranges, Scan, Seeker, Store,
    key_type::{Derived, KeyTypeRef},
    order::Arrangement,
    plan::Plan,
    selected::Selected,
    target::{Target, all},
    terms::{MOST_COLUMNS, Terms},
};
use crate::{
    Error, OrderedKey,
    format::Frame,
    layout::{Layout, Slot},
    step::{
        Step,
        chain::{Chain, Visitor, style_of},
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
    pub(super) plan: Plan,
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
    ///
    /// ```
    /// # use schottky::{OrderedKey, Query};
    /// #[derive(OrderedKey)]
    /// struct Post { thread: u32, time: u64 }
    ///
    /// let index: std::collections::BTreeSet<_> = (0..9).map(|time| Post { thread: 1, time }.to_vec()).collect();
    /// assert_eq!(Query::<Post>::all().scan(&index).count(), 9);
    /// ```
    pub fn all() -> Self {
        match K::DESCRIPTION {
            Layout::Enum { .. } => all(KeyTypeRef::of::<K>()),
            _ => Self::new(Plan::of_terms(Derived::of::<K>(), Terms::default())),
        }
    }

    /// The field at `slot` meets the condition.
    #[inline]
    pub(super) fn meeting(slot: &Slot, condition: impl Condition) -> Self {
        if slot.rank.is_none()
            && slot.column < MOST_COLUMNS
            && let Some(terms) = Terms::of::<K::__Format, _>(slot.column, style_of(slot, Frame::KEY), condition)
        {
            return Self::new(Plan::of_terms(Derived::of::<K>(), terms));
        }
        Target::of_slot(slot).meeting(condition)
    }
}

impl<K> Query<K> {
    #[inline]
    pub(super) fn new(plan: Plan) -> Self {
        Self { plan, key: PhantomData }
    }

    /// The keys that both queries match. If they were made at run time from different schemas, its scan is one error.
    ///
    /// ```
    /// # use schottky::{OrderedKey, Query};
    /// #[derive(OrderedKey)]
    /// struct Post { thread: u32, time: u64 }
    ///
    /// let p = Query::<Post>::columns();
    /// let recent = p.thread.is(1).and(p.time.within(100..));
    /// assert!(!recent.matches(Post { thread: 1, time: 99 }.to_vec())?);
    /// # Ok::<(), schottky::Error>(())
    /// ```
    #[inline]
    pub fn and(self, other: Self) -> Self {
        Self::new(self.plan.and(other.plan))
    }

    /// The keys that either query matches. As with [`and`](Self::and), they must have one schema.
    ///
    /// ```
    /// # use schottky::{OrderedKey, Query};
    /// #[derive(OrderedKey)]
    /// struct Post { thread: u32, time: u64 }
    ///
    /// let p = Query::<Post>::columns();
    /// let either = p.thread.is(1).or(!p.time.within(100..));
    /// assert!(either.matches(Post { thread: 2, time: 99 }.to_vec())?);
    /// # Ok::<(), schottky::Error>(())
    /// ```
    pub fn or(self, other: Self) -> Self {
        Self::new(self.plan.or(other.plan))
    }

    /// The first match for each value of the leading fields, from whichever end it is scanned. As in SQL, name them all:
    /// one column, or a tuple. With a variant's fields, it leaves the keys of other variants as they are.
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
    pub fn distinct_on(self, leading: impl LeadingColumns<K>) -> Distinct<K> {
        Distinct(Selected::distinct(self.plan, &leading.__last(), Direction::Forward))
    }

    /// Like [`distinct_on`](Self::distinct_on), but gives the last match of each group.
    ///
    /// ```
    /// use schottky::{OrderedKey, Query};
    /// use std::collections::BTreeSet;
    ///
    /// #[derive(OrderedKey)]
    /// struct Reading { site: u8, sensor: u8, time: u64 }
    ///
    /// let key = |(sensor, time)| Reading { site: 1, sensor, time }.to_vec();
    /// let readings = BTreeSet::from([(1, 10), (1, 20), (2, 15)].map(key));
    /// let r = Query::<Reading>::columns();
    /// let latest = Query::all().distinct_on_last((r.site, r.sensor));
    /// assert!(latest.scan(&readings).map(Result::unwrap).eq(&[(1, 20), (2, 15)].map(key)));
    /// ```
    pub fn distinct_on_last(self, leading: impl LeadingColumns<K>) -> DistinctLast<K> {
        DistinctLast(Selected::distinct(self.plan, &leading.__last(), Direction::Backward))
    }

    /// The matches in the order of this field and those after it, each in its declared direction, and then of those
    /// before it.
    ///
    /// It merges one run of keys for each value of the earlier fields, whether the query lists those values or the scan
    /// has to find them. The first row costs a seek or two for each run, and it holds a few rows of each.
    ///
    /// ```
    /// use schottky::{OrderedKey, Query};
    /// use std::collections::BTreeSet;
    ///
    /// #[derive(OrderedKey)]
    /// struct Post { feed: u32, #[key(desc)] time: u64 }
    ///
    /// let key = |(feed, time)| Post { feed, time }.to_vec();
    /// let posts = BTreeSet::from([(1, 10), (1, 30), (2, 20), (3, 40)].map(key));
    /// let p = Query::<Post>::columns();
    /// let newest = p.feed.any_of([1, 2]).order_by(p.time);
    /// assert!(newest.scan(&posts).map(Result::unwrap).eq(&[(1, 30), (2, 20), (1, 10)].map(key)));
    /// ```
    pub fn order_by(self, column: impl ColumnOf<K>) -> Ordered<K> {
        Ordered(Selected::ordered(self.plan, &column.__target()))
    }

    /// The rows that follow `key`: the next page, after one that ended with `key`. It never matches more than the query,
    /// wherever `key` comes from.
    ///
    /// A cursor is a place in the final order, and passes its row's whole group, even if [`order_by`](Self::order_by) or
    /// [`distinct_on`](Self::distinct_on) is called later.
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
    pub fn after(&self, key: impl Cursor<K>) -> Self {
        Self::new(self.plan.beyond(key.__bytes(), Direction::Forward))
    }

    /// The rows that come before `key`: the next page of a scan in reverse.
    ///
    /// ```
    /// # use schottky::{OrderedKey, Query};
    /// #[derive(OrderedKey)]
    /// struct Post { thread: u32, time: u64 }
    ///
    /// let index: std::collections::BTreeSet<_> = (0..9).map(|time| Post { thread: 1, time }.to_vec()).collect();
    /// let newest: Vec<_> = Query::<Post>::all().scan(&index).rev().take(4).collect::<Result<_, _>>()?;
    /// let older = Query::<Post>::all().before(newest[3]);
    /// assert_eq!(Post::decode(older.scan(&index).next_back().unwrap()?)?.time, 4);
    /// # Ok::<(), schottky::Error>(())
    /// ```
    pub fn before(&self, key: impl Cursor<K>) -> Self {
        Self::new(self.plan.beyond(key.__bytes(), Direction::Backward))
    }

    /// Whether `key` meets the condition. A sibling type's key, whose literals differ, does not.
    ///
    /// ```
    /// # use schottky::{OrderedKey, Query};
    /// #[derive(OrderedKey)]
    /// struct Post { thread: u32, time: u64 }
    ///
    /// let (query, key) = (Query::<Post>::columns().time.is(7), Post { thread: 1, time: 7 }.to_vec());
    /// assert_eq!(query.matches(&key), Ok(true));
    /// assert!(query.matches(&key[..6]).is_err());
    /// ```
    ///
    /// # Errors
    /// If the key does not consist of whole fields. As in [`OrderedKey::prefix_len`], their values are not checked.
    pub fn matches(&self, key: impl AsRef<[u8]>) -> Result<bool, Error> {
        self.plan.matches(key.as_ref(), &Arrangement::Keys)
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
        Ranges::new(self.plan.prepare(&Arrangement::Keys))
    }

    /// Whether the [`ranges`](Self::ranges) hold only matches. They do for equalities or lists on the leading fields and
    /// then one condition on the next, unless that leaves open a later literal, by which a sibling type could differ. In
    /// other cases this may be false.
    ///
    /// ```
    /// # use schottky::{OrderedKey, Query};
    /// #[derive(OrderedKey)]
    /// struct Post { thread: u32, time: u64 }
    ///
    /// let p = Query::<Post>::columns();
    /// assert!(p.thread.is(1).and(p.time.within(100..)).is_exact());
    /// assert!(!p.time.within(100..).is_exact());
    /// ```
    #[must_use]
    pub fn is_exact(&self) -> bool {
        self.plan.is_exact()
    }

    /// The matching rows of a store, in key order, from either end.
    ///
    /// It steps over a few misses and then seeks. It passes over the keys of sibling types. A damaged key that it cannot
    /// rule out is one `Err`, and the scan goes on; after an error of the store's own, it ends.
    ///
    /// ```
    /// # use schottky::{OrderedKey, Query};
    /// #[derive(OrderedKey)]
    /// struct Post { thread: u32, time: u64 }
    ///
    /// let index: std::collections::BTreeSet<_> = (0..9).map(|time| Post { thread: 1, time }.to_vec()).collect();
    /// let mut rows = Query::<Post>::columns().time.within(3..6).scan(&index);
    /// assert_eq!(Post::decode(rows.next().unwrap()?)?.time, 3);
    /// assert_eq!(Post::decode(rows.next_back().unwrap()?)?.time, 5);
    /// # Ok::<(), schottky::Error>(())
    /// ```
    #[inline]
    pub fn scan<S: Store<K>>(&self, store: S) -> Scan<K, S> {
        Scan::new(&self.plan, &Arrangement::Keys, store)
    }

    /// The rows that [`scan`](Self::scan) gives, from one end of an asynchronous store.
    ///
    /// It asks for more rows at a time while they are of use, and for fewer while it seeks. It is `Send` where the store
    /// and its futures are, needs no pinning, and is safe to drop at any point.
    ///
    /// ```
    /// use futures_core::Stream;
    /// use schottky::{OrderedKey, Query, query::{AsyncStore, Direction}};
    ///
    /// #[derive(OrderedKey)]
    /// struct Post { thread: u32, time: u64 }
    ///
    /// fn newest_first<S: AsyncStore<Post>>(store: S, thread: u32) -> impl Stream<Item = Result<S::Row, S::Error>> {
    ///     Query::<Post>::columns().thread.is(thread).stream(store, Direction::Backward)
    /// }
    /// ```
    #[cfg(feature = "async")]
    pub fn stream<S: super::AsyncStore<K>>(
        &self,
        store: S,
        direction: Direction,
    ) -> impl futures_core::FusedStream<Item = Result<S::Row, S::Error>> + Unpin + use<K, S> {
        super::stream::stream(&self.plan, &Arrangement::Keys, store, direction)
    }

    /// A forward scan for which you do the reading. [`Seeker`] has an example.
    pub fn seeker(&self) -> Seeker {
        Seeker::new(&self.plan, &Arrangement::Keys)
    }
}

/// SQL's `NOT`: a NULL that does not meet a condition on values does not meet its opposite either.
impl<K> Not for Query<K> {
    type Output = Self;

    fn not(self) -> Self {
        Self::new(self.plan.negated())
    }
}

/// The `and` of the step's conditions. Unlike the step's range, its scan passes over the keys of sibling types.
///
/// ```
/// use schottky::{OrderedKey, Query};
///
/// #[derive(OrderedKey)]
/// struct Record { table: u32, #[key(prefix = b"*")] id: u64 }
///
/// assert!(Query::from(Record::prefix().table_in(1..=3)).matches(Record { table: 2, id: 7 }.to_vec())?);
/// # Ok::<(), schottky::Error>(())
/// ```
///
/// # Panics
/// If an argument of the step holds more than 128 recursive values inside one another, as no key can.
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
                self.add(Query::meeting(slot, *condition));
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
