//! What a query keeps of its schema.

use crate::{
    Fingerprint, Schema,
    depth::{Limit, walk_within},
    model::Outlined,
};
use schottky::{
    __private::{Care, Cut, Fault, KeyShape, Split, care_for, columns_before_siblings, in_format, locate, split},
    KeyFormat,
};
use std::{cell::Cell, sync::Arc};

#[derive(Debug)]
pub(crate) struct Shape {
    schema: Arc<Schema>,
    format: KeyFormat,
    care: Care,
    fingerprint: Fingerprint,
}

impl Shape {
    pub(super) fn new(schema: Arc<Schema>, format: KeyFormat) -> Self {
        let care = care_for(Outlined::key(&schema, u32::MAX, &Cell::new(false)));
        Self { care, fingerprint: schema.fingerprint(), schema, format }
    }

    /// What the runtime's `walk` gives, with all the stack that it may have.
    fn walk<'s, T: Send>(&'s self, mut walk: impl FnMut(Outlined<'s, '_>) -> T + Send) -> T {
        let mut last = None;
        // A walk that runs out of room has an error of its own.
        let _ = walk_within(&Limit::JSON, |depth| {
            let ran_out = Cell::new(false);
            // A range, and its bound, lie beyond the last array or object.
            last = Some(walk(Outlined::key(&self.schema, depth.room() + 2, &ran_out)));
            if ran_out.get() { depth.deeper_by(depth.room() + 1).map(drop) } else { Ok(()) }
        });
        last.expect("it has run")
    }
}

impl KeyShape for Shape {
    fn split(&self, key: &[u8], cuts: &mut [Cut]) -> Split<'_> {
        self.walk(|outline| in_format!(self.format, F => split::<F>(outline, self.care, key, cuts)))
    }

    fn locate(&self, key: &[u8], fault: Fault) -> schottky::Error {
        self.walk(|outline| in_format!(self.format, F => locate::<F>(outline, key, fault)))
    }

    fn columns_before_siblings(&self) -> usize {
        self.walk(|outline| columns_before_siblings(outline))
    }

    fn fingerprint(&self) -> &[u8] {
        self.fingerprint.as_bytes()
    }
}
