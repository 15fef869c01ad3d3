//! What a query keeps of its schema.

use crate::{
    Coder, Fingerprint, Schema,
    coder::{Outlined, Program},
};
use schottky::__private::{
    Cut, Fault, KeyType, SkipMode, Split, columns_before_siblings, in_format, locate, skip_mode_for, split,
};
use std::sync::Arc;

#[derive(Debug)]
pub(crate) struct SchemaKeyType {
    schema: Arc<Schema>,
    program: Arc<Program>,
    skip_mode: SkipMode,
    fingerprint: Fingerprint,
}

impl SchemaKeyType {
    pub(super) fn new(Coder { schema, program, .. }: &Coder) -> Self {
        let skip_mode = skip_mode_for(Outlined::new(program, schema.key()));
        Self { skip_mode, fingerprint: schema.fingerprint(), schema: schema.clone(), program: program.clone() }
    }
}

impl KeyType for SchemaKeyType {
    fn split(&self, key: &[u8], cuts: &mut [Cut]) -> Split<'_> {
        in_format!(self.program.format, F => split::<F>(Outlined::new(&self.program, self.schema.key()), self.skip_mode, key, cuts))
    }

    fn locate(&self, key: &[u8], fault: Fault) -> schottky::Error {
        in_format!(self.program.format, F => locate::<F>(Outlined::new(&self.program, self.schema.key()), key, fault))
    }

    fn columns_before_siblings(&self) -> usize {
        columns_before_siblings(Outlined::new(&self.program, self.schema.key()))
    }

    fn fingerprint(&self) -> &[u8] {
        self.fingerprint.as_bytes()
    }
}
