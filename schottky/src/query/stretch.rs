//! A *stretch*: the keys around some position, over which a condition's answer does not change.

use super::Direction;
use crate::{field::edge::Edge, key::range::step_past};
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

/// A string in two parts, so that making it copies nothing: the front of a position, and the bytes that follow that.
pub(super) type Parts<'a> = [&'a [u8]; 2];

impl<'a> Edge<Parts<'a>> {
    pub(super) fn before(front: &'a [u8], tail: &'a [u8]) -> Self {
        Self { bytes: [front, tail], is_past: false }
    }

    pub(super) fn past(front: &'a [u8], tail: &'a [u8]) -> Self {
        Self { bytes: [front, tail], is_past: true }
    }

    /// Where a scan in this direction stands once it has passed `key`. The next string after a key has one more zero.
    pub(super) fn beyond_key(key: &'a [u8], direction: Direction) -> Self {
        Self::before(key, if direction == Direction::Forward { &[0] } else { &[] })
    }

    /// Where a scan in this direction stands once it has passed all that start with `prefix`.
    pub(super) fn beyond_prefix(prefix: &'a [u8], direction: Direction) -> Self {
        Self { bytes: [prefix, &[]], is_past: direction == Direction::Forward }
    }

    /// The order of two edges. Their first parts must both be prefixes of one position, so only the rest is compared.
    fn compare(&self, other: &Self) -> Ordering {
        let [front, mut tail] = self.bytes;
        let Some(rest) = other.bytes[0].get(front.len()..) else { return other.compare(self).reverse() };
        let around = |edge: &Self| if edge.is_past { Ordering::Greater } else { Ordering::Less };
        for part in [rest, other.bytes[1]] {
            if let Some((own, others)) = tail.iter().zip(part).find(|(own, others)| own != others) {
                return own.cmp(others);
            }
            let Some(unread) = tail.get(part.len()..) else { return around(self) };
            tail = unread;
        }
        if tail.is_empty() { self.is_past.cmp(&other.is_past) } else { around(other).reverse() }
    }

    /// Makes `out` the least string that is not below this edge, and gives it. There is none past the last key.
    pub(super) fn write(self, out: &mut Vec<u8>) -> Option<&[u8]> {
        out.clear();
        out.reserve(self.bytes[0].len() + self.bytes[1].len() + SPARE_BYTES);
        self.bytes.iter().for_each(|part| out.extend_from_slice(part));
        if self.is_past {
            let len = step_past(out)?;
            out.truncate(len);
        }
        Some(out)
    }
}

/// Room that a buffer for edges is given to spare, so that a longer edge seldom makes it grow again.
const SPARE_BYTES: usize = 48;

/// One answer for every key from `since` up to `until`. The position is among them.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stretch<'a> {
    pub truth: Truth,
    pub since: Edge<Parts<'a>>,
    pub until: Edge<Parts<'a>>,
}

impl<'a> Stretch<'a> {
    /// The answer for all that start with `prefix`.
    pub fn over(prefix: &'a [u8], truth: Truth) -> Self {
        Self { truth, since: Edge::before(prefix, &[]), until: Edge::past(prefix, &[]) }
    }

    /// The stretch of the condition that `literal` stands at `offset`.
    pub fn of_literal(position: &'a [u8], offset: usize, literal: &'a [u8]) -> Self {
        let (front, rest) = position.split_at(offset);
        let outside = Self::over(front, Truth::False);
        if literal.is_empty() || rest.starts_with(literal) {
            Self::over(&position[..offset + literal.len()], Truth::True)
        } else if rest < literal {
            Self { until: Edge::before(front, literal), ..outside }
        } else {
            Self { since: Edge::past(front, literal), ..outside }
        }
    }

    /// The stretch of the condition that nothing follows a whole key, which is the first `len` bytes of `position`.
    pub fn of_one_key(position: &'a [u8], len: usize) -> Self {
        let key = &position[..len];
        let next = Edge::beyond_key(key, Direction::Forward);
        if position.len() == len {
            Self { until: next, ..Self::over(key, Truth::True) }
        } else {
            Self { since: next, ..Self::over(key, Truth::False) }
        }
    }

    /// This stretch, cut down to the keys that `other` has too.
    pub fn within(self, other: Self) -> Self {
        Self {
            truth: self.truth,
            since: if self.since.compare(&other.since).is_ge() { self.since } else { other.since },
            until: if self.until.compare(&other.until).is_le() { self.until } else { other.until },
        }
    }

    /// The `and` or the `or` of two stretches around one position.
    pub fn join(self, other: Self, is_and: bool) -> Self {
        // An operand with this answer settles the join alone, over the whole of its own stretch.
        let decisive = if is_and { Truth::False } else { Truth::True };
        match (self.truth == decisive, other.truth == decisive) {
            (true, false) => self,
            (false, true) => other,
            (true, true) => Self {
                truth: decisive,
                since: if self.since.compare(&other.since).is_le() { self.since } else { other.since },
                until: if self.until.compare(&other.until).is_ge() { self.until } else { other.until },
            },
            (false, false) => Self {
                truth: if is_and { self.truth.min(other.truth) } else { self.truth.max(other.truth) },
                ..self.within(other)
            },
        }
    }
}
