//! Text and byte strings, in each of the forms that Rust has for them.

use super::{prelude::*, stem::string_stems};
use crate::{format::scratch::Scratch, kernel, layout::Scalar};

/// Nullable text with no branch on NULL. `empty` is any value of the type.
#[cfg_attr(not(debug_assertions), inline(always))]
fn write_optional_text<T: Text>(option: &Option<T>, empty: &T, sink: &mut impl Sink, style: Style) {
    let present = option.is_some();
    // The dummy has a usual length, so that it takes the usual path through the kernel.
    let text = kernel::pick_slice(present, kernel::some_or(option, empty).as_text().as_bytes(), b"null");
    sink.optional_string(present, text, style);
}

/// A field that holds text, and so can be collated.
#[diagnostic::on_unimplemented(message = "`{Self}` is not text", note = "`collate` is for text fields only")]
pub trait Text {
    /// The text.
    fn as_text(&self) -> &str;
}

impl Text for str {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn as_text(&self) -> &str {
        self
    }
}

string_stems!(str: str);

impl Field for str {
    const LAYOUT: Layout = Layout::Scalar(Scalar::Text);
    operand!(by reference);

    inlined!(
        fn write_field<S: Sink>(&self, sink: &mut S, style: Style) {
            sink.string(self.as_bytes(), style);
        }

        fn write_optional_ref<S: Sink>(option: &Option<&Self>, sink: &mut S, style: Style) {
            write_optional_text(option, &"", sink, style);
        }
    );

    #[inline]
    fn as_field_string(&self) -> Option<&[u8]> {
        Some(self.as_bytes())
    }
}

impl<'a, 'de: 'a> ReadField<'de, Scratch<'de>> for &'a str {
    inlined!(
        fn read_field<F: Format>(
            reader: &mut Reader<'de, F>,
            scratch: &mut Scratch<'de>,
            style: Style,
        ) -> Result<Self, Fault> {
            reader.str_in(style, scratch)
        }

        fn read_option<F: Format>(
            reader: &mut Reader<'de, F>,
            scratch: &mut Scratch<'de>,
            style: Style,
        ) -> Result<Option<Self>, Fault> {
            match reader.plain_optional_str(style) {
                Some(option) => Ok(option),
                None if reader.null(style) => Ok(None),
                None => reader.str_in(style, scratch).map(Some),
            }
        }
    );
}

impl<'a, 'de: 'a> ReadField<'de, Scratch<'de>> for &'a [u8] {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read_field<F: Format>(
        reader: &mut Reader<'de, F>,
        scratch: &mut Scratch<'de>,
        style: Style,
    ) -> Result<Self, Fault> {
        reader.bytes_in(style, scratch)
    }
}

#[cfg(feature = "alloc")]
mod owned {
    use super::*;
    use crate::field::read::Owned;
    use alloc::{borrow::Cow, boxed::Box, string::String};

    macro_rules! owned_text {
        ($($type:ty $(: $empty:expr)?),*) => {$(
            impl Field for $type {
                const LAYOUT: Layout = str::LAYOUT;
                operand!(as str);

                #[cfg_attr(not(debug_assertions), inline(always))]
                fn write_field<S: Sink>(&self, sink: &mut S, style: Style) {
                    sink.string(self.as_bytes(), style);
                }

                #[inline]
                fn as_field_string(&self) -> Option<&[u8]> {
                    Some(self.as_bytes())
                }

                $(
                    #[cfg_attr(not(debug_assertions), inline(always))]
                    fn write_option<S: Sink>(option: &Option<Self>, sink: &mut S, style: Style) {
                        write_optional_text(option, const { &$empty }, sink, style);
                    }
                )?
            }
        )*};
    }
    owned_text!(String: String::new(), Box<str>, Cow<'_, str>: Cow::Borrowed(""));
    string_stems!(str: String);

    impl Text for String {
        #[cfg_attr(not(debug_assertions), inline(always))]
        fn as_text(&self) -> &str {
            self
        }
    }

    impl<'de, M> ReadField<'de, M> for String {
        #[cfg_attr(not(debug_assertions), inline(always))]
        fn read_field<F: Format>(reader: &mut Reader<'de, F>, _: &mut M, style: Style) -> Result<Self, Fault> {
            reader.string(style)
        }
    }

    impl<'de> ReadField<'de, Owned> for Cow<'_, str> {
        #[cfg_attr(not(debug_assertions), inline(always))]
        fn read_field<F: Format>(reader: &mut Reader<'de, F>, _: &mut Owned, style: Style) -> Result<Self, Fault> {
            reader.string(style).map(Cow::Owned)
        }
    }

    impl<'a, 'de: 'a> ReadField<'de, Scratch<'de>> for Cow<'a, str> {
        #[cfg_attr(not(debug_assertions), inline(always))]
        fn read_field<F: Format>(
            reader: &mut Reader<'de, F>,
            scratch: &mut Scratch<'de>,
            style: Style,
        ) -> Result<Self, Fault> {
            reader.str_in(style, scratch).map(Cow::Borrowed)
        }
    }
}
