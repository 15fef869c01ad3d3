//! What `#[derive(OrderedKey)]` gives a type.

use super::{
    derived::{ReadFields, Viewable, WholeKey, last_varying, read_key, root},
    walk,
};
use crate::{
    Error, Field,
    field::{
        presence::NotNull,
        read::{Owned, ReadField},
    },
    format::{Format, Frame, Sink, scratch::Scratch, sink},
    layout::Layout,
    step::{Prefix, chain::Start},
};
#[cfg(feature = "alloc")]
use alloc::vec::Vec;
use core::ops::Deref;

/// A type whose values are keys: byte strings that sort as the type's attributes declare.
///
/// Derive it; its hidden items are not for implementing by hand.
///
/// ```
/// use schottky::OrderedKey;
///
/// #[derive(OrderedKey, Debug, PartialEq)]
/// struct Score {
///     game: String,
///     #[key(desc)]
///     points: u32,
/// }
///
/// let best = Score { game: "go".into(), points: 90 };
/// let next = Score { game: "go".into(), points: 70 };
/// assert!(best.to_vec() < next.to_vec());
/// assert_eq!(Score::decode(&best.to_vec())?, best);
/// assert!(Score::prefix().game("go").points_in(80..).range().contains(&best.to_vec()));
/// # Ok::<(), schottky::Error>(())
/// ```
#[diagnostic::on_unimplemented(message = "`{Self}` is not a key", note = "add `#[derive(OrderedKey)]` to it")]
pub trait OrderedKey: Field<Presence: NotNull> + Sized {
    /// A length that no key of this type exceeds, if every field is bounded.
    ///
    /// ```
    /// # use schottky::OrderedKey;
    /// #[derive(OrderedKey)]
    /// #[key(compact)]
    /// struct Edge(u32, u64);
    ///
    /// let mut buf = [0; Edge::MAX_LEN.unwrap()];
    /// assert_eq!(Edge(u32::MAX, u64::MAX).encode(&mut buf)?.len(), 14);
    /// # Ok::<(), schottky::Error>(())
    /// ```
    const MAX_LEN: Option<usize> = Self::__Format::SIZES.longest_key(&Self::DESCRIPTION);

    /// The first step of a typed prefix.
    #[doc(hidden)]
    type FirstStep: Deref<Target = Prefix<Self, Start>> + Copy;

    /// Its format as a whole key.
    #[doc(hidden)]
    type __Format: Format;

    /// The type with a column for each field.
    #[doc(hidden)]
    type __Columns: Copy;

    #[doc(hidden)]
    const __COLUMNS: Self::__Columns;

    /// The type with a method for each field.
    #[doc(hidden)]
    type View<'a>;

    #[doc(hidden)]
    const TYPE_NAME: &'static str;

    /// A record or an enum.
    #[doc(hidden)]
    const DESCRIPTION: Layout;

    /// The description, inside a `Recursive` if the type is one.
    #[doc(hidden)]
    const __ROOT: Layout = Self::DESCRIPTION;

    /// Writes a struct's fields, or an enum's rank and then its fields.
    #[doc(hidden)]
    fn write_fields<S: Sink>(&self, sink: &mut S, frame: Frame);

    /// Starts a typed prefix, from which comes a [`KeyRange`](crate::KeyRange). Each step has methods for the next field
    /// only: [`step`](crate::step) lists them.
    ///
    /// ```
    /// # use schottky::OrderedKey;
    /// #[derive(OrderedKey)]
    /// struct Post { thread: u32, #[key(desc)] time: u64 }
    ///
    /// let recent = Post::prefix().thread(7).time_in(100..).range();
    /// assert!(recent.contains(&Post { thread: 7, time: 120 }.to_vec()));
    /// ```
    fn prefix() -> Self::FirstStep;

