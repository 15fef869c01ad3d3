//! A blocking store as a [`Space`].

use crate::{
    Error, ErrorKind,
    error::Result,
    keys::{Keys, Prefix},
    space::{Pair, Source, Space, WriteSpace, scan_error},
    stores::{Pairs, ReadStore, WriteStore},
};
use schottky::{
    __private::Selected,
    KeyRange,
    query::{Direction, Scan, ScanError, Store},
};
use std::task::{Context, Poll};

/// A batch ends once it has this many bytes, so that large rows take no more memory than small ones.
const BATCH_BYTES: usize = 1 << 20;

pub(super) struct Blocking<S> {
    pub store: S,
    /// Whether a write has failed, which may have left a row half written.
    pub is_broken: bool,
}

impl<S: ReadStore> Blocking<S> {
    #[inline]
    fn store(&self) -> Result<&S> {
        if self.is_broken {
            Err(Error::new(ErrorKind::Store, "an earlier write has failed; drop the transaction"))
        } else {
            Ok(&self.store)
        }
    }

    #[inline]
    fn range(&self, range: &KeyRange, direction: Direction) -> Result<Pairs<'_, S::Bytes<'_>>> {
        let max_len = self.store.max_key_len();
        if range.start().len().max(range.end().map_or(0, <[u8]>::len)) > max_len {
            return self.range(&range.shortened(max_len), direction);
        }
        if range.is_empty() { Ok(Box::new(std::iter::empty())) } else { self.store()?.range(range, direction) }
    }

    #[inline]
    pub fn entries<K>(&self, prefix: Prefix, selected: &Selected<K>, direction: Direction) -> Entries<'_, S, K> {
        Entries { scan: selected.scan(Under { space: self, prefix }), direction }
    }
}

impl<S: ReadStore> Space for Blocking<S> {
    const IS_REMOTE: bool = false;

    #[inline]
    fn max_key_len(&self) -> usize {
        self.store.max_key_len()
    }

    #[inline]
    fn get(
        &self,
        keys: &Keys,
        mut visit: impl FnMut(usize, Option<&[u8]>) -> Result<()>,
    ) -> impl Future<Output = Result<()>> {
        std::future::ready(keys.iter().enumerate().try_for_each(|(at, (_, key))| {
            let value = if key.len() <= self.max_key_len() { self.store()?.get(key)? } else { None };
            visit(at, value.as_ref().map(AsRef::as_ref))
        }))
    }

    async fn read(&self, range: &KeyRange, limit: usize, _: bool) -> Result<(Vec<Pair>, bool)> {
        let whole = range.shortened(self.max_key_len());
        let near =
            if whole.is_empty() { None } else { self.store.key_after(&whole, limit).map(|key| whole.before(&key)) };
        for (range, is_whole) in near.iter().map(|near| (near, false)).chain([(&whole, true)]) {
            let (mut pairs, mut bytes) = (Vec::new(), 0);
            for pair in self.range(range, Direction::Forward)? {
                let (key, value) = pair?;
                bytes += key.as_ref().len() + value.as_ref().len();
                pairs.push((key.as_ref().into(), value.as_ref().into()));
                if pairs.len() == limit || bytes >= BATCH_BYTES {
                    return Ok((pairs, true));
                }
            }
            if !pairs.is_empty() {
                return Ok((pairs, !is_whole));
            }
        }
        Ok((Vec::new(), false))
    }

    #[inline]
    fn scan<'s, K: 'static>(
        &'s self,
        prefix: Prefix,
        selected: &Selected<K>,
        direction: Direction,
        _: usize,
    ) -> impl Source + use<'s, S, K> {
        self.entries(prefix, selected, direction)
    }
}

impl<S: WriteStore> WriteSpace for Blocking<S> {
    #[inline]
    fn write(&mut self, key: &[u8], value: Option<&[u8]>) -> Result<()> {
        self.store()?;
        self.store.write(key, value).inspect_err(|_| self.is_broken = true)
    }
}

/// The keys that have one prefix, as a store of keys without it.
struct Under<'s, S> {
    space: &'s Blocking<S>,
    prefix: Prefix,
}

impl<'s, K, S: ReadStore> Store<K> for Under<'s, S> {
    type Row = (Prefix, S::Bytes<'s>, S::Bytes<'s>);
    type Cursor = Pairs<'s, S::Bytes<'s>>;
    type Error = ScanError<Error>;

    // Between what suits a B-tree and what suits an LSM tree.
    const STEPS_PER_SEEK: usize = 16;

    #[inline]
    fn open(&self, range: &KeyRange, direction: Direction) -> Result<Self::Cursor, Self::Error> {
        self.space.range(&range.__under(self.prefix.bytes()), direction).map_err(ScanError::Store)
    }

    #[inline]
    fn next(&self, cursor: &mut Self::Cursor, _: Direction) -> Option<Result<Self::Row, Self::Error>> {
        Some(cursor.next()?.map(|(key, value)| (self.prefix, key, value)).map_err(ScanError::Store))
    }

    #[inline]
    fn with_key<R>((prefix, key, _): &Self::Row, read: impl FnOnce(&[u8]) -> R) -> R {
        read(prefix.strip(key.as_ref()))
    }
}

/// A scan that can be read from either end.
pub(super) struct Entries<'s, S: ReadStore, K> {
    scan: Scan<K, Under<'s, S>>,
    pub direction: Direction,
}

impl<S: ReadStore, K> Source for Entries<'_, S, K> {
    #[inline]
    fn poll<T>(&mut self, _: &mut Context<'_>, mut visit: impl FnMut(&[u8], &[u8]) -> T) -> Poll<Option<Result<T>>> {
        Poll::Ready(match self.direction.next_of(&mut self.scan) {
            Some(Ok((prefix, ref key, ref value))) => Some(Ok(visit(prefix.strip(key.as_ref()), value.as_ref()))),
            Some(Err(error)) => Some(Err(scan_error(error))),
            None => None,
        })
    }
}
