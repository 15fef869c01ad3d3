//! PostgreSQL's names for types and collations.

use crate::{collation::Collation, error::Result, model::Type, names::scalar_named};
use schottky::__private::Scalar;

/// Names of more than one word, with their short forms.
pub(super) const PHRASES: [(&str, &str); 4] = [
    ("double precision", "float8"),
    ("character varying", "varchar"),
    ("char varying", "varchar"),
    ("bit varying", "varbit"),
];

pub(super) fn is_padded_text(name: &str) -> bool {
    matches!(name, "char" | "character" | "bpchar")
}

/// Whether the name may have a length or a precision after it. Those limit a column's values, and change no key.
pub(super) fn takes_modifier(name: &str) -> bool {
    is_padded_text(name)
        || matches!(name, "varchar" | "numeric" | "decimal" | "dec" | "bit" | "varbit" | "interval")
        || matches!(name, "time" | "timetz" | "timestamp" | "timestamptz")
}

/// The type with this name, PostgreSQL's or ours.
pub(super) fn named(name: &str) -> Option<Type> {
    let scalar = |scalar| Type::Scalar(scalar, None);
    let bound = |stem| {
        Some(Box::new(scalar(match stem {
            "int4" => Scalar::I32,
            "int8" => Scalar::I64,
            "num" => Scalar::Decimal,
            "date" => Scalar::Date,
            "ts" | "tstz" => Scalar::Timestamp,
            _ => return None,
        })))
    };
    if let Some(stem) = name.strip_suffix("multirange") {
        return bound(stem).map(Type::Multirange);
    }
    if let Some(stem) = name.strip_suffix("range") {
        return bound(stem).map(Type::Range);
    }
    Some(scalar(match name {
        "boolean" => Scalar::Bool,
        "int2" | "smallint" | "smallserial" | "serial2" => Scalar::I16,
        "int4" | "int" | "integer" | "serial" | "serial4" => Scalar::I32,
        "int8" | "bigint" | "bigserial" | "serial8" => Scalar::I64,
        "oid" => Scalar::U32,
        "float4" | "real" => Scalar::F32,
        "float8" | "float" => Scalar::F64,
        "numeric" | "dec" => Scalar::Decimal,
        "varchar" => Scalar::Text,
        "bytea" => Scalar::Bytes,
        "timetz" => Scalar::ZonedTime,
        "timestamptz" => Scalar::Timestamp,
        "macaddr" => Scalar::Mac48,
        "macaddr8" => Scalar::Mac64,
        "pg_lsn" => Scalar::Lsn,
        "inet" => Scalar::IpPrefix,
        "cidr" => Scalar::Network,
        "bit" | "varbit" => Scalar::BitString,
        _ => scalar_named(name)?,
    }))
}

/// Whether this is one of PostgreSQL's names for the order of UTF-8 bytes, which is that of plain text.
pub(super) fn is_byte_order(collation: &str) -> bool {
    ["c", "posix", "ucs_basic"].iter().any(|name| collation.eq_ignore_ascii_case(name))
}

/// The collation with this name, ours or one of those that PostgreSQL makes for ICU, such as `sv-x-icu`.
pub(super) fn collation(name: &str, deterministic: bool) -> Result<Collation> {
    match name.strip_suffix("-x-icu") {
        Some(tag) if !tag.contains(':') => Collation::named(&format!("icu:{tag}"), deterministic),
        _ => Collation::named(name, deterministic),
    }
}
