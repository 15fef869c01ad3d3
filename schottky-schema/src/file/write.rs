//! A schema as JSON: laid out for people, or bare for the fingerprint.

use super::version_of;
use crate::{
    Schema,
    model::{Field, Limit, ListKind, Type},
    names::{domain_name, type_name},
    printable::push_json_string,
};

/// The text so far. Each member or item is followed by a comma, which the closing bracket takes back.
struct Json {
    text: String,
    /// Whether it has white space and the names of types, which the fingerprint leaves out.
    is_for_people: bool,
    /// How many arrays and files are open. Each member of the file and item of an array starts a line, for diffs.
    indent: usize,
}

impl Json {
    fn space(&mut self, is_new_line: bool) {
        match self.is_for_people {
            true if is_new_line => self.text.extend(["\n", &"  ".repeat(self.indent)]),
            true if !self.text.ends_with('{') => self.text.push(' '),
            _ => {}
        }
    }

    fn key(&mut self, key: &str) -> &mut Self {
        self.space(self.indent == 1);
        self.text.extend(["\"", key, if self.is_for_people { "\": " } else { "\":" }]);
        self
    }

    fn bare(&mut self, key: &str, value: impl ToString) {
        self.key(key).text.extend([&value.to_string(), ","]);
    }

    fn string(&mut self, key: &str, text: Option<&str>) {
        let Some(text) = text else { return };
        let mut quoted = String::new();
        push_json_string(text, &mut quoted);
        self.bare(key, if self.is_for_people { quoted } else { serde_json::Value::from(text).to_string() });
    }

    fn literal(&mut self, key: &str, literal: &[u8]) {
        self.string(key, Some(&*hex::encode(literal)).filter(|digits| !digits.is_empty()));
    }

    fn object(&mut self, members: impl FnOnce(&mut Self)) {
        self.text.push('{');
        members(self);
        self.text.pop();
        self.text.push_str("},");
    }

    fn objects<T>(&mut self, key: &str, items: &[T], members: impl Fn(&mut Self, &T)) {
        self.key(key).text.push('[');
        self.indent += 1;
        for item in items {
            self.space(true);
            self.object(|json| members(json, item));
        }
        self.indent -= 1;
        if !items.is_empty() {
            self.text.pop();
            self.space(true);
        }
        self.text.push_str("],");
    }

    fn fields(&mut self, fields: &[Field]) {
        self.objects("fields", fields, |json, field| {
            json.string("name", Some(&field.name));
            json.string("type", Some(type_name(&field.ty)));
            json.string("direction", Some(if field.options.order.is_descending() { "desc" } else { "asc" }));
            json.string("nulls", Some(if field.options.order.nulls_come_first() { "first" } else { "last" }));
            json.bare("nullable", field.options.nullable);
            field.options.fixed.then(|| json.bare("fixed", true));
            field.options.raw.then(|| json.bare("raw", true));
            json.literal("field_prefix", &field.literal);
            json.modified(field);
        });
    }

    fn element(&mut self, key: &str, element: &Field, says_nullable: bool) {
        self.key(key).object(|json| {
            json.string("type", Some(type_name(&element.ty)));
            json.string("direction", element.options.order.is_descending().then_some("desc"));
            says_nullable.then(|| json.bare("nullable", element.options.nullable));
            json.modified(element);
        });
    }

    /// The keys of a field's type, and those of its modifier.
    fn modified(&mut self, field: &Field) {
        self.ty(&field.ty);
        match field.modifier.limit {
            Some(Limit::Digits { precision, scale }) => {
                self.bare("precision", precision);
                self.bare("scale", scale);
            }
            Some(Limit::Fraction(digits)) => self.bare("precision", digits),
            Some(Limit::MaxLength(len)) => self.bare("max_length", len),
            Some(Limit::Length(len)) => self.bare("length", len),
            None => {}
        }
        field.modifier.is_zoneless.then(|| self.bare("time_zone", false));
    }

    /// The keys that a type has besides its name.
    fn ty(&mut self, ty: &Type) {
        self.literal("prefix", ty.literal());
        match ty {
            Type::Scalar(_, domain) => self.string("domain", domain.map(domain_name)),
            Type::ByteArray(len) => self.bare("length", len),
            Type::Token { producer, version } => {
                self.string("producer", producer.as_deref());
                self.string("version", version.as_deref());
            }
            Type::Collated(collation) => {
                self.string("collation", Some(collation.name()));
                self.bare("deterministic", collation.deterministic);
                self.string("collation_data", Some(&collation.data()));
            }
            Type::List(entry, ListKind::Map) => {
                self.element("key", &entry.entry()[0], false);
                self.element("value", &entry.entry()[1], true);
            }
            Type::List(element, kind) => {
                kind.len().inspect(|len| self.bare("length", len));
                self.element("element", element, *kind != ListKind::Set);
            }
            Type::Array(element) | Type::Range(element) | Type::Multirange(element) => {
                self.element("element", element, false)
            }
            Type::Record { fields, .. } => self.fields(fields),
            Type::Enum { variants, .. } => self.objects("variants", variants, |json, variant| {
                json.string("name", Some(&variant.name));
                json.bare("rank", variant.rank);
                json.fields(&variant.fields);
            }),
            Type::Recursive(link) => self.bare("index", link.index),
        }
    }

    fn named_type(&mut self, name: Option<&str>, ty: &Type) {
        self.string("name", name.filter(|_| self.is_for_people));
        self.string("type", Some(type_name(ty)));
        self.ty(ty);
    }
}

pub(crate) fn write(schema: &Schema, is_for_people: bool) -> String {
    let mut json = Json { text: "{".into(), is_for_people, indent: 1 };
    json.bare("schema_version", version_of(schema));
    json.bare("key_format", schema.key_format);
    json.named_type(schema.name(), &schema.root);
    if !schema.definitions.is_empty() {
        json.objects("recursive_types", &schema.definitions, |json, it| json.named_type(Some(&it.name), &it.ty));
    }
    json.text.pop();
    json.text + if is_for_people { "\n}\n" } else { "}" }
}
