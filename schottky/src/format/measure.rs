//! The sinks that measure.
//!
//! Encoding checks the buffer against a cheap bound, and counts exactly only if the buffer is below it. So a short
//! buffer is never touched, and the usual case pays almost nothing for that. Measuring is also where a value that is past
//! a limit is found out.

use super::{Content, Format, Sink};
use crate::{
    Error, ErrorKind,
    kernel::{self, Escape, Number},
    layout::nesting::MAX_RECURSION,
};
use core::{hint::select_unpredictable as select, marker::PhantomData};

/// What to do with text that would take a collator too long.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Costly {
    Refuse,
    /// For the calls that return no `Result`.
    Write,
}

/// Which of the limits on a value a measuring sink has found to be passed.
#[derive(Clone, Copy)]
struct Limits {
    /// How many recursive values it is inside.
    depth: u32,
    too_deep: bool,
    costly: Costly,
    too_many_marks: bool,
}

impl Limits {
    inlined!(
        fn new(costly: Costly) -> Self {
            Self { depth: 0, too_deep: false, costly, too_many_marks: false }
        }

        fn check(self) -> Result<(), Unfit> {
            match self {
                Self { too_deep: true, .. } => Err(Unfit::TooDeep),
                Self { too_many_marks: true, .. } => Err(Unfit::TooManyMarks),
                _ => Ok(()),
            }
        }
    );
}

macro_rules! stops_at_the_limits {
    () => {
        #[cfg_attr(not(debug_assertions), inline(always))]
        fn recursive(&mut self, content: impl FnOnce(&mut Self)) {
            self.limits.too_deep |= self.limits.depth == MAX_RECURSION;
            if !self.limits.too_deep {
                self.limits.depth += 1;
                content(self);
                self.limits.depth -= 1;
            }
        }

        #[cfg_attr(not(debug_assertions), inline(always))]
        fn costly_text(&mut self, is_too_costly: impl FnOnce() -> bool, content: impl FnOnce(&mut Self)) {
            self.limits.too_many_marks |= self.limits.costly == Costly::Refuse && is_too_costly();
            if !self.limits.too_many_marks {
                content(self);
            }
        }
    };
}

/// An upper bound that reads no string: it takes every byte of one for a byte that needs an escape.
struct Bound<F> {
    len: usize,
    /// Whether the true length may be less.
    loose: bool,
    limits: Limits,
    format: PhantomData<F>,
}

impl<F> Bound<F> {
    inlined!(
        fn new(costly: Costly) -> Self {
            Self { len: 0, loose: false, limits: Limits::new(costly), format: PhantomData }
        }

        fn add(&mut self, len: usize, loose: bool) {
            self.len = self.len.saturating_add(len);
            self.loose |= loose;
        }
    );
}

impl<F: Format> Sink for Bound<F> {
    type Format = F;

    inlined!(
        fn put<const N: usize>(&mut self, _: [u8; N], _: u8) {
            self.add(N, false);
        }

        fn put_slice(&mut self, bytes: &[u8], _: u8) {
            self.add(bytes.len(), false);
        }

        fn put_escaped<E: Escape>(&mut self, bytes: &[u8], _: u8) {
            self.add(2 * bytes.len(), true);
        }

        fn escaping(&mut self, _: u8, content: impl FnOnce(&mut Self)) {
            let mut inner = Self::new(self.limits.costly);
            content(&mut inner);
            self.limits.too_many_marks |= inner.limits.too_many_marks;
            self.add(inner.len.saturating_mul(2), true);
        }

        fn put_number(&mut self, number: Number) {
            self.add(1 + number.most, true);
        }

        fn put_if<const N: usize>(&mut self, _: bool, _: [u8; N], _: u8) {
            self.add(N, true);
        }

        fn put_escaped_if<E: Escape>(&mut self, _: bool, bytes: &[u8], mask: u8) {
            self.put_escaped::<E>(bytes, mask);
        }

        fn at_most(&mut self, most: usize, _: impl FnOnce(&mut Self)) {
            self.add(most, true);
        }
    );

    stops_at_the_limits!();
}

/// The exact length. Inside an escaped value it also counts the zeros, which will be escaped, and the `ff` bytes, which
/// a mask may turn into zeros for a level further out.
struct Count<F> {
    len: usize,
    zeros: usize,
    ones: usize,
    nested: bool,
    limits: Limits,
    format: PhantomData<F>,
}

impl<F: Format> Count<F> {
    inlined!(
        fn new(nested: bool, costly: Costly) -> Self {
            Self { len: 0, zeros: 0, ones: 0, nested, limits: Limits::new(costly), format: PhantomData }
        }

        fn is_nested(&self) -> bool {
            F::SIZES.escapes_nested && self.nested
        }

        fn add(&mut self, len: usize, zeros: usize, ones: usize, mask: u8) {
            // Nested values can grow exponentially with their depth, and so outgrow a 32-bit `usize`.
            self.len = self.len.saturating_add(len);
            if self.is_nested() {
                let (zeros, ones) = if mask == 0 { (zeros, ones) } else { (ones, zeros) };
                self.zeros = self.zeros.saturating_add(zeros);
                self.ones = self.ones.saturating_add(ones);
            }
        }

        /// Escaping adds an `ff` for each zero.
        fn add_escaped(&mut self, len: usize, zeros: usize, ones: usize, mask: u8) {
            self.add(len.saturating_add(zeros), zeros, ones.saturating_add(zeros), mask);
        }

        fn if_nested(&self, bytes: &[u8], byte: u8) -> usize {
            match bytes.len() {
                _ if !self.is_nested() => 0,
                ..=16 => bytes.iter().filter(|&&other| other == byte).count(),
                _ => kernel::count(bytes, byte),
            }
        }
    );
}

