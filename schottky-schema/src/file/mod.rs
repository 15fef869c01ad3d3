//! The schema file. Its versions are frozen: a change to what is written changes every stored fingerprint.

mod read;
mod write;

pub(crate) use read::read;
pub(crate) use write::write;

use crate::{
    Schema,
    model::{ListKind, Modifier, Type},
};
use schottky::__private::Scalar;

/// The latest version of the file's own format.
const LATEST_VERSION: u32 = 3;

/// The first version that can record `schema`. So a release that would misread a file refuses it, and reads any other.
fn version_of(schema: &Schema) -> u32 {
    let is_of_version_2 = &mut |ty: &Type| {
        matches!(ty, Type::Scalar(Scalar::SignedElapsed, _) | Type::List(_, ListKind::Set | ListKind::Map))
            || ty.element().is_some_and(|element| element.options.order.is_descending())
    };
    let has_modifier = &mut |ty: &Type| ty.parts().any(|(_, field)| field.modifier != Modifier::default());
    if schema.types().any(|ty| ty.any(has_modifier)) {
        return 3;
    }
    if schema.is_compact() || schema.root.any(is_of_version_2) { 2 } else { 1 }
}
