use super::Holds;
use crate::{
    Key, KeyRange,
    query::{Direction, ScanError, Store},
};
use alloc::borrow::Cow;
use core::cmp::Ordering;
use redb::{AccessGuard, Range, ReadOnlyTable, ReadableTable, StorageError, Table};

/// The type name that redb records is `schottky::Key` for every `K`, so renaming `K` or making a safe edit to it leaves
/// a table readable. To notice the other edits, store the schema too.
impl<K> redb::Value for Key<K> {
    type SelfType<'a>
        = Self
    where
        Self: 'a;

    type AsBytes<'a>
        = &'a [u8]
    where
        Self: 'a;

    // Even where every key has one length, the bounds of a range do not.
    fn fixed_width() -> Option<usize> {
        None
    }

    fn from_bytes<'a>(data: &'a [u8]) -> Self
    where
        Self: 'a,
    {
        Self::copied(data)
    }

    fn as_bytes<'a, 'b: 'a>(value: &'a Self) -> &'a [u8]
    where
        Self: 'b,
    {
        value.as_ref()
    }

    fn type_name() -> redb::TypeName {
        redb::TypeName::new("schottky::Key")
    }
}

impl<K> redb::Key for Key<K> {
    #[inline]
    fn compare(left: &[u8], right: &[u8]) -> Ordering {
        left.cmp(right)
    }

    fn separator<'a>(left: &'a [u8], right: &'a [u8]) -> Cow<'a, [u8]> {
        <&[u8]>::separator(left, right)
    }

    fn min_encoded_key() -> Option<Cow<'static, [u8]>> {
        <&[u8]>::min_encoded_key()
    }
}

/// A table of bytes takes any query, and a typed one takes only its own:
///
/// ```compile_fail,E0277
/// # use schottky::{Key, OrderedKey, Query};
/// # #[derive(OrderedKey)]
/// # struct Post(u32);
/// # #[derive(OrderedKey)]
/// # struct User(u32);
/// fn count(posts: &redb::ReadOnlyTable<Key<Post>, ()>) {
///     let _ = Query::<User>::all().scan(posts);
/// }
/// ```
impl<K> Holds<K> for &[u8] {}

macro_rules! stores {
    ($($table:ty),*) => {$(
        impl<'t, K, T: redb::Key + Holds<K> + 'static, V: redb::Value + 'static> Store<K> for &'t $table {
            type Row = (AccessGuard<'t, T>, AccessGuard<'t, V>);
            type Cursor = Range<'t, T, V>;
            type Error = ScanError<StorageError>;

            fn open(&self, range: &KeyRange, _: Direction) -> Result<Self::Cursor, Self::Error> {
                let (start, end) = range.bounds();
                ReadableTable::range(*self, (start.map(T::from_bytes), end.map(T::from_bytes))).map_err(ScanError::Store)
            }

            #[inline]
            fn next(&self, cursor: &mut Self::Cursor, direction: Direction) -> Option<Result<Self::Row, Self::Error>> {
                Some(direction.next_of(cursor)?.map_err(ScanError::Store))
            }

            #[inline]
            fn with_key<R>((key, _): &Self::Row, read: impl FnOnce(&[u8]) -> R) -> R {
                read(T::as_bytes(&key.value()).as_ref())
            }

            #[inline(always)]
            fn __find(
                &self,
                cursor: &mut Self::Cursor,
                direction: Direction,
                mut stops: impl FnMut(&[u8]) -> bool,
            ) -> Option<Result<Self::Row, Self::Error>> {
                loop {
                    let read = if direction == Direction::Forward { cursor.next() } else { cursor.next_back() };
                    if !matches!(&read, Some(Ok((key, _))) if !stops(T::as_bytes(&key.value()).as_ref())) {
                        return read.map(|row| row.map_err(ScanError::Store));
                    }
                }
            }
        }
    )*};
}

stores!(ReadOnlyTable<T, V>, Table<'_, T, V>);
