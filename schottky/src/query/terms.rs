//! The commonest condition, kept so that it is cheap to make and to run: an `and` of one value or span for each of some
//! fields of a derived struct. Where those are its leading fields, they are one range and need no tree.

use super::{
    key_type::{Cut, Derived, KeyTypeRef},
    partition::PartitionBuilder,
    target::{ColumnSpec, ConditionEdge, Target},
    tree::Tree,
};
use crate::{
    KeyRange,
    field::edge::Edge,
    format::{Format, Style, sink},
    key::range::step_past,
    step::condition::Condition,
};
use alloc::vec::Vec;

/// How many leading columns can have a term.
pub(super) const MOST_COLUMNS: usize = u64::BITS as usize;

/// Each term starts with its column, and two bytes for each length of its start and of its end.
const HEADER: usize = 5;

/// In spec of the length of an end: the term has none, or holds all that start with its start.
const NO_END: u16 = u16::MAX;
const PAST_START: u16 = u16::MAX - 1;

/// Enough for a few terms, so that an `and` seldom has to grow the buffer.
const USUAL_BYTES: usize = 104;

#[derive(Clone, Default)]
pub(super) struct Terms {
    bytes: Vec<u8>,
    /// A bit for each column that has a term, and for each whose term is one value.
    columns: u64,
    points: u64,
}

struct Term<'a> {
    column: usize,
    start: &'a [u8],
    end: Edge<&'a [u8]>,
}

impl Terms {
    /// The term of one condition, unless it is very long, or holds for no value.
    #[inline]
    pub fn of<F: Format, C: Condition>(column: usize, style: Style, condition: C) -> Option<Self> {
        let is_raw = style.is_raw::<F>();
        let (first, last) = (condition.side(false, is_raw)?, condition.side(true, is_raw)?);
        let mut bytes = Vec::with_capacity(USUAL_BYTES);
        bytes.extend_from_slice(&[0; HEADER]);
        let append = |is_last, side: Edge, bytes: &mut Vec<u8>| {
            let from = bytes.len();
            sink::append::<F>(&ConditionEdge(condition, is_last, style), bytes);
            let len = if side.is_past { step_past(&mut bytes[from..]) } else { Some(bytes.len() - from) };
            bytes.truncate(from + len.unwrap_or(0));
            len
        };
        let short = |len: usize| u16::try_from(len).ok().filter(|&len| len < PAST_START);
        let start_len = append(false, first, &mut bytes)?;
        let end_len = match C::IS_WHOLE && !is_raw {
            true => PAST_START,
            false => match append(true, last, &mut bytes) {
                Some(_) if bytes[HEADER..HEADER + start_len] >= bytes[HEADER + start_len..] => return None,
                Some(len) => short(len)?,
                None => NO_END,
            },
        };
        let ([a, b], [c, d]) = (short(start_len)?.to_le_bytes(), end_len.to_le_bytes());
        bytes[..HEADER].copy_from_slice(&[column as u8, a, b, c, d]);
        Some(Self { bytes, columns: 1 << column, points: u64::from(C::IS_WHOLE) << column })
    }

    /// Adds the other's terms, unless both have one on some column.
    #[inline]
    pub fn absorb(&mut self, other: &Self) -> bool {
        let are_apart = self.columns & other.columns == 0;
        if are_apart {
            self.bytes.extend_from_slice(&other.bytes);
            (self.columns, self.points) = (self.columns | other.columns, self.points | other.points);
        }
        are_apart
    }

    #[inline]
    fn iter(&self) -> impl Iterator<Item = Term<'_>> + Clone {
        let mut rest = &self.bytes[..];
        core::iter::from_fn(move || {
            let (&[column, a, b, c, d], body) = rest.split_first_chunk::<HEADER>()?;
            let start;
            (start, rest) = body.split_at(u16::from_le_bytes([a, b]).into());
            let end = match u16::from_le_bytes([c, d]) {
                NO_END => Edge::including(true).of(&[][..]),
                PAST_START => Edge::including(true).of(start),
                len => Edge::including(false).of(rest.split_off(..usize::from(len))?),
            };
            Some(Term { column: column.into(), start, end })
        })
    }

    /// How many columns a key must be split into: up to the last that has a term.
    pub fn width(&self) -> usize {
        (u64::BITS - self.columns.leading_zeros()) as usize
    }

    /// How many leading columns have one value each.
    pub fn pinned(&self) -> usize {
        self.points.trailing_ones() as usize
    }

    /// Whether a whole key meets the condition.
    pub fn holds(&self, key: &[u8], cuts: &[Cut]) -> bool {
        self.iter().all(|Term { column, start, end }| {
            let value = &key[cuts[column].start..];
            start <= value && if end.is_past { value.starts_with(end.bytes) } else { value < end.bytes }
        })
    }

    /// The one range whose sound keys all match, if the terms are values of the leading fields and then perhaps a span.
    pub fn range(&self, key: &Derived) -> Option<KeyRange> {
        let (fields, pinned) = (key.description.fields(), self.pinned());
        if self.width() > pinned + 1 {
            return None;
        }
        let mut bytes = Vec::with_capacity(2 * (self.bytes.len() + 16));
        let mut push = |part: &[u8]| {
            if !part.is_empty() {
                bytes.extend_from_slice(part);
            }
        };
        // Users mostly write terms in the order of their columns, so each search starts where the last one ended.
        let mut terms = self.iter().cycle();
        let mut term_of = |column| terms.find(|term| term.column == column);
        push(key.description.literal());
        for (column, field) in fields[..pinned].iter().enumerate() {
            push(field.literal);
            push(term_of(column)?.start);
        }
        push(fields.get(pinned).map_or(&[], |next| next.literal));
        let (start, end) = if self.width() > pinned {
            term_of(pinned).map(|span| (span.start, span.end))?
        } else if pinned == fields.len() {
            (&[][..], Edge::including(false).of(&[0][..]))
        } else {
            (&[][..], Edge::including(true).of(&[][..]))
        };
        let shared = bytes.len();
        bytes.extend(start);
        bytes.extend_from_within(..shared);
        bytes.extend(end.bytes);
        Some(KeyRange::of_edges(bytes, Edge::including(false).of(shared + start.len()), Edge::including(end.is_past)))
    }

    /// The `and` of the terms, as a tree.
    pub fn to_tree(&self, key: &'static Derived) -> Tree {
        let mut buffer = Vec::new();
        let trees = self.iter().map(|Term { column, start, end }| {
            let spec = ColumnSpec::of_slot(key.description, key.format, &key.description.slot(column));
            let end = match end {
                Edge { bytes: [], is_past: true } => None,
                Edge { bytes, is_past: true } => Edge::past(bytes, &[]).write(&mut buffer),
                Edge { bytes, is_past: false } => Some(bytes),
            };
            Target::<()>::new(KeyTypeRef::Derived(key), spec)
                .tree([(start, end)].into_iter(), self.points >> column & 1 == 1)
        });
        let all = || Tree::new(PartitionBuilder::new(None, Vec::new(), Some(true)).finish());
        trees.reduce(|left, right| left.join(right, true)).unwrap_or_else(all)
    }
}
