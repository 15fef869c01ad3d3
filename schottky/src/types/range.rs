//! Ranges, canonical as in PostgreSQL.

use super::{
    by_key::ordered_by,
    error::{Flaw, ValueError},
    range_element::{RangeElement, Subtype, Successor},
    text::{Printed, range::print_bounds},
};
use crate::{ErrorKind, field::prelude::*, format::range as framing};
use core::{
    cmp::Ordering,
    fmt,
    ops::Bound::{self, Excluded, Included, Unbounded},
};

/// PostgreSQL's range types. The empty range sorts first, and the others by their lower bound, then their upper.
///
/// A range of integers or dates is kept in the form `[a,b)`. To scan keys, use [`KeyRange`](crate::KeyRange) instead.
///
/// ```
/// use schottky::types::Range;
/// use std::ops::Bound::{Excluded, Included};
///
/// assert_eq!(Range::new(Excluded(1), Included(5))?.to_string(), "[2,6)");
/// assert!("(1,2)".parse::<Range<i32>>()?.is_empty());
/// # Ok::<(), schottky::types::ValueError>(())
/// ```
#[derive(Clone)]
pub struct Range<T>(pub(super) Option<(Bound<T>, Bound<T>)>);

impl<T> Range<T> {
    /// The range that holds no value.
    #[must_use]
    pub const fn empty() -> Self {
        Self(None)
    }

    /// Whether the range holds no value.
    #[must_use]
    pub const fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    /// The lower and the upper bound, unless the range is empty.
    #[must_use]
    pub fn bounds(&self) -> Option<(Bound<&T>, Bound<&T>)> {
        self.0.as_ref().map(|(lower, upper)| (lower.as_ref(), upper.as_ref()))
    }

    /// The lower and the upper bound by value, unless the range is empty.
    #[must_use]
    pub fn into_bounds(self) -> Option<(Bound<T>, Bound<T>)> {
        self.0
    }
}

impl<T: RangeElement> Range<T> {
    /// The range between two bounds. It is empty if they are equal and not both included.
    ///
    /// # Errors
    /// If `lower` is above `upper`, or if the form `[a,b)` needs a value past the type's last.
    pub fn new(lower: Bound<T>, upper: Bound<T>) -> Result<Self, ValueError> {
        make_range(lower, upper, &Subtype::of())
    }
}

/// One end of a range.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum End {
    Lower,
    Upper,
}

impl End {
    /// A bound's value, and whether the bound lies just after that and not just before; unless it is unbounded.
    #[inline(always)]
    fn parts<T>(self, bound: &Bound<T>) -> Option<(&T, bool)> {
        match bound {
            Unbounded => None,
            Included(value) => Some((value, self == Self::Upper)),
            Excluded(value) => Some((value, self == Self::Lower)),
        }
    }

    fn bound<T>(self, value: T, after: bool) -> Bound<T> {
        if after == (self == Self::Upper) { Included(value) } else { Excluded(value) }
    }

    /// The bound of the form `[a,b)` that lies where `bound` does, if that is another one.
    fn moved<T>(self, bound: &Bound<T>, subtype: &Subtype<'_, T>) -> Successor<Bound<T>> {
        match self.parts(bound) {
            Some((value, true)) => (subtype.successor)(value).map(|next| self.bound(next, false)),
            _ => Successor::Continuous,
        }
    }
}

/// Compares where two bounds lie on the line of values. Each lies just before or just after its value.
pub(super) fn compare_bounds<T>(a: (End, &Bound<T>), b: (End, &Bound<T>), subtype: &Subtype<'_, T>) -> Ordering {
    let outward = |end| if end == End::Upper { Ordering::Greater } else { Ordering::Less };
    match (a.0.parts(a.1), b.0.parts(b.1)) {
        (Some((a, a_after)), Some((b, b_after))) => (subtype.compare)(a, b).then(a_after.cmp(&b_after)),
        (None, None) if a.0 == b.0 => Ordering::Equal,
        (None, _) => outward(a.0),
        (_, None) => outward(b.0).reverse(),
    }
}

fn holds_values<T>(lower: &Bound<T>, upper: &Bound<T>, subtype: &Subtype<'_, T>) -> bool {
    compare_bounds((End::Lower, lower), (End::Upper, upper), subtype).is_lt()
}

