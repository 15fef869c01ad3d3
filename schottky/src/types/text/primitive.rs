//! Integers, `bool`, `char` and text.

use super::{ParseText, PrintText, text};
use crate::types::{ValueError, error::Flaw};
use core::{
    fmt::{self, Write},
    num::NonZero,
};

fn is_integer(text: &str) -> bool {
    let digits = text.strip_prefix(['+', '-']).unwrap_or(text);
    !digits.is_empty() && digits.bytes().all(|digit| digit.is_ascii_digit())
}

macro_rules! integer_text {
    ($($type:ty: $limits:literal),*) => {$(
        text!(
            $type,
            stringify!($type),
            |text| text.parse().map_err(|_| match is_integer(text) {
                true => Flaw::domain(concat!("the type runs from ", $limits)),
                false => Flaw::syntax("expected decimal digits, with or without a sign"),
            }),
            |integer, out| write!(out, "{integer}")
        );

        impl ParseText for NonZero<$type> {
            fn parse_text(text: &str) -> Result<Self, ValueError> {
                let zero = || Flaw::domain("the type has no zero").of(concat!("non-zero ", stringify!($type)), text);
                Self::new(<$type>::parse_text(text)?).ok_or_else(zero)
            }
        }

        impl PrintText for NonZero<$type> {
            fn print_text(&self, out: &mut dyn Write) -> fmt::Result {
                self.get().print_text(out)
            }
        }
    )*};
}

integer_text!(i8: "-128 to 127", i16: "-32768 to 32767", i32: "-2147483648 to 2147483647");
integer_text!(i64: "-9223372036854775808 to 9223372036854775807", i128: "-2^127 to 2^127 - 1");
integer_text!(u8: "0 to 255", u16: "0 to 65535", u32: "0 to 4294967295");
integer_text!(u64: "0 to 18446744073709551615", u128: "0 to 2^128 - 1");

text!(
    bool,
    "bool",
    |text| {
        let is_any = |words: [&str; 6]| words.iter().any(|word| word.eq_ignore_ascii_case(text));
        let truth = is_any(["t", "true", "y", "yes", "on", "1"]);
        let known = truth || is_any(["f", "false", "n", "no", "off", "0"]);
        if known { Ok(truth) } else { Err(Flaw::syntax("expected t, f, true or false")) }
    },
    |truth, out| out.write_char(if *truth { 't' } else { 'f' })
);

/// For the types in whose text spaces count.
macro_rules! verbatim {
    ($($type:ty),*; |$text:ident| $parse:expr) => {$(
        impl ParseText for $type {
            fn parse_text($text: &str) -> Result<Self, ValueError> {
                $parse
            }

            fn parse_item(text: &str) -> Result<Self, ValueError> {
                Self::parse_text(text)
            }
        }

        impl PrintText for $type {
            fn print_text(&self, out: &mut dyn Write) -> fmt::Result {
                write!(out, "{self}")
            }
        }
    )*};
}

verbatim!(char; |text| text.parse().map_err(|_| Flaw::syntax("expected exactly one character").of("char", text)));
#[cfg(feature = "alloc")]
verbatim!(alloc::string::String, alloc::boxed::Box<str>, alloc::borrow::Cow<'_, str>; |text| {
    Ok(text.chars().collect())
});

impl PrintText for str {
    fn print_text(&self, out: &mut dyn Write) -> fmt::Result {
        out.write_str(self)
    }
}
