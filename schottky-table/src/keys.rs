//! Keys as they are stored: a short prefix, and then a typed key's bytes.

use crate::private::Written;
use schottky::{
    __private::{Parts, append_parts},
    KeyRange, OrderedKey,
};
use std::ops::Range;

/// What all the keys of a table, or of one build of an index, start with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Prefix {
    bytes: [u8; 5],
    len: u8,
}

impl Prefix {
    pub const NONE: Self = Self { bytes: [0; 5], len: 0 };

    /// A compact number, so none starts with another, or with the `ff` that some stores keep for themselves.
    pub fn of(id: u32) -> Self {
        #[derive(OrderedKey)]
        #[key(compact)]
        struct Id(u32);

        let mut bytes = [0; 5];
        let len = Id(id).encode(&mut bytes).expect("a compact u32 has five bytes at most").len();
        Self { bytes, len: len as u8 }
    }

    #[inline]
    pub fn bytes(&self) -> &[u8] {
        &self.bytes[..self.len.into()]
    }

    pub fn range(&self) -> KeyRange {
        KeyRange::with_prefix(self.bytes())
    }

    /// The typed part of a stored key that has this prefix.
    #[inline]
    pub fn strip<'k>(&self, key: &'k [u8]) -> &'k [u8] {
        key.get(self.len.into()..).unwrap_or_default()
    }
}

/// Keys in one buffer, each with the number of the primary key or the index that it is of.
#[derive(Default, PartialEq)]
pub(crate) struct Keys {
    bytes: Vec<u8>,
    spans: Vec<(usize, Range<usize>)>,
}

impl Keys {
    #[inline]
    pub fn clear(&mut self) {
        self.bytes.clear();
        self.spans.clear();
    }

    pub fn pop(&mut self) {
        self.bytes.truncate(self.spans.pop().map_or(0, |(_, span)| span.start));
    }

    /// Makes room for `count` keys of a usual length.
    #[inline]
    pub fn reserve(&mut self, count: usize) {
        self.bytes.reserve(128 + 24 * count);
        self.spans.reserve(count);
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.spans.len()
    }

    #[inline]
    pub fn get(&self, at: usize) -> Option<(usize, &[u8])> {
        self.spans.get(at).map(|(number, span)| (*number, &self.bytes[span.clone()]))
    }

    #[inline]
    pub fn key(&self, at: usize) -> &[u8] {
        &self.bytes[self.spans[at].1.clone()]
    }

    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = (usize, &[u8])> {
        self.spans.iter().map(|(number, span)| (*number, &self.bytes[span.clone()]))
    }

    /// Adds `prefix` and what `write` appends to it, unless that fails.
    #[inline]
    pub fn push_with(&mut self, number: usize, prefix: Prefix, write: impl FnOnce(&mut Vec<u8>) -> Written) -> Written {
        let start = self.bytes.len();
        // Room for most keys, since measuring one takes longer than writing it.
        self.bytes.reserve(128);
        self.bytes.extend_from_slice(&prefix.bytes);
        self.bytes.truncate(start + usize::from(prefix.len));
        write(&mut self.bytes)?;
        self.spans.push((number, start..self.bytes.len()));
        Ok(())
    }

    #[inline]
    pub fn push(&mut self, number: usize, prefix: Prefix, key: &[u8]) {
        let _infallible = self.push_with(number, prefix, |bytes| {
            bytes.extend_from_slice(key);
            Ok(())
        });
    }

    /// Adds the keys that `row` has in its primary key or in one index, in order and each once.
    #[inline]
    pub fn push_row<R: crate::Row>(&mut self, row: &R, number: usize, prefix: Prefix) -> Written {
        let first = self.len();
        row.__write_keys(number, &mut KeyWriter { keys: self, number, prefix })?;
        if self.len() > first + 1 {
            let (Self { bytes, spans }, mut added) = (&mut *self, Vec::new());
            added.extend(spans.drain(first..));
            added.sort_unstable_by_key(|(_, span)| &bytes[span.clone()]);
            added.dedup_by_key(|(_, span)| &bytes[span.clone()]);
            spans.append(&mut added);
        }
        Ok(())
    }
}

/// Where generated code writes a row's keys.
pub struct KeyWriter<'k> {
    keys: &'k mut Keys,
    number: usize,
    prefix: Prefix,
}

impl KeyWriter<'_> {
    /// Adds the key that has these fields.
    #[inline]
    pub fn push<K: OrderedKey>(&mut self, fields: &impl Parts<K>) -> Written {
        self.keys.push_with(self.number, self.prefix, |bytes| append_parts::<K>(fields, bytes))
    }
}
