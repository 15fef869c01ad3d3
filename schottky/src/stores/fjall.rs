use crate::{
    Error, ErrorKind, Key, KeyRange,
    query::{Direction, ScanError, Store, private::Look},
};
use core::cell::{Cell, RefCell};
use fjall::{Iter, Keyspace, KvPair, OptimisticTxKeyspace, Readable, SingleWriterTxKeyspace, Slice};

/// fjall panics on a longer key or bound.
const MAX_KEY_LEN: usize = u16::MAX as usize;

/// A key that fjall can take. fjall journals any other before it panics, and the database then never opens again.
///
/// ```
/// use schottky::{ErrorKind, stores::fjall_key};
///
/// assert_eq!(fjall_key(b"a")?, b"a");
/// assert_eq!(fjall_key(b"").unwrap_err().kind(), ErrorKind::KeyLength);
/// # Ok::<(), schottky::Error>(())
/// ```
///
/// # Errors
/// If the key is empty, or longer than 65,535 bytes.
pub fn fjall_key(key: impl AsRef<[u8]>) -> Result<Slice, Error> {
    match key.as_ref() {
        key if (1..=MAX_KEY_LEN).contains(&key.len()) => Ok(key.into()),
        _ => Err(Error::new(ErrorKind::KeyLength)),
    }
}

/// # Panics
/// Where [`fjall_key`] gives an error. fjall converts a key before it writes anything, so the database stays whole.
impl<K> From<Key<K>> for Slice {
    #[track_caller]
    fn from(key: Key<K>) -> Self {
        let len = key.as_bytes().len();
        fjall_key(key).unwrap_or_else(|_| {
            panic!("fjall takes keys of 1 to 65,535 bytes, not {len}; for an error, use `schottky::stores::fjall_key`")
        })
    }
}

/// Loads the value of the row that is taken and of no other, since a value may lie in a file of its own.
#[inline]
fn find(
    cursor: &mut Iter,
    direction: Direction,
    look: impl FnMut(&[u8]) -> Look,
) -> Option<Result<KvPair, ScanError<fjall::Error>>> {
    // `look` is an `FnMut`, and fjall asks for an `Fn`, though it calls that only once.
    let (look, answer) = (RefCell::new(look), Cell::new(Look::Skip));
    while answer.get() == Look::Skip {
        let is_taken = |key: &Slice| {
            answer.set(look.borrow_mut()(key));
            answer.get() == Look::Take
        };
        match direction.next_of(cursor)?.into_inner_if(is_taken) {
            Ok((key, Some(value))) => return Some(Ok((key, value))),
            Ok((_, None)) => {}
            Err(error) => return Some(Err(ScanError::Store(error))),
        }
    }
    None
}

// A keyspace alone is no store: it has no snapshot to give, so each seek would see other rows.
macro_rules! stores {
    ($($keyspace:ty),*) => {$(
        /// A keyspace as a snapshot or a transaction sees it.
        impl<K, View: Readable> Store<K> for (&$keyspace, &View) {
            type Row = KvPair;
            type Cursor = Iter;
            type Error = ScanError<fjall::Error>;

            // A seek opens every level of the tree anew.
            const STEPS_PER_SEEK: usize = 32;

            fn open(&self, range: &KeyRange, _: Direction) -> Result<Iter, Self::Error> {
                Ok(self.1.range::<&[u8], _>(self.0, range.shortened(MAX_KEY_LEN).bounds()))
            }

            #[inline]
            fn next(&self, cursor: &mut Iter, direction: Direction) -> Option<Result<KvPair, Self::Error>> {
                Some(direction.next_of(cursor)?.into_inner().map_err(ScanError::Store))
            }

            #[inline]
            fn with_key<R>((key, _): &KvPair, read: impl FnOnce(&[u8]) -> R) -> R {
                read(key)
            }

            #[inline]
            fn __find(
                &self,
                cursor: &mut Iter,
                direction: Direction,
                look: impl FnMut(&[u8]) -> Look,
            ) -> Option<Result<KvPair, Self::Error>> {
                find(cursor, direction, look)
            }
        }
    )*};
}

stores!(Keyspace, OptimisticTxKeyspace, SingleWriterTxKeyspace);
