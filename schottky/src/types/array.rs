//! Arrays of up to six dimensions, with lower bounds.

use super::{
    by_key::ordered_by,
    error::{Flaw, ValueError},
};
use crate::{
    ErrorKind,
    field::{compare::compare, prelude::*, presence::NotNull, read::Owned},
    format::{
        Frame,
        frame::{Envelope, has_element, write_list},
    },
};
use alloc::vec::Vec;
use core::fmt;

pub(super) const MAX_DIMENSIONS: usize = 6;
pub(super) const TOO_MANY_DIMENSIONS: Flaw = Flaw::domain("an array has at most 6 dimensions");

#[derive(Clone, Copy, Default)]
struct Extents {
    dimensions: usize,
    lengths: [i32; MAX_DIMENSIONS],
    lower_bounds: [i32; MAX_DIMENSIONS],
}

impl Extents {
    fn new(count: usize, lengths: &[i32], lower_bounds: &[i32]) -> Result<Self, Flaw> {
        let dimensions = lengths.len();
        let require = |holds: bool, rule| if holds { Ok(()) } else { Err(Flaw::domain(rule)) };
        if dimensions > MAX_DIMENSIONS {
            return Err(TOO_MANY_DIMENSIONS);
        }
        require(dimensions == lower_bounds.len(), "each dimension has one length and one lower bound")?;
        for (&length, &lower) in lengths.iter().zip(lower_bounds) {
            require(length >= 0, "a length must not be negative")?;
            require(lower.checked_add(length).is_some(), "a lower bound plus its length is at most 2147483647")?;
        }
        let product = lengths
            .iter()
            .fold(u64::from(dimensions > 0), |product, &length| product.saturating_mul(length.unsigned_abs().into()));
        require(product == count as u64, "the number of elements must be the product of the lengths")?;
        require(i32::try_from(count).is_ok(), "an array has at most 2147483647 elements")?;
        let mut extents = Self::default();
        if count > 0 {
            extents.dimensions = dimensions;
            extents.lengths[..dimensions].copy_from_slice(lengths);
            extents.lower_bounds[..dimensions].copy_from_slice(lower_bounds);
        }
        Ok(extents)
    }
}

/// PostgreSQL's arrays. Values sort element by element with NULL last, then by their shape.
///
/// For one dimension that starts at 1, a `Vec<Option<T>>` has the same order and a shorter key.
///
/// ```
/// use schottky::types::Array;
///
/// let grid = Array::new(vec![Some(1), None, Some(3), Some(4)], &[2, 2], &[0, 1])?;
/// assert_eq!(grid.to_string(), "[0:1][1:2]={{1,NULL},{3,4}}");
/// assert!(grid > "{1,2}".parse()?);
/// # Ok::<(), schottky::types::ValueError>(())
/// ```
#[derive(Clone)]
pub struct Array<T> {
    elements: Vec<Option<T>>,
    extents: Extents,
}

impl<T> Array<T> {
    /// The array of `elements`, in row-major order, with a length and a lower bound for each dimension. Any length of
    /// zero makes the empty array, which has no dimensions.
    ///
    /// ```
    /// let square = schottky::types::Array::new(vec![Some(1), None, Some(3), Some(4)], &[2, 2], &[1, 1])?;
    /// assert_eq!(square.to_string(), "{{1,NULL},{3,4}}");
    /// # Ok::<(), schottky::types::ValueError>(())
    /// ```
    ///
    /// # Errors
    /// If the lengths do not multiply to the number of elements, if there are more than six, or if a lower bound plus
    /// its length does not fit an `i32`.
    pub fn new(elements: Vec<Option<T>>, lengths: &[i32], lower_bounds: &[i32]) -> Result<Self, ValueError> {
        let count = elements.len();
        make_array(elements, lengths, lower_bounds).map_err(|flaw| {
            flaw.of("array", format_args!("{count} elements, lengths {lengths:?}, lower bounds {lower_bounds:?}"))
        })
    }

    /// The elements, in row-major order.
    #[must_use]
    pub fn elements(&self) -> &[Option<T>] {
        &self.elements
    }

    /// The elements, in row-major order, by value.
    #[must_use]
    pub fn into_elements(self) -> Vec<Option<T>> {
        self.elements
    }

    /// The length of each dimension.
    #[must_use]
    pub fn lengths(&self) -> &[i32] {
        &self.extents.lengths[..self.extents.dimensions]
    }

