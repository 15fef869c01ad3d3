//! For `schottky-table`: writing a struct's key from borrowed fields, and copying fields from one key to another.

use crate::{
    Error, Field, OrderedKey,
    format::{Content, Frame, Sink, entry::try_append},
    key::{
        derived::{WholeKey, root},
        skip::SkipMode,
        walk::{locate, pass_fields},
    },
    query::Column,
};
use alloc::vec::Vec;
use core::marker::PhantomData;

/// What writes the fields of a `K`: the key itself, or a chain of pairs `(Part, (Part, ()))` with one for each field.
pub trait Parts<K> {
    /// Writes them in order.
    fn write_parts<S: Sink>(&self, sink: &mut S);
}

/// A value for field `N` of a key, which has the codec `C`.
pub struct Part<'v, T, C, const N: usize>(&'v T, PhantomData<C>);

impl<K, T, C, const N: usize, const VARIANT: usize> Column<K, T, C, N, VARIANT> {
    #[doc(hidden)]
    #[inline]
    pub fn __part(self, value: &T) -> Part<'_, T, C, N> {
        Part(value, PhantomData)
    }
}

impl<K> Parts<K> for () {
    #[inline]
    fn write_parts<S: Sink>(&self, _: &mut S) {}
}

impl<K: OrderedKey, T: Field<C>, C, const N: usize, Rest: Parts<K>> Parts<K> for (Part<'_, T, C, N>, Rest) {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write_parts<S: Sink>(&self, sink: &mut S) {
        let field = const { &K::DESCRIPTION.fields()[N] };
        Frame::KEY.write_literal(field.literal, sink);
        T::write_field(self.0.0, sink, Frame::KEY.style(field.options));
        self.1.write_parts(sink);
    }
}

/// Appends the key of a struct with no literal of its own that has these fields.
///
/// # Errors
/// As [`try_to_vec`](crate::try_to_vec).
#[inline]
pub fn append_parts<K: OrderedKey>(parts: &impl Parts<K>, out: &mut Vec<u8>) -> Result<(), Error> {
    struct Joined<'p, K, P>(&'p P, PhantomData<K>);

    impl<K: OrderedKey, P: Parts<K>> Content for Joined<'_, K, P> {
        const RECURS: bool = WholeKey::<K>::RECURS;

        #[cfg_attr(not(debug_assertions), inline(always))]
        fn write_to<S: Sink>(&self, sink: &mut S) {
            self.0.write_parts(sink);
        }
    }

    Ok(try_append::<K::__Format>(&Joined(parts, PhantomData), out, usize::MAX)?)
}

/// Appends the key of `value`.
///
/// # Errors
/// As [`try_to_vec`](crate::try_to_vec).
#[inline]
pub fn try_append_key<K: OrderedKey>(value: &K, out: &mut Vec<u8>) -> Result<(), Error> {
    Ok(try_append::<K::__Format>(&WholeKey(value), out, usize::MAX)?)
}

/// Appends the `wanted` fields of `key`, each with its literal. `K` is a struct of `FIELDS` fields with no literal of its own.
///
/// # Errors
/// If the end of a field cannot be found.
#[inline]
pub fn append_fields_of<K: OrderedKey, const FIELDS: usize>(
    key: &[u8],
    wanted: &[usize],
    out: &mut Vec<u8>,
) -> Result<(), Error> {
    let mut ends = [0; FIELDS];
    pass_fields::<K>(key, FIELDS, SkipMode::FindEnd, |field, _, end| ends[field] = end)
        .map_err(|fault| locate::<K::__Format>(root::<K>(), key, fault))?;
    for &field in wanted {
        out.extend_from_slice(&key[field.checked_sub(1).map_or(0, |before| ends[before])..ends[field]]);
    }
    Ok(())
}
