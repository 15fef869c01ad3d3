//! Ranges that remember their key type, so that one table's cannot be used on another.

use super::{Key, KeyRange};
use core::{
    fmt,
    ops::{Bound, RangeBounds},
};

/// A [`KeyRange`] for a table of [`Key<K>`]. Any step of a typed prefix makes one, with `typed_range()`.
///
/// ```
/// use schottky::{Key, OrderedKey};
/// use std::collections::BTreeSet;
///
/// #[derive(OrderedKey)]
/// struct Post { thread: u32, #[key(desc)] time: u64 }
///
/// let index: BTreeSet<_> = (0..9).map(|time| Key::from(&Post { thread: 1, time })).collect();
/// let scan = Post::prefix().thread(1).time_in(3..).typed_range();
/// let page: Vec<_> = index.range(scan.clone()).take(4).collect();
/// assert_eq!(index.range(scan.after(page[3])).count(), 2);
/// ```
///
/// The range of another table does not compile:
///
/// ```compile_fail,E0277
/// # use schottky::{Key, OrderedKey};
/// # #[derive(OrderedKey)]
/// # struct Post { thread: u32 }
/// # #[derive(OrderedKey)]
/// # struct User { id: u32 }
/// let index = std::collections::BTreeSet::<Key<Post>>::new();
/// index.range(User::prefix().id(1).typed_range());
/// ```
pub struct TypedRange<K> {
    // A bound is usually a prefix and not a whole key. It is a `Key<K>` because a typed store takes no other bounds.
    start: Bound<Key<K>>,
    end: Bound<Key<K>>,
}

impl<K> TypedRange<K> {
    /// Takes a range of bytes to be one of `K`'s keys, unchecked.
    ///
    /// ```
    /// use schottky::{Key, KeyRange, OrderedKey, TypedRange};
    ///
    /// #[derive(OrderedKey)]
    /// #[key(compact)]
    /// struct Seat(u8);
    ///
    /// let range = TypedRange::from_untyped(&KeyRange::new(&[3], Some(&[9])));
    /// assert_eq!(range, Seat::prefix()._0_in(3..9).typed_range());
    /// assert_eq!(range.bounds().0, std::ops::Bound::Included(&Key::from(&Seat(3))));
    /// ```
    #[must_use]
    pub fn from_untyped(range: &KeyRange<impl AsRef<[u8]>>) -> Self {
        let (start, end) = range.bounds();
        Self { start: start.map(Key::copied), end: end.map(Key::copied) }
    }

    /// This range as plain bytes, for a store that is not typed.
    #[must_use]
    pub fn to_untyped(&self) -> KeyRange {
        let [start, end] = [&self.start, &self.end].map(|bound| match bound {
            Bound::Included(key) | Bound::Excluded(key) => Some(key.as_bytes()),
            Bound::Unbounded => None,
        });
        KeyRange::new(start.unwrap_or_default(), end)
    }

    /// The range as a pair of bounds, which is what redb takes. They are never reversed, and never an empty key.
    #[must_use]
    pub fn bounds(&self) -> (Bound<&Key<K>>, Bound<&Key<K>>) {
        (self.start.as_ref(), self.end.as_ref())
    }

    /// Whether no byte string at all lies in the range.
    #[must_use]
    pub fn is_empty(&self) -> bool {
        matches!(self.bounds(), (Bound::Included(start), Bound::Excluded(end)) if start == end)
    }

    /// The part of the range above `key`, as [`KeyRange::after`].
    ///
    /// ```
    /// use schottky::{Key, OrderedKey};
    ///
    /// #[derive(OrderedKey)]
    /// #[key(compact)]
    /// struct Seat(u8);
    ///
    /// let seats = std::collections::BTreeSet::from([1, 2, 3].map(|seat| Key::from(&Seat(seat))));
    /// let rest = Seat::prefix().typed_range().after(&Key::from(&Seat(1)));
    /// assert_eq!(seats.range(rest).count(), 2);
    /// ```
    #[must_use]
    pub fn after(&self, key: &Key<K>) -> Self {
        Self::from_untyped(&self.to_untyped().after(key.as_bytes()))
    }

    /// The part of the range below `key`, as [`KeyRange::before`].
    ///
    /// ```
    /// use schottky::{Key, OrderedKey};
    ///
    /// #[derive(OrderedKey)]
    /// #[key(compact)]
    /// struct Seat(u8);
    ///
    /// let seats = std::collections::BTreeSet::from([1, 2, 3].map(|seat| Key::from(&Seat(seat))));
    /// let rest = Seat::prefix().typed_range().before(&Key::from(&Seat(2)));
    /// assert_eq!(seats.range(rest).count(), 1);
    /// ```
    #[must_use]
    pub fn before(&self, key: &Key<K>) -> Self {
        Self::from_untyped(&self.to_untyped().before(key.as_bytes()))
    }
}

impl<K> RangeBounds<Key<K>> for TypedRange<K> {
    fn start_bound(&self) -> Bound<&Key<K>> {
        self.start.as_ref()
    }

    fn end_bound(&self) -> Bound<&Key<K>> {
        self.end.as_ref()
    }
}

impl<K> Clone for TypedRange<K> {
    fn clone(&self) -> Self {
        Self { start: self.start.clone(), end: self.end.clone() }
    }
}

impl<K> PartialEq for TypedRange<K> {
    fn eq(&self, other: &Self) -> bool {
        self.bounds() == other.bounds()
    }
}

impl<K> Eq for TypedRange<K> {}

impl<K> fmt::Debug for TypedRange<K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_untyped().fmt(f)
    }
}
