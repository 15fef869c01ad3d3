//! A schema as JSON: laid out for people, or compact for the fingerprint.

use super::VERSION;
use crate::{
    Schema, Value,
    model::{Field, Type, Variant},
    names::{domain_name, scalar_name},
};

enum Json {
    Bare(String),
    String(String),
    Array(Vec<Json>),
    Object(Vec<Member>),
}

type Member = (&'static str, Json);

fn string(key: &'static str, text: &str) -> Member {
    (key, Json::String(text.into()))
}

fn bare(key: &'static str, value: impl ToString) -> Member {
    (key, Json::Bare(value.to_string()))
}

fn prefix(key: &'static str, literal: &[u8]) -> Option<Member> {
    (!literal.is_empty()).then(|| string(key, &hex::encode(literal)))
}

fn of_fields(fields: &[Field]) -> Member {
    let of_field = |Field { name, literal, order, element }: &Field| {
        let mut members = vec![string("name", name)];
        let mut of_type = of_type(&element.ty).into_iter();
        members.extend(of_type.next());
        members.push(string("direction", if order.is_descending() { "desc" } else { "asc" }));
        members.push(string("nulls", if order.nulls_come_first() { "first" } else { "last" }));
        members.push(bare("nullable", element.nullable));
        members.extend(prefix("field_prefix", literal).into_iter().chain(of_type));
        Json::Object(members)
    };
    ("fields", Json::Array(fields.iter().map(of_field).collect()))
}

fn of_variant(Variant { name, rank, fields }: &Variant) -> Json {
    Json::Object(vec![string("name", name), bare("rank", rank), of_fields(fields)])
}

/// `type`, and then what that type has.
fn of_type(ty: &Type) -> Vec<Member> {
    let element = |ty| Some(("element", Json::Object(of_type(ty))));
    let (name, details) = match ty {
        Type::Scalar(scalar, domain) => {
            (scalar_name(*scalar), vec![domain.map(|domain| string("domain", domain_name(domain)))])
        }
        Type::ByteArray(len) => ("bytes", vec![Some(bare("length", len))]),
        Type::Token { producer, version } => {
            let stated = |key, text: &Option<String>| text.as_ref().map(|text| string(key, text));
            ("token", vec![stated("producer", producer), stated("version", version)])
        }
        Type::Collated(collation) => {
            let members = [
                string("collation", collation.name()),
                bare("deterministic", collation.deterministic),
                string("collation_data", &collation.data()),
            ];
            ("text", members.map(Some).into())
        }
        Type::List { element, len } => {
            let mut members = of_type(&element.ty);
            members.insert(1, bare("nullable", element.nullable));
            ("list", vec![len.map(|len| bare("length", len)), Some(("element", Json::Object(members)))])
        }
        Type::Array(ty) => ("array", vec![element(ty)]),
        Type::Range(ty) => ("range", vec![element(ty)]),
        Type::Multirange(ty) => ("multirange", vec![element(ty)]),
        Type::Record { literal, fields } => ("record", vec![prefix("prefix", literal), Some(of_fields(fields))]),
        Type::Enum { literal, variants } => {
            let variants = Json::Array(variants.iter().map(of_variant).collect());
            ("enum", vec![prefix("prefix", literal), Some(("variants", variants))])
        }
    };
    [string("type", name)].into_iter().chain(details.into_iter().flatten()).collect()
}

fn of_schema(schema: &Schema, name: Option<&str>) -> Vec<Member> {
    let versions = [bare("schema_version", VERSION), bare("key_format", schema.key_format)];
    versions.into_iter().chain(name.map(|name| string("name", name))).chain(of_type(&schema.root)).collect()
}

impl Json {
    fn write_compact(&self) -> String {
        match self {
            Self::Bare(text) => text.clone(),
            Self::String(text) => serde_json::Value::from(text.as_str()).to_string(),
            Self::Array(items) => format!("[{}]", items.iter().map(Self::write_compact).collect::<Vec<_>>().join(",")),
            Self::Object(members) => {
                let members = members.iter().map(|(key, value)| format!("\"{key}\":{}", value.write_compact()));
                format!("{{{}}}", members.collect::<Vec<_>>().join(","))
            }
        }
    }

    /// Each field and each variant starts a line, so that a diff shows which one changed.
    fn write_pretty(&self, indent: usize) -> String {
        match self {
            Self::Bare(text) => text.clone(),
            Self::String(text) => Value::Text(text.into()).to_string(),
            Self::Array(items) if items.is_empty() => "[]".into(),
            Self::Array(items) => lines('[', items.iter().map(|item| item.write_pretty(indent + 2)), ']', indent),
            Self::Object(members) => format!("{{{}}}", pretty_members(members, indent).collect::<Vec<_>>().join(", ")),
        }
    }
}

fn pretty_members(members: &[Member], indent: usize) -> impl Iterator<Item = String> {
    members.iter().map(move |(key, value)| format!("\"{key}\": {}", value.write_pretty(indent)))
}

fn lines(open: char, items: impl Iterator<Item = String>, close: char, indent: usize) -> String {
    let items: Vec<_> = items.map(|item| format!("{:indent$}  {item}", "")).collect();
    format!("{open}\n{}\n{:indent$}{close}", items.join(",\n"), "")
}

pub(crate) fn pretty(schema: &Schema) -> String {
    lines('{', pretty_members(&of_schema(schema, schema.name()), 2), '}', 0) + "\n"
}

/// Without white space, and without the Rust type's name.
pub(crate) fn compact(schema: &Schema) -> String {
    Json::Object(of_schema(schema, None)).write_compact()
}
