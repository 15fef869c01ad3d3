//! `_starts_with`. A *stem* is the start of a string, a list or a nested key, and the values that have it lie together.

use super::{Plain, edge::Edge};
use crate::format::{Sink, Style};

/// A field that has `_starts_with`, which takes an `A`. Each type has one impl, so that `A` is known in time for a
/// coercion. `is_last` chooses the upper end of the stem's range, as if the field were ascending.
#[diagnostic::on_unimplemented(
    message = "`_starts_with` does not take `{A}` on a field of type `{Self}`",
    note = "it takes `&str` on text, a slice on bytes or a list, and a step of `prefix()` on a nested key; for other fields, use `_in` with a range"
)]
pub trait Stem<A, C = Plain> {
    /// Whether the stem holds every literal that the field has. Only a nested key's step can.
    const FIXES_LITERALS: bool = false;

    /// On which side of the stem's bytes that end lies, or `None` if no value starts with the stem.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn stem_side(_stem: A, is_last: bool) -> Option<Edge> {
        Some(Edge::including(is_last))
    }

    /// Writes the bytes beside which that end lies, tag included.
    fn write_stem<S: Sink>(stem: A, is_last: bool, sink: &mut S, style: Style);
}

/// The items of a [`Stem`] that are those of another type.
macro_rules! stems_of {
    ($inner:ty) => {
        const FIXES_LITERALS: bool = <$inner>::FIXES_LITERALS;

        inlined!(
            fn stem_side(stem: A, is_last: bool) -> Option<$crate::field::edge::Edge> {
                <$inner>::stem_side(stem, is_last)
            }

            fn write_stem<S: Sink>(stem: A, is_last: bool, sink: &mut S, style: Style) {
                <$inner>::write_stem(stem, is_last, sink, style);
            }
        );
    };
}
pub(crate) use stems_of;

/// Gives `_starts_with` to types that are stored as strings.
macro_rules! string_stems {
    ($stem:ty: $($type:ty),*) => {$(
        impl $crate::field::stem::Stem<&$stem> for $type {
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn write_stem<S: Sink>(stem: &$stem, _: bool, sink: &mut S, style: Style) {
                sink.string(stem.as_ref(), style.left_open());
            }
        }
    )*};
}
pub(crate) use string_stems;
