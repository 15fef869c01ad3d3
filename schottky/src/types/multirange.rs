//! Sets of ranges, canonical as in PostgreSQL.

use super::{
    by_key::ordered_by,
    range::{End, Range, compare_bounds, read_range, write_range},
    range_element::{RangeElement, Subtype},
};
use crate::{
    ErrorKind,
    field::prelude::*,
    format::frame::{read_list, write_list},
};
use alloc::vec::Vec;

/// PostgreSQL's multirange types: ranges that are sorted, not empty, and merged where they overlap or touch.
///
/// Values sort range by range, and a prefix comes first.
///
/// ```
/// use schottky::types::Multirange;
///
/// let hours: Multirange<i32> = "{[14,17), empty, [9,11], [12,13)}".parse()?;
/// assert_eq!(hours.to_string(), "{[9,13),[14,17)}");
/// # Ok::<(), schottky::types::ValueError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Multirange<T>(Vec<Range<T>>);

impl<T> Multirange<T> {
    /// The ranges, in order.
    #[must_use]
    pub fn ranges(&self) -> &[Range<T>] {
        &self.0
    }

    /// The ranges, in order, by value.
    #[must_use]
    pub fn into_ranges(self) -> Vec<Range<T>> {
        self.0
    }
}

impl<T: RangeElement> Multirange<T> {
    /// The union of `ranges`.
    ///
    /// ```
    /// use schottky::types::Multirange;
    ///
    /// assert_eq!(Multirange::<i32>::new(["[3,9)".parse()?, "[1,4)".parse()?]).to_string(), "{[1,9)}");
    /// # Ok::<(), schottky::types::ValueError>(())
    /// ```
    pub fn new(ranges: impl IntoIterator<Item = Range<T>>) -> Self {
        make_multirange(ranges, &Subtype::of())
    }
}

impl<T: RangeElement> FromIterator<Range<T>> for Multirange<T> {
    fn from_iter<I: IntoIterator<Item = Range<T>>>(ranges: I) -> Self {
        Self::new(ranges)
    }
}

/// [`Multirange::new`] over any subtype.
pub fn make_multirange<T>(ranges: impl IntoIterator<Item = Range<T>>, subtype: &Subtype<'_, T>) -> Multirange<T> {
    let mut members: Vec<_> = ranges.into_iter().filter_map(Range::into_bounds).collect();
    members.sort_by(|a, b| compare_bounds((End::Lower, &a.0), (End::Lower, &b.0), subtype));
    members.dedup_by(|(lower, upper), (_, reach)| {
        let joins = compare_bounds((End::Lower, lower), (End::Upper, reach), subtype).is_le();
        if joins && compare_bounds((End::Upper, upper), (End::Upper, reach), subtype).is_gt() {
            core::mem::swap(upper, reach);
        }
        joins
    });
    Multirange(members.into_iter().map(|bounds| Range(Some(bounds))).collect())
}

/// Writes a multirange field; `write` writes a bound's value, in the style that it is given.
pub fn write_multirange<S: Sink, T>(
    multirange: &Multirange<T>,
    sink: &mut S,
    style: Style,
    write: impl Fn(&T, &mut S, Style),
) {
    write_list(&multirange.0, false, sink, style, |range, sink, style| write_range(range, sink, style, &write));
}

/// Reads a multirange field, which must be canonical; `read` reads a bound's value.
pub fn read_multirange<'de, F: Format, T>(
    reader: &mut Reader<'de, F>,
    style: Style,
    subtype: &Subtype<'_, T>,
    mut read: impl FnMut(&mut Reader<'de, F>, Style) -> Result<T, Fault>,
) -> Result<Multirange<T>, Fault> {
    let mut ranges = Vec::<Range<T>>::new();
    read_list(None, reader, style, |reader, style| {
        let start = *reader;
        let range = read_range(reader, style, subtype, &mut read)?;
        let stands_apart = range.0.as_ref().is_some_and(|(lower, _)| {
            let previous = ranges.last().and_then(|previous| previous.0.as_ref());
            previous.is_none_or(|(_, reach)| compare_bounds((End::Lower, lower), (End::Upper, reach), subtype).is_gt())
        });
        ranges.push(range);
        if stands_apart { Ok(()) } else { Err(start.fault(ErrorKind::NotCanonical)) }
    })?;
    Ok(Multirange(ranges))
}

ordered_by!([T: RangeElement] Multirange<T>, |a, b| a.0.cmp(&b.0));

impl<T: RangeElement> Field for Multirange<T> {
    const LAYOUT: Layout = Layout::Multirange(&T::LAYOUT);
    operand!(by reference);

    fn write_field<S: Sink>(&self, sink: &mut S, style: Style) {
        write_multirange(self, sink, style, T::write_field);
    }
}

impl<'de, M, T: RangeElement + ReadField<'de, M>> ReadField<'de, M> for Multirange<T> {
    fn read_field<F: Format>(reader: &mut Reader<'de, F>, mode: &mut M, style: Style) -> Result<Self, Fault> {
        read_multirange(reader, style, &Subtype::of(), |reader, style| T::read_field(reader, mode, style))
    }
}
