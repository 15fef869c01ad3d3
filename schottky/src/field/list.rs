//! Slices, vectors and arrays: lists of fields, except that those of `u8` are byte strings.

use super::{
    Field,
    layout::{Layout, Scalar},
    operand,
    read::ReadField,
    reader::Reader,
    sink::Sink,
    style::Style,
};
use crate::{ErrorKind, error::Fault};
#[cfg(feature = "alloc")]
use alloc::{boxed::Box, vec::Vec};

/// Writes a list field; `write` writes each element, in the style that it is given.
#[inline]
pub fn write_list<S: Sink, T>(
    elements: impl IntoIterator<Item = T>,
    sink: &mut S,
    style: Style,
    mut write: impl FnMut(T, &mut S, Style),
) {
    sink.nested(style, |sink| elements.into_iter().for_each(|element| write(element, sink, Style::INNER)));
}

/// Reads a list field, calling `read` for each element.
#[inline]
pub fn read_list<'de>(
    reader: &mut Reader<'de>,
    style: Style,
    mut read: impl FnMut(&mut Reader<'de>, Style) -> Result<(), Fault>,
) -> Result<(), Fault> {
    reader.nested(style, |reader| {
        while !reader.at_end() {
            read(reader, Style::INNER)?;
        }
        Ok(())
    })
}

#[cfg(feature = "alloc")]
#[inline]
pub(super) fn read_vec<'de, T: ReadField<'de, M, C>, M, C>(
    reader: &mut Reader<'de>,
    mode: &mut M,
    style: Style,
) -> Result<Vec<T>, Fault> {
    let mut elements = Vec::new();
    read_list(reader, style, |reader, style| T::read_field(reader, mode, style).map(|element| elements.push(element)))?;
    Ok(elements)
}

#[inline]
pub(super) fn read_array<'de, T: ReadField<'de, M, C>, M, C, const N: usize>(
    reader: &mut Reader<'de>,
    mode: &mut M,
    style: Style,
) -> Result<[T; N], Fault> {
    let start = *reader;
    let mut slots = [const { None }; N];
    let mut unfilled = slots.iter_mut();
    read_list(reader, style, |reader, style| {
        let slot = unfilled.next().ok_or_else(|| reader.fault(ErrorKind::WrongLength))?;
        *slot = Some(T::read_field(reader, mode, style)?);
        Ok(())
    })?;
    if unfilled.next().is_some() {
        return Err(start.fault(ErrorKind::WrongLength));
    }
    Ok(slots.map(|slot| slot.expect("no slot was left unfilled")))
}

impl<T: Field> Field for [T] {
    const LAYOUT: Layout =
        if T::IS_BYTE { Layout::Scalar(Scalar::Bytes) } else { Layout::List { element: &T::ELEMENT, len: None } };
    operand!(by reference);

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write_field<S: Sink>(&self, sink: &mut S, style: Style) {
        match T::sequence_as_bytes(self) {
            Some(bytes) => super::bytes::write(bytes, sink, style),
            None => write_list(self, sink, style, T::write_field),
        }
    }
}

impl<T: Field, const N: usize> Field for [T; N] {
    const LAYOUT: Layout =
        if T::IS_BYTE { Layout::ByteArray(N) } else { Layout::List { element: &T::ELEMENT, len: Some(N) } };
    operand!(by reference);

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write_field<S: Sink>(&self, sink: &mut S, style: Style) {
        match T::sequence_as_bytes(self).and_then(<[u8]>::first_chunk::<N>) {
            Some(bytes) => {
                sink.tag(style);
                sink.put(*bytes, style.mask());
            }
            None => self.as_slice().write_field(sink, style),
        }
    }
}

impl<'de, M, T: ReadField<'de, M>, const N: usize> ReadField<'de, M> for [T; N] {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read_field(reader: &mut Reader<'de>, mode: &mut M, style: Style) -> Result<Self, Fault> {
        T::read_array(reader, mode, style)
    }
}

#[cfg(feature = "alloc")]
macro_rules! owned_list {
    ($($type:ty),*) => {$(
        impl<T: Field> Field for $type {
            const LAYOUT: Layout = <[T]>::LAYOUT;
            operand!(as [T]);

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn write_field<S: Sink>(&self, sink: &mut S, style: Style) {
                <[T]>::write_field(self, sink, style);
            }
        }

        impl<'de, M, T: ReadField<'de, M>> ReadField<'de, M> for $type {
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn read_field(reader: &mut Reader<'de>, mode: &mut M, style: Style) -> Result<Self, Fault> {
                T::read_vec(reader, mode, style).map(Self::from)
            }
        }
    )*};
}

#[cfg(feature = "alloc")]
owned_list!(Vec<T>, Box<[T]>);
