//! Fields whose payload has a fixed width, unless the format shortens its integers.

use super::prelude::*;
use crate::{ErrorKind, format::style::masked, kernel};
use core::hint::select_unpredictable as select;

/// A value that is `N` bytes which sort as it does. Its layout says which integers those are.
pub(crate) trait Fixed<const N: usize>: Copy + Field + 'static {
    /// Any value. With one, a nullable field is coded without a branch: a NULL codes this, and drops the result.
    const DUMMY: Option<&'static Self> = None;

    fn to_payload(self) -> [u8; N];

    /// Refuses any bytes that `to_payload` never gives.
    fn from_payload(payload: [u8; N]) -> Result<Self, ErrorKind>;
}

inlined!(
    pub(crate) fn write<T: Fixed<N>, const N: usize>(value: T, sink: &mut impl Sink, style: Style) {
        sink.scalar(value.to_payload(), const { T::LAYOUT.integers() }, style);
    }

    fn dummy<T: Fixed<N>, F: Format, const N: usize>(style: Style) -> Option<&'static T> {
        if F::SIZES.keeps_width(const { T::LAYOUT.integers() }, style.is_fixed()) { T::DUMMY } else { None }
    }

    /// NULLs come at random, so a branch on them costs more than the field.
    pub(crate) fn write_option<T: Fixed<N>, S: Sink, const N: usize>(option: &Option<T>, sink: &mut S, style: Style) {
        match (dummy::<T, S::Format, N>(style), option) {
            (Some(dummy), _) => {
                sink.presence(option.is_some(), style);
                sink.put_if(option.is_some(), kernel::some_or(option, dummy).to_payload(), style.mask());
            }
            (None, Some(value)) => write(*value, sink, style),
            (None, None) => sink.null(style),
        }
    }

    pub(crate) fn read<T: Fixed<N>, F: Format, const N: usize>(
        reader: &mut Reader<'_, F>,
        style: Style,
    ) -> Result<T, Fault> {
        reader.tag(style)?;
        let start = *reader;
        T::from_payload(reader.scalar(const { T::LAYOUT.integers() }, style.untagged())?)
            .map_err(|kind| start.fault(kind))
    }

    pub(crate) fn read_option<T: Fixed<N>, F: Format, const N: usize>(
        reader: &mut Reader<'_, F>,
        style: Style,
    ) -> Result<Option<T>, Fault> {
        if let Some(dummy) = dummy::<T, F, N>(style)
            && let Some((present, rest)) = reader.presence(style)
            && let Some(stored) = rest.first_chunk()
            // What follows a NULL nearly always passes for a value too, unless that is a `bool`.
            && let payload = masked(*stored, style.mask())
            && let Ok(value) = T::from_payload(if N == 1 { select(present, payload, dummy.to_payload()) } else { payload })
        {
            reader.rest = &rest[select(present, N, 0)..];
            return Ok(select(present, Some(value), None));
        }
        if reader.null(style) { Ok(None) } else { read(reader, style).map(Some) }
    }
);

/// Makes a field of a type that implements [`Fixed`]. The last two arguments add items to the two impls.
macro_rules! fixed_field {
    ($type:ty, $layout:expr $(, { $($write:tt)* }, { $($read:tt)* })?) => {
        const _: () = {
            use $crate::field::{fixed, prelude::*};
            const WIDTH: usize = $layout.width().unwrap();

            impl Field for $type {
                const LAYOUT: Layout = $layout;
                operand!(by value);

                inlined!(
                    fn write_field<S: Sink>(&self, sink: &mut S, style: Style) {
                        fixed::write::<Self, WIDTH>(*self, sink, style);
                    }

                    fn write_option<S: Sink>(option: &Option<Self>, sink: &mut S, style: Style) {
                        fixed::write_option::<Self, S, WIDTH>(option, sink, style);
                    }
                );

                $($($write)*)?
            }

            impl<'de, M> ReadField<'de, M> for $type {
                inlined!(
                    fn read_field<F: Format>(reader: &mut Reader<'de, F>, _: &mut M, style: Style) -> Result<Self, Fault> {
                        fixed::read::<Self, F, WIDTH>(reader, style)
                    }

                    fn read_option<F: Format>(reader: &mut Reader<'de, F>, _: &mut M, style: Style) -> Result<Option<Self>, Fault> {
                        fixed::read_option::<Self, F, WIDTH>(reader, style)
                    }
                );

                $($($read)*)?
            }
        };
    };
}
pub(crate) use fixed_field;