/// [`Range::new`] over any subtype.
pub fn make_range<T>(lower: Bound<T>, upper: Bound<T>, subtype: &Subtype<'_, T>) -> Result<Range<T>, ValueError> {
    let refuse = |rule| {
        let text = Printed(|out: &mut dyn fmt::Write| print_bounds(&lower, &upper, out, subtype.print));
        Flaw::domain(rule).of("range", text)
    };
    if let (Included(a) | Excluded(a), Included(b) | Excluded(b)) = (&lower, &upper)
        && (subtype.compare)(a, b).is_gt()
    {
        return Err(refuse("the lower bound must not be above the upper"));
    }
    if !holds_values(&lower, &upper, subtype) {
        return Ok(Range::empty());
    }
    let moved = |end: End, bound| match end.moved(bound, subtype) {
        Successor::Continuous => Ok(None),
        Successor::Next(moved) => Ok(Some(moved)),
        Successor::Overflow => Err(refuse("the canonical form [a,b) needs a bound past the type's last value")),
    };
    let (moved_lower, moved_upper) = (moved(End::Lower, &lower)?, moved(End::Upper, &upper)?);
    let (lower, upper) = (moved_lower.unwrap_or(lower), moved_upper.unwrap_or(upper));
    Ok(Range(holds_values(&lower, &upper, subtype).then_some((lower, upper))))
}

/// Writes a range field; `write` writes a bound's value, in the style that it is given.
pub fn write_range<S: Sink, T>(range: &Range<T>, sink: &mut S, style: Style, write: impl Fn(&T, &mut S, Style)) {
    let bounds = range.0.as_ref().map(|(lower, upper)| [End::Lower.parts(lower), End::Upper.parts(upper)]);
    framing::write(bounds, sink, style, write);
}

/// Reads a range field, which must be canonical; `read` reads a bound's value.
pub fn read_range<'de, F: Format, T>(
    reader: &mut Reader<'de, F>,
    style: Style,
    subtype: &Subtype<'_, T>,
    read: impl FnMut(&mut Reader<'de, F>, Style) -> Result<T, Fault>,
) -> Result<Range<T>, Fault> {
    let start = *reader;
    let bound = |end: End, parts: Option<_>| parts.map_or(Unbounded, |(value, is_after)| end.bound(value, is_after));
    let bounds =
        framing::read(reader, style, read)?.map(|[lower, upper]| (bound(End::Lower, lower), bound(End::Upper, upper)));
    let stays = |end: End, bound| matches!(end.moved(bound, subtype), Successor::Continuous);
    let is_canonical = bounds.as_ref().is_none_or(|(lower, upper)| {
        stays(End::Lower, lower) && stays(End::Upper, upper) && holds_values(lower, upper, subtype)
    });
    if is_canonical { Ok(Range(bounds)) } else { Err(start.fault(ErrorKind::NotCanonical)) }
}

ordered_by!([T: RangeElement] Range<T>, |a, b| match (&a.0, &b.0) {
    (Some(a), Some(b)) => {
        let compare = |end, a, b| compare_bounds((end, a), (end, b), &Subtype::of());
        compare(End::Lower, &a.0, &b.0).then_with(|| compare(End::Upper, &a.1, &b.1))
    }
    (a, b) => a.is_some().cmp(&b.is_some()),
});

impl<T: RangeElement> Field for Range<T> {
    const LAYOUT: Layout = Layout::Range(&T::LAYOUT);
    operand!(by reference);

    fn write_field<S: Sink>(&self, sink: &mut S, style: Style) {
        write_range(self, sink, style, T::write_field);
    }
}

impl<'de, M, T: RangeElement + ReadField<'de, M>> ReadField<'de, M> for Range<T> {
    fn read_field<F: Format>(reader: &mut Reader<'de, F>, mode: &mut M, style: Style) -> Result<Self, Fault> {
        read_range(reader, style, &Subtype::of(), |reader, style| T::read_field(reader, mode, style))
    }
}

impl<T: fmt::Debug> fmt::Debug for Range<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Some((lower, upper)) => f.debug_tuple("Range").field(lower).field(upper).finish(),
            None => f.write_str("Range(empty)"),
        }
    }
}
