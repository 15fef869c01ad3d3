//! What a query keeps of its schema.

use crate::{
    Fingerprint, Schema,
    error::{Error, Result},
    model::{Outlined, Type},
};
use schottky::{
    __private::{Care, Cut, Fault, KeyShape, Split, care_for, in_format, locate, split},
    KeyFormat,
};
use std::sync::Arc;

/// A scan steps over a key on its caller's stack, and may be inside this many types for each recursive value.
const MAX_TYPES_PER_RECURSION: u32 = 8;

#[derive(Debug)]
pub(crate) struct Shape {
    schema: Arc<Schema>,
    format: KeyFormat,
    care: Care,
    fingerprint: Fingerprint,
}

impl Shape {
    pub(super) fn new(schema: Arc<Schema>, format: KeyFormat) -> Result<Self> {
        let mut unseen: Vec<_> = schema.definitions.iter().map(|definition| (&definition.ty, 0)).collect();
        while let Some((ty, depth)) = unseen.pop() {
            if depth > MAX_TYPES_PER_RECURSION && matches!(ty, Type::Recursive(_)) {
                return Err(Error::too_large(format_args!(
                    "for a query, a recursive type may lie at most {MAX_TYPES_PER_RECURSION} types deep inside one"
                )));
            }
            unseen.extend(ty.parts().map(|(_, field)| (&field.ty, depth + 1)));
        }
        Ok(Self { care: care_for(Outlined::key(&schema)), fingerprint: schema.fingerprint(), schema, format })
    }
}

impl KeyShape for Shape {
    fn split(&self, key: &[u8], cuts: &mut [Cut]) -> Split<'_> {
        in_format!(self.format, F => split::<F>(Outlined::key(&self.schema), self.care, key, cuts))
    }

    fn locate(&self, key: &[u8], fault: Fault) -> schottky::Error {
        in_format!(self.format, F => locate::<F>(Outlined::key(&self.schema), key, fault))
    }

    fn fingerprint(&self) -> &[u8] {
        self.fingerprint.as_bytes()
    }
}