    /// Writes the key to the front of `buf`, and leaves the rest of `buf` as it was. It does not allocate,
    /// unless ICU or a conversion of yours does.
    ///
    /// ```
    /// # use schottky::OrderedKey;
    /// #[derive(OrderedKey)]
    /// #[key(compact)]
    /// struct User<'a> { tenant: u64, name: &'a str }
    ///
    /// let user = User { tenant: 7, name: "Ada" };
    /// assert_eq!(user.encode(&mut [0; 64])?, b"\x07Ada\0");
    /// assert_eq!(user.encode(&mut [0; 2]).unwrap_err().needed(), Some(user.encoded_len()));
    /// # Ok::<(), schottky::Error>(())
    /// ```
    ///
    /// # Errors
    /// If `buf` is too short, when [`Error::needed`] is the key's length; or if the key holds more than 128 recursive
    /// values inside one another, or ICU text with more than 128 combining marks in a row. Then nothing is written.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn encode<'b>(&self, buf: &'b mut [u8]) -> Result<&'b [u8], Error> {
        sink::encode::<Self::__Format, _>(&WholeKey(self), buf)
    }

    /// The key's exact length.
    ///
    /// ```
    /// # use schottky::OrderedKey;
    /// #[derive(OrderedKey)]
    /// #[key(compact)]
    /// struct User { tenant: u64, name: String }
    ///
    /// assert_eq!(User { tenant: 7, name: "Ada".into() }.encoded_len(), 5);
    /// ```
    ///
    /// # Panics
    /// As [`to_vec`](Self::to_vec).
    #[inline]
    fn encoded_len(&self) -> usize {
        sink::exact_len::<Self::__Format>(&WholeKey(self))
    }

    /// The key, in a vector of its own.
    ///
    /// ```
    /// # use schottky::OrderedKey;
    /// #[derive(OrderedKey)]
    /// #[key(compact)]
    /// struct User { tenant: u64, name: String }
    ///
    /// assert_eq!(User { tenant: 7, name: "Ada".into() }.to_vec(), b"\x07Ada\0");
    /// ```
    ///
    /// # Panics
    /// If the key holds more than 128 recursive values inside one another. [`try_to_vec`] gives an error instead.
    #[cfg(feature = "alloc")]
    #[inline]
    fn to_vec(&self) -> Vec<u8> {
        sink::to_vec::<Self::__Format>(&WholeKey(self))
    }

    inlined!(
        /// Appends the key to `out`.
        ///
        /// ```
        /// # use schottky::OrderedKey;
        /// # #[derive(OrderedKey)]
        /// # struct Seat(u8);
        /// let mut key = b"hall/".to_vec();
        /// Seat(7).append_to(&mut key);
        /// assert_eq!(key, b"hall/\x00\x07");
        /// ```
        ///
        /// # Panics
        /// As [`to_vec`](Self::to_vec).
        #[cfg(feature = "alloc")]
        fn append_to(&self, out: &mut Vec<u8>) {
            sink::append_key::<Self::__Format, _>(&WholeKey(self), out);
        }

        /// Writes the key to a [`bytes::BufMut`], and gives its length. It is encoded in place, with no copy, if the
        /// buffer's
        /// next chunk has the room. A `BytesMut` or a `Vec` that must grow first gets a copy.
        ///
        /// ```
        /// use bytes::{BufMut, BytesMut};
        /// # use schottky::OrderedKey;
        /// #[derive(OrderedKey)]
        /// #[key(compact)]
        /// struct User<'a> { tenant: u64, name: &'a str }
        ///
        /// let mut key = BytesMut::with_capacity(64);
        /// key.put_slice(b"u/");
        /// User { tenant: 7, name: "Ada" }.encode_to_buf(&mut key)?;
        /// assert_eq!(key.freeze(), &b"u/\x07Ada\0"[..]);
        /// # Ok::<(), schottky::Error>(())
        /// ```
        ///
        /// # Errors
        /// As [`encode`](Self::encode): if `buf` cannot take the whole key, or the key is past a limit. Then nothing is
        /// written.
        #[cfg(feature = "bytes")]
        fn encode_to_buf(&self, buf: &mut impl bytes::BufMut) -> Result<usize, Error> {
            Ok(sink::put::<Self::__Format, _>(&WholeKey(self), buf)?)
        }

        /// Decodes all of `bytes` into a value that borrows nothing.
        ///
        /// ```
        /// # use schottky::OrderedKey;
        /// #[derive(OrderedKey, Debug)]
        /// #[key(compact)]
        /// struct User { tenant: u64, name: String }
        ///
        /// assert_eq!(User::decode(b"\x07Ada\0")?.name, "Ada");
        /// assert_eq!(User::decode(b"\x07Ada").unwrap_err().field_name(), Some("name"));
        /// # Ok::<(), schottky::Error>(())
        /// ```
        ///
        /// # Errors
        /// Unless `bytes` is exactly what some value encodes to. The error names the field and the offset.
        fn decode(bytes: &[u8]) -> Result<Self, Error>
        where
            Self: DecodeOwned,
        {
            read_key(bytes, &mut Owned)
        }

        /// Decodes all of `bytes`. Borrowed fields point into `bytes` where the text stands there as it is, and otherwise
        /// into `scratch`. Scratch as long as the key is always enough.
        ///
        /// ```
        /// # use schottky::OrderedKey;
        /// #[derive(OrderedKey)]
        /// struct File<'a> { path: &'a str }
        ///
        /// let (key, mut scratch) = (File { path: "a/b" }.to_vec(), [0; 64]);
        /// assert_eq!(File::decode_in(&key, &mut scratch)?.path, "a/b");
        /// # Ok::<(), schottky::Error>(())
        /// ```
        ///
        /// # Errors
        /// As [`decode`](Self::decode), or if `scratch` is too short.
        fn decode_in<'a>(bytes: &'a [u8], scratch: &'a mut [u8]) -> Result<Self, Error>
        where
            Self: Decode<'a>,
        {
            let mut scratch = Scratch::new(scratch);
            let fixed_tail =
                const { if let Some((_, tail)) = last_varying::<Self, Self::__Format>(Frame::KEY) { tail } else { 0 } };
            match read_key(bytes, &mut scratch) {
                Ok(key) => Ok(key),
                Err(error) => Err(scratch.explain(error, fixed_tail)),
            }
        }
    );

    /// A reader of single fields of a struct's key. It has a method for each field, such as `name()`, and one that can
    /// borrow, `name_in(&mut scratch)`.
    ///
    /// Each call steps over the fields before its own, checking only where they end, and ignores those after it.
    ///
    /// ```
    /// # use schottky::OrderedKey;
    /// #[derive(OrderedKey)]
    /// struct Entry { name: String, row: u64 }
    ///
    /// let key = Entry { name: "Ada".into(), row: 9 }.to_vec();
    /// assert_eq!(Entry::view(&key).row()?, 9);
    /// # Ok::<(), schottky::Error>(())
    /// ```
    #[inline]
    fn view(bytes: &[u8]) -> Self::View<'_>
    where
        Self: Viewable,
    {
        Self::new_view(bytes)
    }

    /// Where the first `fields` fields of a key end, counting the type's `prefix` literal in. An enum's rank is a field.
    ///
    /// ```
    /// # use schottky::OrderedKey;
    /// #[derive(OrderedKey)]
    /// struct Entry { name: String, row: u64 }
    ///
    /// let key = Entry { name: "Ada".into(), row: 9 }.to_vec();
    /// assert_eq!(key[..Entry::prefix_len(&key, 1)?], Entry::prefix().name("Ada").to_vec());
    /// # Ok::<(), schottky::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the key has fewer fields, or the end of one of them cannot be found.
    #[inline]
    fn prefix_len(bytes: &[u8], fields: usize) -> Result<usize, Error> {
        walk::prefix_len::<Self::__Format>(root::<Self>(), bytes, fields)
    }
}

