use super::typed::{Cell, Holds, Redb, StoredKey};
use crate::{
    Key, KeyRange,
    query::{Direction, ScanError, Store, private::Look},
};
use alloc::borrow::Cow;
use core::{cmp::Ordering, fmt, marker::PhantomData};
use redb::{AccessGuard, Range, ReadOnlyTable, ReadableTable, StorageError, Table};

/// The type name that redb records is `schottky::Key` for every `K`, so renaming `K` or making a safe edit to it leaves
/// a table readable. The schema record notices the other edits.
impl<K> redb::Value for StoredKey<K> {
    type SelfType<'a>
        = Key<K>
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

    fn from_bytes<'a>(data: &'a [u8]) -> Key<K>
    where
        Self: 'a,
    {
        Key::copied(data)
    }

    fn as_bytes<'a, 'b: 'a>(value: &'a Key<K>) -> &'a [u8]
    where
        Self: 'b,
    {
        value.as_ref()
    }

    fn type_name() -> redb::TypeName {
        redb::TypeName::new("schottky::Key")
    }
}

impl<K> redb::Key for StoredKey<K> {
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

#[diagnostic::do_not_recommend]
impl<T: redb::Value + 'static> Cell<Redb> for T {
    type Stored = T;
}

impl<K> Holds<K> for &[u8] {}

/// Lets a query scan a redb table whose type is known only as a `ReadableTable`. Rust allows no impl of
/// [`Store`] for all of those.
///
/// ```
/// use schottky::{OrderedKey, Query, stores::AnyRedbTable};
///
/// #[derive(OrderedKey)]
/// struct Post { thread: u32, time: u64 }
///
/// fn count(posts: &impl redb::ReadableTable<&'static [u8], ()>, thread: u32) -> usize {
///     Query::<Post>::columns().thread.is(thread).scan(AnyRedbTable::new(posts)).count()
/// }
/// ```
pub struct AnyRedbTable<'t, R, T, V>(&'t R, PhantomData<fn() -> (T, V)>);

impl<'t, R: ReadableTable<T, V>, T: redb::Key + 'static, V: redb::Value + 'static> AnyRedbTable<'t, R, T, V> {
    /// Borrows the table.
    pub fn new(table: &'t R) -> Self {
        Self(table, PhantomData)
    }
}

impl<R, T, V> Clone for AnyRedbTable<'_, R, T, V> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<R, T, V> Copy for AnyRedbTable<'_, R, T, V> {}

impl<R, T, V> fmt::Debug for AnyRedbTable<'_, R, T, V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("AnyRedbTable").finish_non_exhaustive()
    }
}

macro_rules! stores {
    ($(impl[$($generics:tt)*] $store:ty, $this:ident => $table:expr;)*) => {$(
        impl<'t, K, T: redb::Key + Holds<K> + 'static, V: redb::Value + 'static, $($generics)*> Store<K> for $store {
            type Row = (AccessGuard<'t, T>, AccessGuard<'t, V>);
            type Cursor = Range<'t, T, V>;
            type Error = ScanError<StorageError>;

            fn open(&$this, range: &KeyRange, _: Direction) -> Result<Self::Cursor, Self::Error> {
                let (start, end) = range.bounds();
                ReadableTable::range($table, (start.map(T::from_bytes), end.map(T::from_bytes))).map_err(ScanError::Store)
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
                mut look: impl FnMut(&[u8]) -> Look,
            ) -> Option<Result<Self::Row, Self::Error>> {
                loop {
                    let read = if direction == Direction::Forward { cursor.next() } else { cursor.next_back() };
                    if let Some(Ok((key, _))) = &read {
                        match look(T::as_bytes(&key.value()).as_ref()) {
                            Look::Skip => continue,
                            Look::Stop => return None,
                            Look::Take => {}
                        }
                    }
                    return read.map(|row| row.map_err(ScanError::Store));
                }
            }
        }
    )*};
}

stores! {
    impl[] &'t ReadOnlyTable<T, V>, self => *self;
    impl[] &'t Table<'_, T, V>, self => *self;
    impl[Any: ReadableTable<T, V>] AnyRedbTable<'t, Any, T, V>, self => self.0;
}
