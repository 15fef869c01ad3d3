//! What `#[derive(OrderedKey)]` gives a type.

use super::{
    derived::{ReadFields, Viewable, WholeKey, read_key},
    prefix::{Literal, Prefix},
    skip,
};
use crate::{
    Error, Field,
    field::{
        layout::Layout,
        presence::NotNull,
        read::{Owned, ReadField, Scratch},
        sink::{self, Sink},
    },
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
    const MAX_LEN: Option<usize> = Self::DESCRIPTION.max_key_len();

    /// The first step of a typed prefix.
    #[doc(hidden)]
    type FirstStep: Deref<Target = Prefix<Self, Literal<'static>>> + Copy;

    /// The type with a method for each field.
    #[doc(hidden)]
    type View<'a>;

    #[doc(hidden)]
    const TYPE_NAME: &'static str;

    /// A record or an enum.
    #[doc(hidden)]
    const DESCRIPTION: Layout;

    #[doc(hidden)]
    const LAST_VARYING_FIELD: Option<(usize, usize)> = Self::DESCRIPTION.last_varying_field();

    /// Writes a struct's fields, or an enum's rank and then its fields. Only an enum is ever given a mask.
    #[doc(hidden)]
    fn write_fields<S: Sink>(&self, sink: &mut S, mask: u8);

    /// Starts a typed prefix, from which comes a [`KeyRange`](crate::KeyRange).
    ///
    /// Each step has methods for the next field only. For a field `name` they are:
    ///
    /// | Method | Keys whose `name`... | Then |
    /// |---|---|---|
    /// | `name(value)` | is `value`; a nullable field takes an `Option` | the next field |
    /// | `name_in(bounds)` | is within `bounds`, in value order; never NULL | a range |
    /// | `name_starts_with(stem)` | starts with this text or these bytes | a range |
    /// | `name_equivalent(text)` | is equal to `text` in the field's collation | a range |
    ///
    /// Any step ends with `range()`, `encode_range(&mut buf)` or `typed_range()`. A step of whole fields also has
    /// `to_vec()` and `encode(&mut buf)`, for the bare prefix. An enum's first step has a method for each variant, in snake case.
    fn prefix() -> Self::FirstStep;

    /// Writes the key to the front of `buf`, and leaves the rest of `buf` as it was. It never allocates.
    ///
    /// # Errors
    /// If `buf` is too short. Then nothing is written, and [`Error::needed`] is the key's length.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn encode<'b>(&self, buf: &'b mut [u8]) -> Result<&'b [u8], Error> {
        sink::encode(&WholeKey(self), buf)
    }

    /// The key's exact length.
    #[inline]
    fn encoded_len(&self) -> usize {
        sink::exact_len(&WholeKey(self))
    }

    /// The key, in a vector of its own.
    #[cfg(feature = "alloc")]
    #[inline]
    fn to_vec(&self) -> Vec<u8> {
        sink::to_vec(&WholeKey(self))
    }

    /// Appends the key to `out`.
    #[cfg(feature = "alloc")]
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn append_to(&self, out: &mut Vec<u8>) {
        sink::append(&WholeKey(self), out);
    }

    /// Decodes all of `bytes` into a value that borrows nothing.
    ///
    /// # Errors
    /// Unless `bytes` is exactly what some value encodes to. The error names the field and the offset.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode(bytes: &[u8]) -> Result<Self, Error>
    where
        Self: DecodeOwned,
    {
        read_key(bytes, &mut Owned)
    }

    /// Decodes all of `bytes`. Borrowed fields point into `bytes` where the text stands there as it is, and otherwise
    /// into `scratch`. Scratch as long as the key is always enough.
    ///
    /// # Errors
    /// As [`decode`](Self::decode), or if `scratch` is too short.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode_in<'a>(bytes: &'a [u8], scratch: &'a mut [u8]) -> Result<Self, Error>
    where
        Self: Decode<'a>,
    {
        let mut scratch = Scratch::new(scratch);
        let fixed_tail = const { if let Some((_, tail)) = Self::LAST_VARYING_FIELD { tail } else { 0 } };
        match read_key(bytes, &mut scratch) {
            Ok(key) => Ok(key),
            Err(error) => Err(scratch.explain(error, fixed_tail)),
        }
    }

    /// A reader of single fields of a struct's key. It has a method for each field, such as `name()`, and one that can
    /// borrow, `name_in(&mut scratch)`.
    ///
    /// Each call steps over the fields before its own, checking only where they end, and ignores those after it.
    #[inline]
    fn view(bytes: &[u8]) -> Self::View<'_>
    where
        Self: Viewable,
    {
        Self::new_view(bytes)
    }

    /// Where the first `fields` fields of a key end, counting the type's `prefix` literal in. An enum's rank is a field.
    ///
    /// # Errors
    /// If the key has fewer fields, or the end of one of them cannot be found.
    #[inline]
    fn prefix_len(bytes: &[u8], fields: usize) -> Result<usize, Error> {
        skip::prefix_len(&Self::DESCRIPTION, bytes, fields)
    }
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
