//! A schema as JSON: laid out for people, or bare for the fingerprint.

use super::version_of;
use crate::{
    Schema,
    model::{Definition, Field, ListKind, Type, Variant},
    names::{domain_name, type_name},
    printable::push_json_string,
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

fn direction(field: &Field) -> Member {
    string("direction", if field.order.is_descending() { "desc" } else { "asc" })
}

/// `type`, then `options`, and then what that type has.
fn push_type(ty: &Type, options: Vec<Member>, members: &mut Vec<Member>) {
    members.push(string("type", type_name(ty)));
    members.extend(options);
    match ty {
        Type::List(entry, ListKind::Map) => {
            members.push(of_element("key", &entry.entry()[0], false));
            members.push(of_element("value", &entry.entry()[1], true));
        }
        Type::List(element, kind) => {
            members.extend(kind.len().map(|len| bare("length", len)));
            members.push(of_element("element", element, *kind != ListKind::Set));
        }
        Type::Array(element) | Type::Range(element) | Type::Multirange(element) => {
            members.push(of_element("element", element, false));
        }
        Type::Record { literal, fields } => {
            members.extend(prefix("prefix", literal));
            members.push(of_fields(fields));
        }
        Type::Enum { literal, variants } => {
            members.extend(prefix("prefix", literal));
            members.push(of_variants(variants));
        }
        leaf => members.extend(of_leaf(leaf)),
    }
}

fn of_leaf(ty: &Type) -> Vec<Member> {
    match ty {
        Type::Scalar(_, Some(domain)) => vec![string("domain", domain_name(*domain))],
        Type::ByteArray(len) => vec![bare("length", len)],
        Type::Token { producer, version } => {
            let stated = |key, text: &Option<String>| text.as_ref().map(|text| string(key, text));
            stated("producer", producer).into_iter().chain(stated("version", version)).collect()
        }
        Type::Collated(collation) => vec![
            string("collation", collation.name()),
            bare("deterministic", collation.deterministic),
            string("collation_data", &collation.data()),
        ],
        Type::Recursive(link) => vec![bare("index", link.index)],
        _ => Vec::new(),
    }
}

fn of_element(key: &'static str, element: &Field, can_differ_in_nulls: bool) -> Member {
    let (mut members, mut options) = (Vec::new(), Vec::new());
    options.extend(element.order.is_descending().then(|| direction(element)));
    options.extend(can_differ_in_nulls.then(|| bare("nullable", element.nullable)));
    push_type(&element.ty, options, &mut members);
    (key, Json::Object(members))
}

fn options_of(field: &Field) -> Vec<Member> {
    let nulls = string("nulls", if field.order.nulls_come_first() { "first" } else { "last" });
    let mut options = vec![direction(field), nulls, bare("nullable", field.nullable)];
    options.extend(field.fixed.then(|| bare("fixed", true)));
    options.extend(field.raw.then(|| bare("raw", true)));
    options.extend(prefix("field_prefix", &field.literal));
    options
}

fn of_fields(fields: &[Field]) -> Member {
    let mut objects = Vec::with_capacity(fields.len());
    for field in fields {
        let mut members = vec![string("name", &field.name)];
        push_type(&field.ty, options_of(field), &mut members);
        objects.push(Json::Object(members));
    }
    ("fields", Json::Array(objects))
}

fn of_variants(variants: &[Variant]) -> Member {
    let mut objects = Vec::with_capacity(variants.len());
    for Variant { name, rank, fields, .. } in variants {
        objects.push(Json::Object(vec![string("name", name), bare("rank", rank), of_fields(fields)]));
    }
    ("variants", Json::Array(objects))
}

fn of_schema(schema: &Schema, with_names: bool) -> Vec<Member> {
    let named = |name: Option<&str>| name.filter(|_| with_names).map(|name| string("name", name));
    let mut members = vec![bare("schema_version", version_of(schema)), bare("key_format", schema.key_format)];
    members.extend(named(schema.name()));
    push_type(&schema.root, Vec::new(), &mut members);
    let of_definition = |Definition { name, ty }: &Definition| {
        let mut members = Vec::from_iter(named(Some(name)));
        push_type(ty, Vec::new(), &mut members);
        Json::Object(members)
    };
    if !schema.definitions.is_empty() {
        members.push(("recursive_types", Json::Array(schema.definitions.iter().map(of_definition).collect())));
    }
    members
}

/// How white space goes between the items of an array or an object.
#[derive(Clone, Copy)]
enum Spacing {
    None,
    Spaces,
    /// Each starts a line, and the closing bracket has this indent.
    Lines(usize),
}

impl Spacing {
    fn push(self, out: &mut String, is_first: bool) {
        out.push_str(if is_first { "" } else { "," });
        match self {
            Self::Spaces if !is_first => out.push(' '),
            Self::Lines(indent) => out.extend(["\n", &" ".repeat(indent + 2)]),
            _ => {}
        }
    }

    fn close(self, out: &mut String, bracket: char) {
        if let Self::Lines(indent) = self {
            out.extend(["\n", &" ".repeat(indent)]);
        }
        out.push(bracket);
    }
}

impl Json {
    /// With an indent, each field and each variant starts a line, so that a diff shows which one changed.
    fn push(&self, indent: Option<usize>, out: &mut String) {
        match self {
            Self::Bare(text) => out.push_str(text),
            Self::String(text) if indent.is_some() => push_json_string(text, out),
            Self::String(text) => out.push_str(&serde_json::Value::from(text.as_str()).to_string()),
            Self::Array(items) => {
                let spacing = indent.filter(|_| !items.is_empty()).map_or(Spacing::None, Spacing::Lines);
                out.push('[');
                for (index, item) in items.iter().enumerate() {
                    spacing.push(out, index == 0);
                    item.push(indent.map(|indent| indent + 2), out);
                }
                spacing.close(out, ']');
            }
            Self::Object(members) => {
                push_object(members, indent.map_or(Spacing::None, |_| Spacing::Spaces), indent, out)
            }
        }
    }
}

fn push_object(members: &[Member], spacing: Spacing, indent: Option<usize>, out: &mut String) {
    out.push('{');
    for (index, (key, value)) in members.iter().enumerate() {
        spacing.push(out, index == 0);
        out.extend(["\"", key, if indent.is_some() { "\": " } else { "\":" }]);
        value.push(indent, out);
    }
    spacing.close(out, '}');
}

pub(crate) fn pretty(schema: &Schema) -> String {
    let mut out = String::new();
    push_object(&of_schema(schema, true), Spacing::Lines(0), Some(2), &mut out);
    out + "\n"
}

/// Without white space, and without the names of Rust types.
pub(crate) fn for_fingerprint(schema: &Schema) -> String {
    let mut out = String::new();
    push_object(&of_schema(schema, false), Spacing::None, None, &mut out);
    out
}
