//! A `jsonb` payload on its way from text. It is written as the text is read, with no tree between them.

use super::{
    Kind,
    value::{Jsonb, Piece, Scale, key_rank},
};
use crate::{
    format::{Format1, sink},
    types::DecimalRef,
};
use alloc::vec::Vec;
use core::ops::Range;

pub(in crate::types) struct Draft<'t> {
    text: &'t str,
    jsonb: Jsonb,
}

/// An array or an object whose end is yet to come.
pub(in crate::types) struct Container {
    /// Where its count ends.
    start: usize,
    /// Where each pair of an object starts.
    pairs: Vec<usize>,
}

impl<'t> Draft<'t> {
    /// Reserves all that `text` could need, since a vector that grows takes three times its size. `1,` needs the most.
    pub fn new(text: &'t str) -> Self {
        Self { text, jsonb: Jsonb { payload: Vec::with_capacity(4 * text.len() + 8), scales: Vec::new() } }
    }

    pub fn push(&mut self, piece: Piece<'_>) {
        sink::append::<Format1>(&piece, &mut self.jsonb.payload);
    }

    pub fn push_number(&mut self, number: DecimalRef<'_>) {
        self.push(Piece::Kind(Kind::Number, 0));
        if i64::from(number.scale) > number.places() {
            if self.jsonb.scales.is_empty() {
                // Such a number has a point or a negative exponent, and is as long as `1.0,` at least.
                let marks = self.text.bytes().filter(|byte| matches!(byte, b'.' | b'-')).count();
                self.jsonb.scales.reserve_exact(marks.min(self.text.len() / 4 + 1));
            }
            self.jsonb.scales.push(Scale::new(self.jsonb.payload.len(), number.scale));
        }
        self.push(Piece::Number(number));
    }

    pub fn open(&mut self, kind: Kind) -> Container {
        self.push(Piece::Kind(kind, 0));
        Container { start: self.jsonb.payload.len(), pairs: Vec::new() }
    }

    /// The key may not hold U+0000.
    pub fn push_key(&mut self, object: &mut Container, key: &str) {
        object.pairs.push(self.jsonb.payload.len());
        self.push(Piece::Text(key));
    }

    pub fn close(&mut self, Container { start, pairs }: Container, mut count: u32) {
        if !pairs.is_sorted_by(|&a, &b| key_rank(self.key_at(a)) < key_rank(self.key_at(b))) {
            count = self.sort(start, pairs);
        }
        self.jsonb.payload[start - size_of::<u32>()..start].copy_from_slice(&count.to_be_bytes());
    }

    fn key_at(&self, start: usize) -> &[u8] {
        self.jsonb.payload[start..].split(|&byte| byte == 0).next().unwrap_or_default()
    }

    /// Puts the pairs from `start` on in order, keeps the last of equal keys, and counts those that are left.
    fn sort(&mut self, start: usize, starts: Vec<usize>) -> u32 {
        let end_of = |index: usize| starts.get(index + 1).copied().unwrap_or(self.jsonb.payload.len());
        let mut pairs: Vec<Range<usize>> = (0..starts.len()).map(|index| starts[index]..end_of(index)).collect();
        drop(starts);
        let rank = |pair: &Range<usize>| key_rank(self.key_at(pair.start));
        pairs.sort_unstable_by(|a, b| rank(a).cmp(&rank(b)).then(b.start.cmp(&a.start)));
        pairs.dedup_by(|a, b| rank(a) == rank(b));

        let Jsonb { payload, scales } = &mut self.jsonb;
        let unsorted = payload[start..].to_vec();
        payload.truncate(start);
        pairs.iter().for_each(|pair| payload.extend_from_slice(&unsorted[pair.start - start..pair.end - start]));
        drop(unsorted);

        let first = scales.partition_point(|scale| scale.offset() < start);
        let unsorted = scales[first..].to_vec();
        scales.truncate(first);
        pairs.iter().fold(start, |to, pair| {
            let from_here = &unsorted[unsorted.partition_point(|scale| scale.offset() < pair.start)..];
            let inside = from_here.iter().take_while(|scale| scale.offset() < pair.end);
            scales.extend(inside.map(|scale| Scale::new(scale.offset() - pair.start + to, scale.places())));
            to + pair.len()
        });
        pairs.len() as u32
    }

    pub fn finish(mut self) -> Jsonb {
        if self.jsonb.payload == [Kind::Array as u8, 0, 0, 0, 0] {
            self.jsonb.payload = [Kind::EmptyDocument as u8].into();
        }
        self.jsonb.scales.shrink_to_fit();
        self.jsonb.payload.shrink_to_fit();
        self.jsonb
    }
}
