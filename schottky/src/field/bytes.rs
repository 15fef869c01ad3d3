//! Text and byte strings, in each of the forms that Rust has for them.

use super::{
    Field,
    layout::{Layout, Scalar},
    operand,
    read::{ReadField, Scratch},
    reader::Reader,
    sink::{Sink, TERMINATOR},
    style::Style,
};
use crate::{error::Fault, kernel};

#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn write(bytes: &[u8], sink: &mut impl Sink, style: Style) {
    sink.tag(style);
    sink.string(bytes, style.mask());
}

/// Nullable text with no branch on NULL. `empty` is any value of the type.
#[cfg_attr(not(debug_assertions), inline(always))]
fn write_optional_text<T: Text>(option: &Option<T>, empty: &T, sink: &mut impl Sink, style: Style) {
    let present = option.is_some();
    // The stand-in has a usual length, so that it takes the usual path through the kernel.
    let text = kernel::pick_slice(present, kernel::some_or(option, empty).as_text().as_bytes(), b"null");
    sink.presence(present, style);
    sink.put_escaped_if(present, text, style.mask());
    sink.put_if(present, TERMINATOR, style.mask());
}

/// A field that holds text, and so can be collated.
#[diagnostic::on_unimplemented(message = "`{Self}` is not text", note = "`collate` is for text fields only")]
pub trait Text {
    /// The text.
    fn as_text(&self) -> &str;
}

/// Reads text that has no tag of its own.
pub trait ReadText<'de, M>: Sized {
    /// Reads an escaped string.
    fn read_text(reader: &mut Reader<'de>, mode: &mut M, mask: u8) -> Result<Self, Fault>;
}

/// A field whose values that start with a `Stem` lie together.
#[diagnostic::on_unimplemented(
    message = "`_starts_with` does not apply to a field of type `{Self}`",
    note = "it takes `&str` on a text field and `&[u8]` on a bytes field; for other fields, use `_in` with a range"
)]
pub trait StartsWith<Stem: ?Sized> {
    /// Writes the bytes that all of those payloads start with.
    fn write_stem<S: Sink>(stem: &Stem, sink: &mut S, mask: u8);

    /// Whether any value is long enough.
    fn can_start_with(_stem: &Stem) -> bool {
        true
    }
}

/// Gives `_starts_with` to types that are stored as escaped strings.
macro_rules! starts_with {
    ($stem:ty: $($type:ty),*) => {$(
        impl $crate::field::bytes::StartsWith<$stem> for $type {
            fn write_stem<S: $crate::field::sink::Sink>(stem: &$stem, sink: &mut S, mask: u8) {
                sink.put_escaped(stem.as_ref(), mask);
            }
        }
    )*};
}
#[cfg(feature = "alloc")]
pub(crate) use starts_with;

starts_with!(str: &str);
starts_with!([u8]: &[u8]);

impl<const N: usize> StartsWith<[u8]> for [u8; N] {
    fn write_stem<S: Sink>(stem: &[u8], sink: &mut S, mask: u8) {
        sink.put_slice(stem, mask);
    }

    fn can_start_with(stem: &[u8]) -> bool {
        stem.len() <= N
    }
}

impl Field for str {
    const LAYOUT: Layout = Layout::Scalar(Scalar::Text);
    operand!(by reference);

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write_field<S: Sink>(&self, sink: &mut S, style: Style) {
        write(self.as_bytes(), sink, style);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write_optional_ref<S: Sink>(option: &Option<&Self>, sink: &mut S, style: Style) {
        write_optional_text(option, &"", sink, style);
    }
}

impl Text for &str {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn as_text(&self) -> &str {
        self
    }
}

/// Decoding for one form of text in one mode.
macro_rules! read_text {
    ([$($generics:tt)*] $type:ty, $mode:ty, |$reader:ident, $storage:pat_param, $mask:ident| $read:expr $(, $more:item)?) => {
        impl<$($generics)*> ReadText<'de, $mode> for $type {
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn read_text($reader: &mut Reader<'de>, $storage: &mut $mode, $mask: u8) -> Result<Self, Fault> {
                $read
            }
        }

        impl<$($generics)*> ReadField<'de, $mode> for $type {
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn read_field(reader: &mut Reader<'de>, mode: &mut $mode, style: Style) -> Result<Self, Fault> {
                reader.tag(style)?;
                Self::read_text(reader, mode, style.mask())
            }

            $($more)?
        }
    };
}

