//! Fields whose payload has a fixed width.

use super::{
    reader::Reader,
    sink::Sink,
    style::{Style, masked},
};
use crate::{ErrorKind, error::Fault, kernel};
use core::hint::select_unpredictable as select;

/// A value whose payload is `N` bytes that sort as it does.
pub(crate) trait Fixed<const N: usize>: Copy {
    /// Any value. With one, a nullable field is coded without a branch: a NULL codes this, and drops the result.
    const STAND_IN: Option<Self> = None;

    fn to_payload(self) -> [u8; N];

    /// Refuses any bytes that `to_payload` never gives.
    fn from_payload(payload: [u8; N]) -> Result<Self, ErrorKind>;
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn write<T: Fixed<N>, const N: usize>(value: T, sink: &mut impl Sink, style: Style) {
    sink.tag(style);
    sink.put(value.to_payload(), style.mask());
}

/// NULLs come at random, so a branch on them costs more than the field.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn write_option<T: Fixed<N>, const N: usize>(option: &Option<T>, sink: &mut impl Sink, style: Style) {
    match (T::STAND_IN, option) {
        (Some(stand_in), _) => {
            sink.presence(option.is_some(), style);
            sink.put_if(option.is_some(), kernel::some_or(option, &stand_in).to_payload(), style.mask());
        }
        (None, Some(value)) => write(*value, sink, style),
        (None, None) => sink.null(style),
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn read<T: Fixed<N>, const N: usize>(reader: &mut Reader<'_>, style: Style) -> Result<T, Fault> {
    reader.tag(style)?;
    read_payload(reader, style.mask())
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn read_option<T: Fixed<N>, const N: usize>(
    reader: &mut Reader<'_>,
    style: Style,
) -> Result<Option<T>, Fault> {
    if let Some(stand_in) = T::STAND_IN
        && let Some((present, rest)) = reader.presence(style)
        && let Some(stored) = rest.first_chunk()
        && let payload = *kernel::pick(present, stored, &masked(stand_in.to_payload(), style.mask()))
        && let Ok(value) = T::from_payload(masked(payload, style.mask()))
    {
        reader.rest = &rest[select(present, N, 0)..];
        return Ok(select(present, Some(value), None));
    }
    if reader.null(style) { Ok(None) } else { read(reader, style).map(Some) }
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn read_payload<T: Fixed<N>, const N: usize>(reader: &mut Reader<'_>, mask: u8) -> Result<T, Fault> {
    let start = *reader;
    T::from_payload(reader.array(mask)?).map_err(|kind| start.fault(kind))
}

/// Makes a field of a type that implements [`Fixed`]. The last two arguments add items to the two impls.
macro_rules! fixed_field {
    ($type:ty, $layout:expr $(, { $($write:tt)* }, { $($read:tt)* })?) => {
        const _: () = {
            use $crate::{
                error::Fault,
                field::{Field, fixed, layout::Layout, read::ReadField, reader::Reader, sink::Sink, style::Style},
            };

            const WIDTH: usize = $layout.width().unwrap();

            impl Field for $type {
                const LAYOUT: Layout = $layout;
                $crate::field::operand!(by value);

                #[cfg_attr(not(debug_assertions), inline(always))]
                fn write_field<S: Sink>(&self, sink: &mut S, style: Style) {
                    fixed::write::<Self, WIDTH>(*self, sink, style);
                }

                #[cfg_attr(not(debug_assertions), inline(always))]
                fn write_option<S: Sink>(option: &Option<Self>, sink: &mut S, style: Style) {
                    fixed::write_option::<Self, WIDTH>(option, sink, style);
                }

                $($($write)*)?
            }

            impl<'de, M> ReadField<'de, M> for $type {
                #[cfg_attr(not(debug_assertions), inline(always))]
                fn read_field(reader: &mut Reader<'de>, _: &mut M, style: Style) -> Result<Self, Fault> {
                    fixed::read::<Self, WIDTH>(reader, style)
                }

                #[cfg_attr(not(debug_assertions), inline(always))]
                fn read_option(reader: &mut Reader<'de>, _: &mut M, style: Style) -> Result<Option<Self>, Fault> {
                    fixed::read_option::<Self, WIDTH>(reader, style)
                }

                $($($read)*)?
            }
        };
    };
}
pub(crate) use fixed_field;
