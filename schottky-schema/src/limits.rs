//! The limits on a schema that is read from text, which may come from anywhere.

use crate::{
    Schema,
    error::{Error, Result},
    model::Type,
};
use schottky::__private::Domain;
use std::collections::HashSet;

/// A name is repeated in the path of every change beneath it.
pub(crate) const MAX_NAME_LEN: usize = 128;

/// Each of ICU's takes milliseconds to probe.
const MAX_COLLATIONS: usize = 32;

/// How many types a reader of schemas is inside.
#[derive(Clone, Copy, Default)]
pub(crate) struct Depth(u32);

impl Depth {
    /// Of the runtime's 64 levels, the innermost container takes six at most and any other two, so all keys can be read.
    const MOST: u32 = 24;

    pub(crate) fn deeper(self) -> Result<Self> {
        if self.0 == Self::MOST {
            return Err(Error::too_large(format_args!("types nest more than {} deep", Self::MOST)));
        }
        Ok(Self(self.0 + 1))
    }
}

/// The text without its byte order mark, unless it is too long.
pub(crate) fn admit_text(text: &str) -> Result<&str> {
    if text.len() > Schema::MAX_TEXT_LEN {
        return Err(Error::too_large(format_args!("the schema is longer than {} bytes", Schema::MAX_TEXT_LEN)));
    }
    Ok(text.strip_prefix('\u{feff}').unwrap_or(text))
}

/// Checks what only a whole schema shows. That includes its depth, to which `[]` and the names of ranges add.
pub(crate) fn admit(schema: Schema) -> Result<Schema> {
    let mut collators = HashSet::new();
    schema.root.visit(0, &mut |ty, depth| match ty {
        Type::Scalar(..) | Type::ByteArray(_) | Type::Token { .. } => Ok(()),
        Type::Collated(collation) if collators.insert(collation.collator) && collators.len() > MAX_COLLATIONS => {
            Err(Error::too_large(format_args!("the schema has more than {MAX_COLLATIONS} different collations")))
        }
        Type::Collated(_) => Ok(()),
        Type::Range(bound) | Type::Multirange(bound) if !can_bound(bound) => Err(Error::schema(
            "a range is over numbers, plain text, bytes or another scalar with no gaps in its domain",
        )),
        _ => Depth(depth).deeper().map(drop),
    })?;
    Ok(schema)
}

fn can_bound(ty: &Type) -> bool {
    ty.as_scalar().is_some_and(|(_, domain)| domain != Some(Domain::NonZero))
}
