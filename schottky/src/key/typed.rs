//! Keys and ranges that remember their key type, so that one table's cannot be used on another.

use super::{DecodeOwned, KeyRange, OrderedKey};
use crate::Error;
use alloc::vec::Vec;
use core::{
    borrow::Borrow,
    cmp::Ordering,
    fmt,
    hash::{Hash, Hasher},
    marker::PhantomData,
    ops::{Bound, RangeBounds},
};

/// The bytes of a key of type `K`. It compares and hashes as those bytes, whatever `K` itself does.
///
/// It is a key type for redb and a codec for heed, with the features of those names. Bytes from a store are checked
/// only by [`decode`](Self::decode), so a damaged key can still be passed over, or deleted.
///
/// ```
/// use schottky::{Key, OrderedKey};
/// use std::collections::BTreeSet;
///
/// #[derive(OrderedKey)]
/// struct Lap { #[key(desc)] speed: f64 }
///
/// let laps = BTreeSet::from([1.5, 9.0, 4.0].map(|speed| Key::from(&Lap { speed })));
/// assert_eq!(laps.first().unwrap().decode()?.speed, 9.0);
/// # Ok::<(), schottky::Error>(())
/// ```
pub struct Key<K> {
    bytes: Vec<u8>,
    /// Contravariant, so that the key of a `File<'a>` fits a table of `Key<File<'static>>`.
    key: PhantomData<fn(K)>,
}

impl<K> Key<K> {
    /// Takes bytes as they are, unchecked.
    #[must_use]
    pub fn from_bytes(bytes: impl Into<Vec<u8>>) -> Self {
        Self { bytes: bytes.into(), key: PhantomData }
    }

    /// The bytes. Give them to [`OrderedKey::decode_in`] if `K` borrows, or to [`OrderedKey::view`] for one field.
    #[must_use]
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The value that the bytes stand for.
    ///
    /// # Errors
    /// As [`OrderedKey::decode`].
    pub fn decode(&self) -> Result<K, Error>
    where
        K: DecodeOwned,
    {
        K::decode(&self.bytes)
    }
}

impl<K: OrderedKey> From<&K> for Key<K> {
    #[inline]
    fn from(value: &K) -> Self {
        Self::from_bytes(value.to_vec())
    }
}

impl<K> From<Key<K>> for Vec<u8> {
    fn from(key: Key<K>) -> Self {
        key.bytes
    }
}

impl<K> AsRef<[u8]> for Key<K> {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

impl<K> Borrow<[u8]> for Key<K> {
    fn borrow(&self) -> &[u8] {
        &self.bytes
    }
}

// Derives would ask the same of `K`.
impl<K> Clone for Key<K> {
    fn clone(&self) -> Self {
        Self::from_bytes(self.as_bytes())
    }
}

impl<K> PartialEq for Key<K> {
    fn eq(&self, other: &Self) -> bool {
        self.bytes == other.bytes
    }
}

impl<K> Eq for Key<K> {}

impl<K> PartialOrd for Key<K> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<K> Ord for Key<K> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.bytes.cmp(&other.bytes)
    }
}

impl<K> Hash for Key<K> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.as_bytes().hash(state);
    }
}

impl<K> fmt::Debug for Key<K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Key({:02x?})", self.bytes)
    }
}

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
    // These seldom decode, but stores want bounds of their key type.
    start: Bound<Key<K>>,
    end: Bound<Key<K>>,
}

impl<K> TypedRange<K> {
    /// Takes a range of bytes to be one of `K`'s keys, unchecked.
    #[must_use]
    pub fn from_untyped(range: &KeyRange<impl AsRef<[u8]>>) -> Self {
        let (start, end) = range.bounds();
        Self { start: start.map(Key::from_bytes), end: end.map(Key::from_bytes) }
    }

    /// The same range, of plain bytes.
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

    /// The part of the range above `key`, as [`KeyRange::after`].
    #[must_use]
    pub fn after(&self, key: &Key<K>) -> Self {
        Self::from_untyped(&self.to_untyped().after(key.as_bytes()))
    }

    /// The part of the range below `key`, as [`KeyRange::before`].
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