impl<F: Format> Sink for Count<F> {
    type Format = F;

    inlined!(
        fn put<const N: usize>(&mut self, bytes: [u8; N], mask: u8) {
            self.put_slice(&bytes, mask);
        }

        fn put_slice(&mut self, bytes: &[u8], mask: u8) {
            self.add(bytes.len(), self.if_nested(bytes, 0), self.if_nested(bytes, 0xff), mask);
        }

        fn put_escaped<E: Escape>(&mut self, bytes: &[u8], mask: u8) {
            self.add_escaped(bytes.len(), kernel::count_escapes::<E>(bytes), self.if_nested(bytes, 0xff), mask);
        }

        fn escaping(&mut self, mask: u8, content: impl FnOnce(&mut Self)) {
            let mut inner = Self::new(true, self.limits.costly);
            content(&mut inner);
            self.limits.too_many_marks |= inner.limits.too_many_marks;
            self.add_escaped(inner.len, inner.zeros, inner.ones, mask);
        }

        fn put_number(&mut self, number: Number) {
            self.add(1 + number.body_len, 0, 0, 0);
        }

        fn put_if<const N: usize>(&mut self, wanted: bool, bytes: [u8; N], mask: u8) {
            if !self.is_nested() {
                self.add(select(wanted, N, 0), 0, 0, 0);
            } else if wanted {
                self.put(bytes, mask);
            }
        }
    );

    stops_at_the_limits!();
}

/// Why content cannot be written.
#[derive(Clone, Copy, Debug)]
pub enum Unfit {
    /// It needs this many bytes.
    TooLong(usize),
    /// It holds too many recursive values inside one another.
    TooDeep,
    /// It holds text with too long a run of combining marks.
    TooManyMarks,
}

impl From<Unfit> for Error {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn from(unfit: Unfit) -> Self {
        match unfit {
            Unfit::TooLong(needed) => Self::buffer_too_small(needed),
            Unfit::TooDeep => Self::new(ErrorKind::TooDeep),
            Unfit::TooManyMarks => Self::new(ErrorKind::TooManyMarks),
        }
    }
}

/// The exact length, unless the content is past a limit.
#[inline]
pub(super) fn try_exact_len<F: Format>(content: &impl Content, costly: Costly) -> Result<usize, Unfit> {
    count::<F>(content, costly)
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn count<F: Format>(content: &impl Content, costly: Costly) -> Result<usize, Unfit> {
    let mut count = Count::<F>::new(false, costly);
    content.write_to(&mut count);
    count.limits.check().map(|()| count.len)
}

/// Like `try_exact_len`, but takes costly text, and panics if the value is too deep.
#[inline]
pub(crate) fn exact_len<F: Format>(content: &impl Content) -> usize {
    try_exact_len::<F>(content, Costly::Write).unwrap_or_else(|_| too_deep())
}

#[cold]
pub(crate) fn too_deep() -> ! {
    panic!(
        "a key holds more than {MAX_RECURSION} recursive values inside one another; \
         for an error instead, use `schottky::try_to_vec`, `encode` or `encode_range`"
    )
}

inlined!(
    /// Whether `content` can be written to `room` bytes.
    pub(crate) fn fit<F: Format>(content: &impl Content, room: usize) -> Result<(), Unfit> {
        fit_with::<F>(content, room, Costly::Refuse)
    }

    pub(super) fn fit_with<F: Format>(content: &impl Content, room: usize, costly: Costly) -> Result<(), Unfit> {
        let mut bound = Bound::<F>::new(costly);
        content.write_to(&mut bound);
        bound.limits.check()?;
        let needed = match bound {
            Bound { len, .. } if len <= room => return Ok(()),
            Bound { len, loose: false, .. } => len,
            Bound { loose: true, .. } => content.lend(counted::<F>),
        };
        if needed <= room { Ok(()) } else { Err(Unfit::TooLong(needed)) }
    }

    /// A length that `content` does not exceed, unless it is too deep.
    pub(super) fn bound<F: Format>(content: &impl Content) -> usize {
        let mut bound = Bound::<F>::new(Costly::Write);
        content.write_to(&mut bound);
        bound.len
    }

    /// A capacity that holds `content`, for a vector that is not kept long. It is the cheap bound if that is small,
    /// and otherwise the exact length.
    #[cfg(feature = "alloc")]
    pub(crate) fn ample_len<F: Format>(content: &impl Content) -> usize {
        const MODEST: usize = 256;
        let mut bound = Bound::<F>::new(Costly::Write);
        content.write_to(&mut bound);
        if bound.len <= MODEST && !bound.limits.too_deep { bound.len } else { content.lend(counted::<F>) }
    }
);

#[cold]
#[inline(never)]
fn counted<F: Format>(content: &impl Content) -> usize {
    exact_len::<F>(content)
}