read_text!(['a, 'de: 'a] &'a str, Scratch<'de>, |reader, scratch, mask| reader.str_in(mask, scratch),
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read_option(reader: &mut Reader<'de>, scratch: &mut Scratch<'de>, style: Style) -> Result<Option<Self>, Fault> {
        match reader.plain_optional_str(style) {
            Some(option) => Ok(option),
            None if reader.null(style) => Ok(None),
            None => reader.field(scratch, style).map(Some),
        }
    }
);

impl<'a, 'de: 'a> ReadField<'de, Scratch<'de>> for &'a [u8] {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read_field(reader: &mut Reader<'de>, scratch: &mut Scratch<'de>, style: Style) -> Result<Self, Fault> {
        reader.tag(style)?;
        reader.bytes_in(style.mask(), scratch)
    }
}

#[cfg(feature = "alloc")]
mod owned {
    use super::*;
    use crate::field::read::Owned;
    use alloc::{borrow::Cow, boxed::Box, string::String, vec::Vec};

    macro_rules! text {
        ($($type:ty $(: $empty:expr)?),*) => {$(
            impl Field for $type {
                const LAYOUT: Layout = str::LAYOUT;
                operand!(as str);

                #[cfg_attr(not(debug_assertions), inline(always))]
                fn write_field<S: Sink>(&self, sink: &mut S, style: Style) {
                    str::write_field(self, sink, style);
                }

                $(#[cfg_attr(not(debug_assertions), inline(always))]
                fn write_option<S: Sink>(option: &Option<Self>, sink: &mut S, style: Style) {
                    write_optional_text(option, const { &$empty }, sink, style);
                })?
            }

            impl Text for $type {
                #[cfg_attr(not(debug_assertions), inline(always))]
                fn as_text(&self) -> &str {
                    self
                }
            }

            starts_with!(str: $type);
        )*};
    }

    text!(String: String::new(), Box<str>, Cow<'_, str>: Cow::Borrowed(""));
    starts_with!([u8]: Vec<u8>, Box<[u8]>, Cow<'_, [u8]>);

    read_text!(['de, M] String, M, |reader, _, mask| reader.string(mask));
    read_text!(['de, M] Box<str>, M, |reader, _, mask| reader.string(mask).map(Self::from));
    read_text!(['de] Cow<'_, str>, Owned, |reader, _, mask| reader.string(mask).map(Cow::Owned));
    read_text!(['a, 'de: 'a] Cow<'a, str>, Scratch<'de>, |reader, scratch, mask| {
        reader.str_in(mask, scratch).map(Cow::Borrowed)
    });

    impl<T: Field + Clone> Field for Cow<'_, [T]> {
        const LAYOUT: Layout = <[T]>::LAYOUT;
        operand!(as [T]);

        #[cfg_attr(not(debug_assertions), inline(always))]
        fn write_field<S: Sink>(&self, sink: &mut S, style: Style) {
            <[T]>::write_field(self, sink, style);
        }
    }

    impl<'de, T: ReadField<'de, Owned> + Clone> ReadField<'de, Owned> for Cow<'_, [T]> {
        #[cfg_attr(not(debug_assertions), inline(always))]
        fn read_field(reader: &mut Reader<'de>, mode: &mut Owned, style: Style) -> Result<Self, Fault> {
            T::read_vec(reader, mode, style).map(Cow::Owned)
        }
    }

    impl<'a, 'de: 'a> ReadField<'de, Scratch<'de>> for Cow<'a, [u8]> {
        #[cfg_attr(not(debug_assertions), inline(always))]
        fn read_field(reader: &mut Reader<'de>, scratch: &mut Scratch<'de>, style: Style) -> Result<Self, Fault> {
            reader.field::<&[u8], _>(scratch, style).map(Cow::Borrowed)
        }
    }
}
