//! PostgreSQL's names for types and collations.

use crate::{
    collation::Collation,
    error::{Error, Result},
    model::{Field, Limit, Modifier, Type},
    names::scalar_named,
    printable::excerpt,
};
use schottky::__private::Scalar;

/// Names of more than one word, with their short forms.
pub(super) const PHRASES: [(&str, &str); 4] = [
    ("double precision", "float8"),
    ("character varying", "varchar"),
    ("char varying", "varchar"),
    ("bit varying", "varbit"),
];

/// What the numbers in brackets after this name mean.
pub(super) fn limit(name: &str, numbers: &[i64]) -> Result<Limit> {
    Ok(match (name, numbers) {
        ("numeric" | "decimal" | "dec", &[precision]) => Limit::Digits { precision, scale: 0 },
        ("numeric" | "decimal" | "dec", &[precision, scale]) => Limit::Digits { precision, scale },
        ("time" | "timetz" | "zoned_time" | "timestamp" | "timestamptz" | "interval", &[digits]) => {
            Limit::Fraction(digits)
        }
        ("varchar" | "char" | "character" | "bpchar" | "varbit", &[len]) => Limit::MaxLength(len),
        ("bit", &[len]) => Limit::Length(len),
        _ => return Err(Error::schema(format_args!("{} does not take these numbers", excerpt(name)))),
    })
}

/// The type with this name, PostgreSQL's or ours.
pub(super) fn named(name: &str) -> Option<Type> {
    let scalar = |scalar| Type::Scalar(scalar, None);
    let bound = |stem| {
        let ty = scalar(match stem {
            "int4" => Scalar::I32,
            "int8" => Scalar::I64,
            "num" => Scalar::Decimal,
            "date" => Scalar::Date,
            "ts" | "tstz" => Scalar::Timestamp,
            _ => return None,
        });
        let modifier = Modifier { limit: None, is_zoneless: stem == "ts" };
        Some(Box::new(Field { modifier, ..Field::element(ty, false, false) }))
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
fn is_byte_order(collation: &str) -> bool {
    ["c", "posix", "ucs_basic"].iter().any(|name| collation.eq_ignore_ascii_case(name))
}

/// The collation with this name, ours or one of those that PostgreSQL makes for ICU, such as `sv-x-icu`.
fn collation(name: &str, deterministic: bool) -> Result<Collation> {
    match name.strip_suffix("-x-icu") {
        Some(tag) if !tag.contains(':') => Collation::named(&format!("icu:{tag}"), deterministic),
        _ => Collation::named(name, deterministic),
    }
}

/// Gives the collation to text, or to the text in an array or a list.
pub(super) fn collate(ty: &mut Type, name: &str, deterministic: bool) -> Result<()> {
    match ty {
        Type::Array(element) | Type::List(element, _) => return collate(&mut element.ty, name, deterministic),
        // It asks for the order that the text inside has already.
        Type::Record { .. } | Type::Scalar(Scalar::Jsonb, _) if deterministic && is_byte_order(name) => {}
        &mut Type::TEXT if !is_byte_order(name) => {
            *ty = Type::Collated(collation(name, deterministic)?);
        }
        &mut Type::TEXT if !deterministic => {
            return Err(Error::schema(format_args!("the collation {} cannot be NONDETERMINISTIC", excerpt(name))));
        }
        &mut Type::TEXT => {}
        Type::Collated(padded) if padded.name() == "bin" && (name == "bin" || is_byte_order(name)) => {}
        Type::Collated(_) => {
            return Err(Error::schema("this type has a collation already; put COLLATE on `text`, not on `char(n)`"));
        }
        _ => return Err(Error::schema(format_args!("COLLATE is for text, not for {}", excerpt(&ty.to_string())))),
    }
    Ok(())
}
