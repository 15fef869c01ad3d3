//! The text forms, which are PostgreSQL's. No layout depends on them.

#[cfg(feature = "alloc")]
pub(super) mod array;
#[cfg(feature = "alloc")]
mod binary;
pub(super) mod calendar;
mod datetime;
pub(super) mod decimal;
mod float;
pub(super) mod identifier;
mod interval;
#[cfg(feature = "jsonb")]
mod json;
mod network;
mod primitive;
mod quoting;
pub(super) mod range;
#[cfg(feature = "alloc")]
pub(super) mod record;
mod scanner;

use super::ValueError;
use core::fmt;

/// A type that prints as PostgreSQL prints it.
#[diagnostic::on_unimplemented(message = "`{Self}` has no PostgreSQL text form")]
pub trait PrintText {
    /// Prints the value.
    fn print_text(&self, out: &mut dyn fmt::Write) -> fmt::Result;
}

/// A type that reads what it prints.
#[diagnostic::on_unimplemented(message = "`{Self}` cannot be parsed from PostgreSQL's text")]
pub trait ParseText: Sized {
    /// Parses all of `text`.
    fn parse_text(text: &str) -> Result<Self, ValueError>;

    /// Parses a member of an array, a range or a record, where spaces around it count only for text.
    fn parse_item(text: &str) -> Result<Self, ValueError> {
        Self::parse_text(text.trim_matches(scanner::is_space))
    }
}

impl<T: PrintText + ?Sized> PrintText for &T {
    fn print_text(&self, out: &mut dyn fmt::Write) -> fmt::Result {
        T::print_text(self, out)
    }
}

/// Displays what a closure prints.
pub(super) struct Printed<F>(pub F);

impl<F: Fn(&mut dyn fmt::Write) -> fmt::Result> fmt::Display for Printed<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0(f)
    }
}

/// Displays a value's text.
pub(super) struct Text<'a, T>(pub &'a T);

impl<T: PrintText> fmt::Display for Text<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.print_text(f)
    }
}

/// Prints a value to the width that `f` asks for. A precision is ignored, since it would cut the value short.
pub(super) fn display(value: &impl PrintText, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    struct Width(usize);

    impl fmt::Write for Width {
        fn write_str(&mut self, text: &str) -> fmt::Result {
            self.0 += text.chars().count();
            Ok(())
        }
    }

    let Some(wanted) = f.width() else { return value.print_text(f) };
    let mut width = Width(0);
    value.print_text(&mut width)?;
    let spare = wanted.saturating_sub(width.0);
    let before = match f.align() {
        Some(fmt::Alignment::Right) => spare,
        Some(fmt::Alignment::Center) => spare / 2,
        _ => 0,
    };
    repeat(f.fill(), before, f)?;
    value.print_text(f)?;
    repeat(f.fill(), spare - before, f)
}

fn repeat(character: char, count: usize, out: &mut dyn fmt::Write) -> fmt::Result {
    (0..count).try_for_each(|_| out.write_char(character))
}

/// Up to `N` bytes of text. A write that does not fit keeps the characters that do, and fails.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct ShortText<const N: usize> {
    bytes: [u8; N],
    len: u8,
}

impl<const N: usize> ShortText<N> {
    pub const fn new() -> Self {
        Self { bytes: [0; N], len: 0 }
    }

    pub fn as_str(&self) -> &str {
        str::from_utf8(&self.bytes[..self.len.into()]).expect("only whole characters are written")
    }
}

impl<const N: usize> fmt::Write for ShortText<N> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        for character in text.chars() {
            let slot = self.bytes[self.len.into()..].get_mut(..character.len_utf8()).ok_or(fmt::Error)?;
            self.len += character.encode_utf8(slot).len() as u8;
        }
        Ok(())
    }
}

/// Gives our own types `FromStr`, `Display`, and `serde`'s traits, from their [`ParseText`] and [`PrintText`].
/// Without the brackets of a generic type, which hold its element's bounds, it gives `Debug` too.
macro_rules! text_form {
    ($($type:ident),*) => {$(
        $crate::types::text::text_form!($type [] []);
        $crate::types::text::text_form!(@debug $type [] $type);
    )*};
    ($type:ty [$($parse:tt)*] [$($print:tt)*]) => {
        impl<$($parse)*> core::str::FromStr for $type {
            type Err = $crate::types::ValueError;

            fn from_str(text: &str) -> Result<Self, Self::Err> {
                $crate::types::text::ParseText::parse_text(text)
            }
        }

        #[cfg(feature = "serde")]
        impl<'de, $($parse)*> serde::Deserialize<'de> for $type {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                $crate::types::external::serde::from_text(deserializer)
            }
        }

        $crate::types::text::text_form!(@display [$($print)*] $type);
    };
    (@display [$($print:tt)*] $type:ty) => {
        impl<$($print)*> core::fmt::Display for $type {
            fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                $crate::types::text::display(self, f)
            }
        }

        #[cfg(feature = "serde")]
        impl<$($print)*> serde::Serialize for $type {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }
    };
    (@debug $name:ident [$($print:tt)*] $type:ty) => {
        impl<$($print)*> core::fmt::Debug for $type {
            fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                write!(f, "{}({self})", stringify!($name))
            }
        }
    };
}
use text_form;

/// Implements [`ParseText`] and [`PrintText`] for `$type`, which errors call `$name`. The parser takes the text and
/// gives a flaw.
macro_rules! text {
    ($type:ty, $name:expr, |$text:ident| $parse:expr, |$value:ident, $out:ident| $print:expr) => {
        impl $crate::types::text::ParseText for $type {
            fn parse_text(text: &str) -> Result<Self, $crate::types::ValueError> {
                let parse: fn(&str) -> Result<Self, $crate::types::error::Flaw> = |$text| $parse;
                parse(text).map_err(|flaw| flaw.of($name, text))
            }
        }

        impl $crate::types::text::PrintText for $type {
            fn print_text(&self, $out: &mut dyn core::fmt::Write) -> core::fmt::Result {
                let $value = self;
                $print
            }
        }
    };
}
use text;
