//! Types that are stored as another, which holds all of their values and so lends them its layout and its text.

use super::error::Flaw;

pub(super) trait StoredAs: Copy {
    type Stored;

    fn to_stored(self) -> Self::Stored;

    /// `None` if this type has no value that is exactly `stored`.
    fn from_stored(stored: Self::Stored) -> Option<Self>;
}

pub(super) const NO_SUCH_VALUE: Flaw = Flaw::domain("the type has no value that is exactly this one");

/// Makes a field and a range element of `$type`, from the two conversions of [`StoredAs`]. `fixed` is for a stored type
/// of fixed width, and `varying` for any other.
macro_rules! stored_as {
    (fixed $type:ty as $stored:ty, $layout:expr, $to:expr, $from:expr) => {
        $crate::types::stored_as::stored_as!(@ $type as $stored, $to, $from);
        $crate::field::fixed::fixed_field!($type, $layout);

        const _: () = {
            use $crate::{ErrorKind, field::{Field, fixed::Fixed}, types::stored_as::StoredAs};

            const WIDTH: usize = <$stored as Field>::LAYOUT.width().unwrap();

            impl Fixed<WIDTH> for $type {
                #[inline(always)]
                fn to_payload(self) -> [u8; WIDTH] {
                    self.to_stored().to_payload()
                }

                #[inline(always)]
                fn from_payload(payload: [u8; WIDTH]) -> Result<Self, ErrorKind> {
                    Self::from_stored(<$stored>::from_payload(payload)?).ok_or(ErrorKind::OutOfDomain)
                }
            }
        };
    };
    (varying $type:ty as $stored:ty, $layout:expr, $to:expr, $from:expr) => {
        $crate::types::stored_as::stored_as!(@ $type as $stored, $to, $from);

        const _: () = {
            use $crate::{ErrorKind, field::prelude::*, types::stored_as::StoredAs};

            impl Field for $type {
                const LAYOUT: Layout = $layout;
                $crate::field::operand!(by value);

                #[inline(always)]
                fn write_field<S: Sink>(&self, sink: &mut S, style: Style) {
                    self.to_stored().write_plain(sink, style);
                }
            }

            impl<'de, M> ReadField<'de, M> for $type {
                #[inline]
                fn read_field<F: Format>(reader: &mut Reader<'de, F>, mode: &mut M, style: Style) -> Result<Self, Fault> {
                    let start = *reader;
                    let stored = <$stored as ReadField<M>>::read_field(reader, mode, style)?;
                    Self::from_stored(stored).ok_or_else(|| start.fault(ErrorKind::OutOfDomain))
                }
            }
        };
    };
    (@ $type:ty as $stored:ty, $to:expr, $from:expr) => {
        impl $crate::types::stored_as::StoredAs for $type {
            type Stored = $stored;

            #[inline(always)]
            fn to_stored(self) -> $stored {
                let convert: fn(Self) -> $stored = $to;
                convert(self)
            }

            #[inline(always)]
            fn from_stored(stored: $stored) -> Option<Self> {
                let convert: fn($stored) -> Option<Self> = $from;
                convert(stored)
            }
        }

        const _: () = {
            use core::{cmp::Ordering, fmt};
            use $crate::types::{
                RangeElement, ValueError,
                range_element::{Seal, Successor},
                stored_as::{NO_SUCH_VALUE, StoredAs},
                text::{ParseText, PrintText},
            };

            impl PrintText for $type {
                fn print_text(&self, out: &mut dyn fmt::Write) -> fmt::Result {
                    self.to_stored().print_text(out)
                }
            }

            impl ParseText for $type {
                fn parse_text(text: &str) -> Result<Self, ValueError> {
                    Self::from_stored(<$stored>::parse_text(text)?)
                        .ok_or_else(|| NO_SUCH_VALUE.of(stringify!($type), text))
                }
            }

            impl RangeElement for $type {
                const SEAL: Seal = Seal;


                fn compare_keys(&self, other: &Self) -> Ordering {
                    self.to_stored().compare_keys(&other.to_stored())
                }

                fn next_value(&self) -> Successor<Self> {
                    match self.to_stored().next_value() {
                        Successor::Next(next) => Successor::discrete(Self::from_stored(next)),
                        Successor::Continuous => Successor::Continuous,
                        Successor::Overflow => Successor::Overflow,
                    }
                }
            }
        };
    };
}
pub(super) use stored_as;