    /// The first index of each dimension.
    #[must_use]
    pub fn lower_bounds(&self) -> &[i32] {
        &self.extents.lower_bounds[..self.extents.dimensions]
    }
}

pub(super) fn make_array<T>(elements: Vec<Option<T>>, lengths: &[i32], lower_bounds: &[i32]) -> Result<Array<T>, Flaw> {
    Ok(Array { extents: Extents::new(elements.len(), lengths, lower_bounds)?, elements })
}

/// Writes an array field; `write` writes an element that is not NULL, in the style that it is given.
pub fn write_array<S: Sink, T>(array: &Array<T>, sink: &mut S, style: Style, write: impl Fn(&T, &mut S, Style)) {
    Envelope::TUPLE.write(sink, style, |sink, frame| {
        write_list(&array.elements, false, sink, frame.part(), |element, sink, style| match element {
            Some(value) => write(value, sink, style),
            None => sink.null(style),
        });
        let counts = [array.elements.len() as i32, array.extents.dimensions as i32];
        for number in counts.iter().chain(array.lengths()).chain(array.lower_bounds()) {
            number.write_plain(sink, frame.part());
        }
    });
}

/// Reads an array field up to its elements, which are those of a list in the frame that this gives.
#[inline]
pub fn enter_array<F: Format>(reader: &mut Reader<'_, F>, style: Style) -> Result<Frame, Fault> {
    let outer = Envelope::TUPLE.enter(reader, style)?;
    Envelope::TUPLE.enter(reader, outer.part())
}

/// Reads what follows the elements of an array field.
pub fn leave_array<F: Format, T>(
    elements: Vec<Option<T>>,
    reader: &mut Reader<'_, F>,
    frame: Frame,
) -> Result<Array<T>, Fault> {
    Envelope::TUPLE.leave(reader)?;
    let start = *reader;
    let mut number = || <i32 as ReadField<_>>::read_field(reader, &mut Owned, frame.part());
    let (count, dimensions) = (number()?, number()?);
    let dimensions = usize::try_from(dimensions).ok().filter(|&dimensions| dimensions <= MAX_DIMENSIONS);
    let dimensions = dimensions.ok_or_else(|| start.fault(ErrorKind::OutOfDomain))?;
    let mut numbers = [0; 2 * MAX_DIMENSIONS];
    for slot in &mut numbers[..2 * dimensions] {
        *slot = number()?;
    }
    let array = make_array(elements, &numbers[..dimensions], &numbers[dimensions..2 * dimensions])
        .ok()
        .filter(|array| usize::try_from(count) == Ok(array.elements.len()) && array.extents.dimensions == dimensions)
        .ok_or_else(|| start.fault(ErrorKind::NotCanonical))?;
    Envelope::TUPLE.leave(reader).map(|()| array)
}

impl<T: Field<Presence: NotNull>> Field for Array<T> {
    const LAYOUT: Layout = Layout::Array(&T::LAYOUT);
    operand!(by reference);

    fn write_field<S: Sink>(&self, sink: &mut S, style: Style) {
        write_array(self, sink, style, T::write_field);
    }
}

impl<'de, M, T: ReadField<'de, M>> ReadField<'de, M> for Array<T> {
    fn read_field<F: Format>(reader: &mut Reader<'de, F>, mode: &mut M, style: Style) -> Result<Self, Fault> {
        let (frame, mut elements) = (enter_array(reader, style)?, Vec::new());
        while has_element(None, elements.len(), reader, frame)? {
            elements.push(T::read_option(reader, mode, frame.element())?);
        }
        leave_array(elements, reader, frame)
    }
}

// By the elements' keys, since an element may have no `Ord`, as a float, or another one, as a key with a `desc` field.
ordered_by!([T: Field<Presence: NotNull>] Array<T>, |a, b| {
    let mut orders = a.elements.iter().zip(&b.elements).map(|pair| match pair {
        (Some(a), Some(b)) => compare(a, b),
        (a, b) => a.is_none().cmp(&b.is_none()),
    });
    let extents = |array: &Self| (array.elements.len(), array.extents.dimensions, array.extents.lengths, array.extents.lower_bounds);
    orders.find(|order| order.is_ne()).unwrap_or_else(|| extents(a).cmp(&extents(b)))
});

impl<T: fmt::Debug> fmt::Debug for Array<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Array")
            .field("elements", &self.elements)
            .field("lengths", &self.lengths())
            .field("lower_bounds", &self.lower_bounds())
            .finish()
    }
}
