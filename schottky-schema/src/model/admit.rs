//! The rules for a schema that is read from text, which may come from anywhere. A derived one meets them all.

use super::{Field, ListKind, Type, distinct_names, settle::settle};
use crate::{
    Schema,
    error::{Error, Result},
    printable::excerpt,
};
use schottky::__private::{Domain, MAX_ESCAPE_DEPTH, MAX_NESTING, Scalar, escape_levels};
use std::collections::HashSet;

/// A schema's different collations are limited, since each of ICU's takes milliseconds to fingerprint.
const MAX_COLLATIONS: usize = 4096;

/// How many types a reader of text is inside.
#[derive(Clone, Copy, Default)]
pub(crate) struct Depth(u32);

impl Depth {
    pub(crate) fn deeper(self) -> Result<Self> {
        let too_deep = || Error::too_large(format_args!("types nest more than {MAX_NESTING} deep"));
        Some(Self(self.0 + 1)).filter(|deeper| deeper.0 <= MAX_NESTING).ok_or_else(too_deep)
    }
}

/// The text without its byte order mark, unless it is too long.
pub(crate) fn admit_text(text: &str) -> Result<&str> {
    if text.len() > Schema::MAX_TEXT_LEN {
        return Err(Error::too_large(format_args!("the schema is longer than {} bytes", Schema::MAX_TEXT_LEN)));
    }
    Ok(text.strip_prefix('\u{feff}').unwrap_or(text))
}

/// Checks what only a whole schema shows.
pub(crate) fn admit(schema: Schema) -> Result<Schema> {
    admit_definitions(&schema)?;
    let mut collators = HashSet::new();
    schema.visit(&mut |ty| match ty {
        Type::Collated(collation) if collators.insert(collation.collator) && collators.len() > MAX_COLLATIONS => {
            Err(Error::too_large(format_args!("the schema has more than {MAX_COLLATIONS} different collations")))
        }
        Type::Recursive(link) if link.index >= schema.definitions.len() => {
            Err(Error::schema(format_args!("there is no recursive type {}", link.index)))
        }
        _ => admit_parts(ty),
    })?;
    if !schema.is_compact() && schema.key().fields().iter().any(|field| field.options.raw) {
        return Err(Error::schema("RAW is for a compact key; put COMPACT first, or remove RAW"));
    }
    schema.types().try_for_each(|ty| admit_nesting(ty, schema.is_compact()))?;

    let count = schema.definitions.len();
    let schema = settle(schema);
    if schema.definitions.len() < count {
        return Err(Error::schema("a recursive type is defined, and the key never holds it"));
    }
    Ok(schema)
}

fn admit_definitions(schema: &Schema) -> Result<()> {
    if !schema.definitions.is_empty() && !schema.is_compact() {
        return Err(Error::schema("a recursive type needs a compact key; put COMPACT first"));
    }
    distinct_names("recursive type", schema.definitions.iter().map(|definition| &*definition.name))?;
    schema.definitions.iter().try_for_each(|definition| match &definition.ty {
        Type::Record { .. } | Type::Enum { .. } => Ok(()),
        _ => Err(Error::schema(format_args!(
            "the recursive type {} must be a record or an enum",
            excerpt(&definition.name)
        ))),
    })
}

fn admit_parts(ty: &Type) -> Result<()> {
    let require = |holds, rule| if holds { Ok(()) } else { Err(Error::schema(rule)) };
    match ty {
        Type::Range(bound) | Type::Multirange(bound) => {
            let has_no_gaps = bound.ty.as_scalar().is_some_and(|(_, domain)| domain != Some(Domain::NonZero));
            require(
                has_no_gaps,
                "a range is over numbers, plain text, bytes or another scalar with no gaps in its domain",
            )?;
            require(!bound.options.order.is_descending(), "a range's bound has no direction of its own")
        }
        Type::List(element, ListKind::Set) => require(!element.options.nullable, "a set's element cannot be NULL"),
        Type::List(element, ListKind::Map) => {
            require(!element.entry()[0].options.nullable, "a map's key cannot be NULL")
        }
        _ => ty.parts().try_for_each(|(variant, field)| {
            let is_last = ty.fields().last().is_some_and(|last| std::ptr::eq(last, field));
            admit_options(field, is_last).map_err(|error| error.within(&field.name).within(variant))
        }),
    }
}

fn admit_options(field: &Field, is_last: bool) -> Result<()> {
    if field.options.fixed && !matches!(field.ty, Type::Scalar(scalar, _) if !scalar.integers().is_empty()) {
        return Err(Error::schema(
            "FIXED is for an integer of 16 bits or more, a codepoint, an lsn, or a date or time",
        ));
    }
    let is_string = matches!(field.ty, Type::Scalar(Scalar::Text | Scalar::Bytes, _));
    let can_be_raw = is_last && is_string && !field.options.nullable && !field.options.order.is_descending();
    if field.options.raw && !can_be_raw {
        return Err(Error::schema("RAW is for a last column of ascending text or bytes, NOT NULL and not collated"));
    }
    Ok(())
}

/// Refuses a type that nests more deeply than a derived key may, counting levels as the runtime does.
fn admit_nesting(outermost: &Type, is_compact: bool) -> Result<()> {
    let mut unseen = vec![(outermost, Depth(0), 0)];
    while let Some((ty, types, escaped)) = unseen.pop() {
        let (types, escaped) = match ty {
            Type::Enum { .. } => (types.deeper()?, escaped),
            Type::Record { .. } | Type::List(..) => (types.deeper()?, escaped + escape_levels::NESTED),
            Type::Array(_) => (types.deeper()?, escaped + escape_levels::ARRAY),
            Type::Range(_) => (types.deeper()?, escaped + escape_levels::RANGE),
            Type::Multirange(_) => (types.deeper()?, escaped + escape_levels::MULTIRANGE),
            _ => (types, escaped + escape_levels::LEAF),
        };
        if !is_compact && escaped > MAX_ESCAPE_DEPTH {
            return Err(Error::too_large(format_args!(
                "types nest too deeply for key format 1, which has {MAX_ESCAPE_DEPTH} levels of escapes; make the key compact"
            )));
        }
        unseen.extend(ty.parts().map(|(_, field)| (&field.ty, types, escaped)));
    }
    Ok(())
}
