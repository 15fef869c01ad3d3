//! What `after` and `before` take, and how a query keeps it.

use super::{Direction, key_type::KeyTypeRef, order::SortKey};
use crate::Key;
use alloc::{borrow::Cow, boxed::Box, vec::Vec};

/// A place among the rows of a query: the bytes of a key, or a [`Key<K>`]. It cannot be implemented outside this crate.
///
/// Text is not one, since the hexadecimal digits of a key do not sort among keys. Parse it first:
///
/// ```
/// use schottky::{Key, OrderedKey, Query};
///
/// #[derive(OrderedKey)]
/// struct Post { id: u8 }
///
/// let from_client = Key::from(&Post { id: 7 }).to_string();
/// let rest = Query::<Post>::all().after(from_client.parse::<Key<Post>>()?);
/// assert!(rest.matches(Post { id: 8 }.to_vec())?);
/// # Ok::<(), schottky::Error>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a key of `{K}`",
    note = "pass bytes, such as `&key[..]`, or a `Key<{K}>`; make text into one with `text.parse::<Key<{K}>>()`"
)]
pub trait Cursor<K>: sealed::Sealed {
    #[doc(hidden)]
    fn __bytes(&self) -> &[u8];
}

mod sealed {
    pub trait Sealed {}
}

macro_rules! cursors {
    ($([$($generics:tt)*] $cursor:ty),*) => {$(
        impl<$($generics)*> sealed::Sealed for $cursor {}

        #[diagnostic::do_not_recommend]
        impl<K, $($generics)*> Cursor<K> for $cursor {
            fn __bytes(&self) -> &[u8] {
                self
            }
        }
    )*};
}
cursors!([] [u8], [const N: usize] [u8; N], [] Vec<u8>, [] Box<[u8]>, [] Cow<'_, [u8]>);

impl<K> sealed::Sealed for Key<K> {}

#[diagnostic::do_not_recommend]
impl<K> Cursor<K> for Key<K> {
    fn __bytes(&self) -> &[u8] {
        self.as_bytes()
    }
}

impl<C: sealed::Sealed + ?Sized> sealed::Sealed for &C {}

#[diagnostic::do_not_recommend]
impl<K, C: Cursor<K> + ?Sized> Cursor<K> for &C {
    fn __bytes(&self) -> &[u8] {
        C::__bytes(self)
    }
}

/// A cursor as it was given, since what it means depends on an order that the query may not have yet. The query keeps
/// what a scan in `direction` comes to after `key`.
#[derive(Clone, Debug)]
pub(super) struct Bookmark {
    pub key: Vec<u8>,
    pub direction: Direction,
}

/// Adds a bookmark, and drops each that another lies beyond in every order. So paging leaves at most two for each column.
pub(super) fn add(bookmarks: &mut Vec<Bookmark>, new: Bookmark, key_type: &KeyTypeRef) {
    let direction = new.direction;
    bookmarks.push(new);
    let rivals = || bookmarks.iter().enumerate().filter(|(_, bookmark)| bookmark.direction == direction);
    if rivals().count() == 1 {
        return;
    }
    // The furthest in key order need not be so in the order of a later column, so the furthest in each order stays.
    let starts = Vec::from_iter(bookmarks.iter().map(|bookmark| key_type.column_starts(&bookmark.key)));
    let mut is_needed = Vec::from_iter(bookmarks.iter().map(|bookmark| bookmark.direction != direction));
    for column in 0..=starts.iter().map(Vec::len).max().unwrap_or(0) {
        let places = rivals().map(|(index, Bookmark { key, .. })| {
            (SortKey::new(key, if column == 0 { Some(0) } else { starts[index].get(column).copied() }), index)
        });
        let furthest = if direction == Direction::Forward { places.max() } else { places.min() };
        furthest.into_iter().for_each(|(_, index)| is_needed[index] = true);
    }
    let mut is_needed = is_needed.into_iter();
    bookmarks.retain(|_| is_needed.next() == Some(true));
}
