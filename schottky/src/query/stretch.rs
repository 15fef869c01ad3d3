//! What a condition says of all the keys around some position.

use crate::key::range::step_past;
use alloc::vec::Vec;
use core::cmp::Ordering;

/// Whether keys match.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Truth {
    False,
    /// It depends on a column that the position does not fix.
    Maybe,
    True,
}

/// A place between keys: before, or `past`, all that start with `kept` and then `tail`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Point<'a> {
    /// The front of the position.
    pub kept: &'a [u8],
    pub tail: &'a [u8],
    pub past: bool,
}

impl<'a> Point<'a> {
    pub fn before(kept: &'a [u8], tail: &'a [u8]) -> Self {
        Self { kept, tail, past: false }
    }

    pub fn past(kept: &'a [u8], tail: &'a [u8]) -> Self {
        Self { kept, tail, past: true }
    }

    fn compare(&self, other: &Self) -> Ordering {
        let shared = self.kept.len().min(other.kept.len());
        let symbols = |point: &Self| {
            let bytes = point.kept[shared..].iter().chain(point.tail).map(|&byte| i16::from(byte));
            bytes.chain([if point.past { i16::MAX } else { -1 }])
        };
        symbols(self).cmp(symbols(other))
    }

    /// Makes `out` the least string that is not below this point. There is none past the last key.
    pub fn write(self, out: &mut Vec<u8>) -> Option<()> {
        out.clear();
        out.extend_from_slice(self.kept);
        out.extend_from_slice(self.tail);
        if self.past {
            let len = step_past(out)?;
            out.truncate(len);
        }
        Some(())
    }

    pub fn to_vec(self) -> Option<Vec<u8>> {
        let mut out = Vec::new();
        self.write(&mut out).map(|()| out)
    }
}

/// One answer for every key from `since` up to `until`. The position is among them.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stretch<'a> {
    pub truth: Truth,
    pub since: Point<'a>,
    pub until: Point<'a>,
}

impl<'a> Stretch<'a> {
    /// The answer for all that start with `prefix`.
    pub fn over(prefix: &'a [u8], truth: Truth) -> Self {
        Self { truth, since: Point::before(prefix, &[]), until: Point::past(prefix, &[]) }
    }

    /// Whether `literal` stands at `offset`.
    pub fn of_literal(position: &'a [u8], offset: usize, literal: &'a [u8]) -> Self {
        let (kept, rest) = position.split_at(offset);
        let outside = Self::over(kept, Truth::False);
        if rest.starts_with(literal) {
            Self::over(&position[..offset + literal.len()], Truth::True)
        } else if rest < literal {
            Self { until: Point::before(kept, literal), ..outside }
        } else {
            Self { since: Point::past(kept, literal), ..outside }
        }
    }

    /// The `and` or the `or` of two stretches around one position.
    pub fn join(self, other: Self, is_and: bool) -> Self {
        let ordered = |a: Point<'a>, b| if a.compare(&b).is_le() { (a, b) } else { (b, a) };
        // One of these settles the answer, for as far as it goes.
        let decisive = if is_and { Truth::False } else { Truth::True };
        match (self.truth == decisive, other.truth == decisive) {
            (true, false) => self,
            (false, true) => other,
            (true, true) => Self {
                truth: decisive,
                since: ordered(self.since, other.since).0,
                until: ordered(self.until, other.until).1,
            },
            (false, false) => Self {
                truth: if is_and { self.truth.min(other.truth) } else { self.truth.max(other.truth) },
                since: ordered(self.since, other.since).1,
                until: ordered(self.until, other.until).0,
            },
        }
    }
}
