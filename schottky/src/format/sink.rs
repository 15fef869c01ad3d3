//! Where a layout's bytes go. A type states its layout once, as calls on a [`Sink`], which may measure or write.

pub use super::measure::Unfit;
use super::{Format, Style};
pub(crate) use super::{entry::*, measure::*};
use crate::{
    kernel::{Escape, Number},
    layout::Integer,
};
use core::hint::select_unpredictable as select;

/// Takes the bytes of a layout. Every `mask` is xored onto the bytes after any escaping.
pub trait Sink: Sized {
    /// The format of the outermost key, which governs all that is inside it.
    type Format: Format;

    /// Bytes of a fixed width.
    fn put<const N: usize>(&mut self, bytes: [u8; N], mask: u8);

    /// Bytes as they are.
    fn put_slice(&mut self, bytes: &[u8], mask: u8);

    /// Bytes escaped, with no terminator.
    fn put_escaped<E: Escape>(&mut self, bytes: &[u8], mask: u8);

    /// Whatever `content` writes, with each zero escaped, and no terminator. That is how format 1 nests a value.
    fn escaping(&mut self, mask: u8, content: impl FnOnce(&mut Self));

    inlined!(
        /// An integer or a decimal of a compact key, already masked.
        fn put_number(&mut self, number: Number) {
            self.put([number.head], 0);
            self.put_slice(&number.body_first.to_be_bytes()[..number.body_len], 0);
        }

        /// [`Self::put`] if `wanted`, where that is too unpredictable for a branch.
        fn put_if<const N: usize>(&mut self, wanted: bool, bytes: [u8; N], mask: u8) {
            if wanted {
                self.put(bytes, mask);
            }
        }

        /// [`Self::put_escaped`] if `wanted`, with no branch. Unwanted `bytes` must be at most eight, and need no escape.
        fn put_escaped_if<E: Escape>(&mut self, wanted: bool, bytes: &[u8], mask: u8) {
            if wanted {
                self.put_escaped::<E>(bytes, mask);
            }
        }

        /// Whatever `content` writes, which is `most` bytes at most. The sink that adds up a bound takes `most`, and
        /// does not run `content`.
        fn at_most(&mut self, most: usize, content: impl FnOnce(&mut Self)) {
            let _ = most;
            content(self);
        }

        /// A value of a recursive type. The sinks that measure or draft count these, and stop at the limit on depth. The
        /// others only see values that have been measured.
        fn recursive(&mut self, content: impl FnOnce(&mut Self)) {
            content(self);
        }

        /// Text that a collator may take very long over. A call that returns a `Result` refuses it if it `is_too_costly`.
        /// The others write it, since it may be in a stored key that is to be found or deleted.
        fn costly_text(&mut self, is_too_costly: impl FnOnce() -> bool, content: impl FnOnce(&mut Self)) {
            let _ = is_too_costly;
            content(self);
        }

        /// Bytes of a fixed width, unless `wanted` is `Some(false)`. `None` says at compile time that they always are.
        fn put_unless<const N: usize>(&mut self, wanted: Option<bool>, bytes: [u8; N], mask: u8) {
            match wanted {
                Some(wanted) => self.put_if(wanted, bytes, mask),
                None => self.put(bytes, mask),
            }
        }

        /// The tag of a value, if the field has one.
        fn tag(&mut self, style: Style) {
            if style.has_tag::<Self::Format>() {
                self.put([style.present::<Self::Format>()], 0);
            }
        }

        /// A NULL field.
        fn null(&mut self, style: Style) {
            self.put([style.null::<Self::Format>()], 0);
        }

        /// The tag of a nullable field: that of a value if it is `present`, or else that of NULL.
        fn presence(&mut self, present: bool, style: Style) {
            self.put([select(present, style.present::<Self::Format>(), style.null::<Self::Format>())], 0);
        }

        /// A field of a fixed width. If it is made of `integers`, a format may shorten those.
        fn scalar<const N: usize>(&mut self, payload: [u8; N], integers: &[Integer], style: Style) {
            self.tag(style);
            if Self::Format::SIZES.keeps_width(integers, style.is_fixed()) {
                return self.put(payload, style.mask());
            }
            let (first, second) = payload.split_at(integers[0].width);
            Self::Format::write_integer(first, integers[0], self, style.mask());
            if let [_, integer] = *integers {
                Self::Format::write_integer(second, integer, self, style.mask());
            }
        }

        /// A field of bytes that every format leaves as they are, and whose type tells their length.
        fn opaque(&mut self, bytes: &[u8], style: Style) {
            self.tag(style);
            self.put_slice(bytes, style.mask());
        }

        /// A field of text or bytes.
        fn string(&mut self, bytes: &[u8], style: Style) {
            if style.is_raw::<Self::Format>() {
                return self.opaque(bytes, style);
            }
            self.tag(style);
            self.put_escaped::<<Self::Format as Format>::Escape>(bytes, style.mask());
            if !style.is_open() {
                Self::Format::write_terminator(None, self, style.mask());
            }
        }

        /// A nullable field of text or bytes, with no branch on whether it is `present`. For a NULL, `bytes` is a dummy
        /// of at most eight, which needs no escape.
        fn optional_string(&mut self, present: bool, bytes: &[u8], style: Style) {
            self.presence(present, style);
            self.put_escaped_if::<<Self::Format as Format>::Escape>(present, bytes, style.mask());
            Self::Format::write_terminator(Some(present), self, style.mask());
        }
    );
}

/// Anything that can be written out whole: a key, a prefix, a field with its order.
pub trait Content {
    /// Whether it is at least eight bytes long and made only of fixed-width parts of up to eight.
    const IN_WORDS: bool = false;

    /// Whether it is made only of scalars of up to eight bytes, of which some are shortened and none is nullable.
    const IS_NUMBERS: bool = false;

    /// How many bytes it is sure to end with, after every part of varying length.
    const TAIL: usize = 0;

    /// Whether it holds a recursive type.
    const RECURS: bool = false;

    /// Must write the same bytes each time.
    fn write_to<S: Sink>(&self, sink: &mut S);

    /// Passes the content to `work`, a slow path that is not inlined. Content that holds a `Style` or a reference passes a
    /// copy: once its own address escapes, the optimiser keeps it in memory on the quick path too.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn lend<R>(&self, work: impl FnOnce(&Self) -> R) -> R {
        work(self)
    }
}

impl<A: Content + Copy, B: Content + Copy> Content for (A, B) {
    inlined!(
        fn write_to<S: Sink>(&self, sink: &mut S) {
            self.0.write_to(sink);
            self.1.write_to(sink);
        }

        fn lend<R>(&self, work: impl FnOnce(&Self) -> R) -> R {
            work(&{ *self })
        }
    );
}

/// Constant bytes.
#[derive(Clone, Copy)]
pub struct Literal<'x>(pub &'x [u8]);

impl Content for Literal<'_> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write_to<S: Sink>(&self, sink: &mut S) {
        super::Frame::KEY.write_literal(self.0, sink);
    }
}