/// The key of `value`, in a vector of its own. Use it for a recursive value or ICU text that comes from outside.
///
/// ```
/// #[derive(schottky::OrderedKey)]
/// #[key(compact, recursive)]
/// struct Tree(Vec<Tree>);
///
/// let deep = |levels| (1..levels).fold(Tree(vec![]), |inner, _| Tree(vec![inner]));
/// assert!(schottky::try_to_vec(&deep(128)).is_ok());
/// assert_eq!(schottky::try_to_vec(&deep(129)).unwrap_err().kind(), schottky::ErrorKind::TooDeep);
/// ```
///
/// # Errors
/// If the key holds more than 128 recursive values inside one another, or ICU text with more than 128 combining marks
/// in a row.
#[cfg(feature = "alloc")]
#[inline]
pub fn try_to_vec<K: OrderedKey>(value: &K) -> Result<Vec<u8>, Error> {
    Ok(sink::try_to_vec::<K::__Format, _>(&WholeKey(value))?)
}

/// A key that [`OrderedKey::decode_in`] can decode from bytes and scratch that live for `'a`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be decoded",
    note = "a `nondeterministic` field has lost its text: read the other fields with `view`",
    note = "a `via` field needs `TryFrom` its stored type, and only `&str` and `&[u8]` can be decoded as references"
)]
pub trait Decode<'a>: OrderedKey + ReadFields<'a, Scratch<'a>> + ReadField<'a, Scratch<'a>> {}

#[diagnostic::do_not_recommend]
impl<'a, K: OrderedKey + ReadFields<'a, Scratch<'a>> + ReadField<'a, Scratch<'a>>> Decode<'a> for K {}

/// A key that [`OrderedKey::decode`] can decode: one that borrows nothing.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be decoded with `decode`",
    note = "a key with a `&str` or `&[u8]` field needs somewhere to unescape it: use `decode_in(bytes, &mut scratch)`",
    note = "a `nondeterministic` field has lost its text: read the other fields with `view`",
    note = "a `via` field needs `TryFrom` its stored type"
)]
pub trait DecodeOwned: OrderedKey + for<'de> ReadFields<'de, Owned> + for<'de> ReadField<'de, Owned> {}

#[diagnostic::do_not_recommend]
impl<K: OrderedKey + for<'de> ReadFields<'de, Owned> + for<'de> ReadField<'de, Owned>> DecodeOwned for K {}
