//! Slices, vectors and arrays: lists of fields, except that those of `u8` are byte strings.

use super::{edge::Edge, prelude::*, stem::Stem};
use crate::{
    format::frame::{read_list, write_list},
    layout::Scalar,
};

#[inline]
pub(super) fn read_array<'de, T: ReadField<'de, M, C>, M, C, F: Format, const N: usize>(
    reader: &mut Reader<'de, F>,
    mode: &mut M,
    style: Style,
) -> Result<[T; N], Fault> {
    let (mut slots, mut filled) = ([const { None }; N], 0);
    read_list(Some(N), reader, style, |reader, style| {
        slots[filled] = Some(T::read_field(reader, mode, style)?);
        filled += 1;
        Ok(())
    })?;
    Ok(slots.map(|slot| slot.expect("no slot was left unfilled")))
}

impl<T: Field> Field for [T] {
    const LAYOUT: Layout =
        if T::IS_BYTE { Layout::Scalar(Scalar::Bytes) } else { Layout::List { element: &T::ELEMENT, len: None } };
    operand!(by reference);

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write_field<S: Sink>(&self, sink: &mut S, style: Style) {
        match T::sequence_as_bytes(self) {
            Some(bytes) => sink.string(bytes, style),
            None => write_list(self, false, sink, style, T::write_field),
        }
    }

    #[inline]
    fn as_field_string(&self) -> Option<&[u8]> {
        T::sequence_as_bytes(self)
    }
}

impl<T: Field> Stem<&[T]> for [T] {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write_stem<S: Sink>(stem: &[T], _: bool, sink: &mut S, style: Style) {
        stem.write_field(sink, style.left_open());
    }
}

impl<T: Field, const N: usize> Field for [T; N] {
    const LAYOUT: Layout =
        if T::IS_BYTE { Layout::ByteArray(N) } else { Layout::List { element: &T::ELEMENT, len: Some(N) } };
    operand!(by reference);

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write_field<S: Sink>(&self, sink: &mut S, style: Style) {
        match T::sequence_as_bytes(self).and_then(<[u8]>::first_chunk::<N>) {
            Some(bytes) => sink.scalar(*bytes, &[], style),
            None => write_list(self, true, sink, style, T::write_field),
        }
    }
}

impl<T: Field, const N: usize> Stem<&[T]> for [T; N] {
    inlined!(
        fn stem_side(stem: &[T], is_last: bool) -> Option<Edge> {
            (stem.len() <= N).then_some(Edge::including(is_last))
        }

        fn write_stem<S: Sink>(stem: &[T], _: bool, sink: &mut S, style: Style) {
            match T::sequence_as_bytes(stem) {
                Some(bytes) => sink.opaque(bytes, style),
                None => write_list(stem, true, sink, style.left_open(), T::write_field),
            }
        }
    );
}

impl<'de, M, T: ReadField<'de, M>, const N: usize> ReadField<'de, M> for [T; N] {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read_field<F: Format>(reader: &mut Reader<'de, F>, mode: &mut M, style: Style) -> Result<Self, Fault> {
        T::read_array(reader, mode, style)
    }
}

#[cfg(feature = "alloc")]
mod owned {
    use super::*;
    use crate::{
        field::{read::Owned, stem::stems_of},
        format::scratch::Scratch,
    };
    use alloc::{borrow::Cow, boxed::Box, vec::Vec};

    macro_rules! owned_list {
        ($([$($bounds:tt)*] $type:ty),*) => {$(
            impl<T: Field $($bounds)*> Field for $type {
                const LAYOUT: Layout = <[T]>::LAYOUT;
                operand!(as [T]);

                #[cfg_attr(not(debug_assertions), inline(always))]
                fn write_field<S: Sink>(&self, sink: &mut S, style: Style) {
                    <[T]>::write_field(self, sink, style);
                }

                #[inline]
                fn as_field_string(&self) -> Option<&[u8]> {
                    T::sequence_as_bytes(self)
                }
            }
        )*};
    }
    owned_list!([] Vec<T>, [] Box<[T]>, [+ Clone] Cow<'_, [T]>);

    impl<T, A> Stem<A> for Vec<T>
    where
        [T]: Stem<A>,
    {
        stems_of!([T]);
    }

    impl<'de, M, T: ReadField<'de, M>> ReadField<'de, M> for Vec<T> {
        #[cfg_attr(not(debug_assertions), inline(always))]
        fn read_field<F: Format>(reader: &mut Reader<'de, F>, mode: &mut M, style: Style) -> Result<Self, Fault> {
            T::read_vec(reader, mode, style)
        }
    }

    impl<'de, T: ReadField<'de, Owned> + Clone> ReadField<'de, Owned> for Cow<'_, [T]> {
        #[cfg_attr(not(debug_assertions), inline(always))]
        fn read_field<F: Format>(reader: &mut Reader<'de, F>, mode: &mut Owned, style: Style) -> Result<Self, Fault> {
            T::read_vec(reader, mode, style).map(Cow::Owned)
        }
    }

    impl<'a, 'de: 'a, T: ReadField<'de, Scratch<'de>> + Clone> ReadField<'de, Scratch<'de>> for Cow<'a, [T]> {
        #[cfg_attr(not(debug_assertions), inline(always))]
        fn read_field<F: Format>(
            reader: &mut Reader<'de, F>,
            scratch: &mut Scratch<'de>,
            style: Style,
        ) -> Result<Self, Fault> {
            match T::borrow_slice(reader, scratch, style) {
                Some(bytes) => bytes.map(Cow::Borrowed),
                None => T::read_vec(reader, scratch, style).map(Cow::Owned),
            }
        }
    }
}
