//! Where a layout's bytes go. A type states its layout once, as calls on a [`Sink`], which may measure or write.

use super::style::Style;
pub(crate) use super::{measure::*, write::*};

/// It sorts below an escaped zero, `00 ff`, so a string comes before every longer one that starts with it.
pub(super) const TERMINATOR: [u8; 2] = [0, 0];

/// Takes the bytes of a layout. Every `mask` is xored onto the bytes after any escaping.
pub trait Sink: Sized {
    /// Bytes of a fixed width.
    fn put<const N: usize>(&mut self, bytes: [u8; N], mask: u8);

    /// Bytes as they are.
    fn put_slice(&mut self, bytes: &[u8], mask: u8);

    /// Bytes with each zero escaped, and no terminator.
    fn put_escaped(&mut self, bytes: &[u8], mask: u8);

    /// Whatever `content` writes, with each zero escaped, and no terminator.
    fn escaping(&mut self, mask: u8, content: impl FnOnce(&mut Self));

    /// [`Self::put`] if `wanted`, where that is too unpredictable for a branch.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn put_if<const N: usize>(&mut self, wanted: bool, bytes: [u8; N], mask: u8) {
        if wanted {
            self.put(bytes, mask);
        }
    }

    /// [`Self::put_escaped`] in the same way. Unwanted bytes must be few, and have no zero among them.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn put_escaped_if(&mut self, wanted: bool, bytes: &[u8], mask: u8) {
        if wanted {
            self.put_escaped(bytes, mask);
        }
    }

    /// Whatever `content` writes, which is `most` bytes at most. It spares the upper bound a costly run.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn at_most(&mut self, most: usize, content: impl FnOnce(&mut Self)) {
        let _ = most;
        content(self);
    }

    /// A whole field that has no `via` and no `collate`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn field<T: super::Field + ?Sized>(&mut self, value: &T, style: Style) {
        value.write_field(self, style);
    }

    /// The tag of a value.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn tag(&mut self, style: Style) {
        self.put([style.present()], 0);
    }

    /// A NULL field.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn null(&mut self, style: Style) {
        self.put([style.null()], 0);
    }

    /// Either tag.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn presence(&mut self, present: bool, style: Style) {
        self.put([style.null() ^ u8::from(present)], 0);
    }

    /// The end of an escaped value.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn terminator(&mut self, mask: u8) {
        self.put(TERMINATOR, mask);
    }

    /// Bytes, escaped and terminated.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn string(&mut self, bytes: &[u8], mask: u8) {
        self.put_escaped(bytes, mask);
        self.terminator(mask);
    }

    /// A field whose payload is what `content` writes, escaped and terminated.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn nested(&mut self, style: Style, content: impl FnOnce(&mut Self)) {
        self.tag(style);
        self.escaping(style.mask(), content);
        self.terminator(style.mask());
    }
}

/// Anything that can be written out whole: a key, a prefix, a field with its order.
pub trait Content {
    /// Whether it is at least eight bytes long and made only of fixed-width parts of up to eight.
    const IN_WORDS: bool = false;

    /// Must write the same bytes each time.
    fn write_to<S: Sink>(&self, sink: &mut S);
}

impl<A: Content, B: Content> Content for (A, B) {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write_to<S: Sink>(&self, sink: &mut S) {
        self.0.write_to(sink);
        self.1.write_to(sink);
    }
}
