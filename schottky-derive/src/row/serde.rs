//! Reads `#[serde(..)]`, for the names under which a row's fields are stored. Malformed attributes are serde's to report.

use crate::diagnostics::Diagnostics;
use proc_macro2::Ident;
use syn::{Attribute, Expr, ExprLit, Lit, Meta, Token, ext::IdentExt, punctuated::Punctuated};

/// How serde stores a field.
pub struct Stored {
    pub name: String,
    pub aliases: Vec<String>,
    /// `skip`, `skip_serializing` or `skip_deserializing`.
    pub skip: Option<Ident>,
    /// The path in `with` or `deserialize_with`, which decides the value as much as the type does.
    pub reader: Option<String>,
}

type Options = Punctuated<Meta, Token![,]>;

fn options(attributes: &[Attribute]) -> impl Iterator<Item = (Ident, Meta)> {
    let lists = attributes.iter().filter(|attribute| attribute.path().is_ident("serde"));
    let options = lists.filter_map(|list| list.parse_args_with(Options::parse_terminated).ok()).flatten();
    options.filter_map(|option| Some((option.path().get_ident()?.clone(), option)))
}

fn text(option: &Meta) -> Option<String> {
    let mut value = &option.require_name_value().ok()?.value;
    while let Expr::Group(group) = value {
        value = &group.expr;
    }
    if let Expr::Lit(ExprLit { lit: Lit::Str(text), .. }) = value { Some(text.value()) } else { None }
}

/// The value of `rename` or `rename_all`, which must be the same for writing and for reading.
fn both_ways(word: &Ident, option: &Meta, diagnostics: &mut Diagnostics) -> Option<String> {
    let Meta::List(ways) = option else { return text(option) };
    let names: Vec<_> = ways.parse_args_with(Options::parse_terminated).ok()?.iter().filter_map(text).collect();
    if !matches!(&names[..], [one, other] if one == other) {
        diagnostics.error(word, format!("a row is read by the names that it is written with; write `{word} = \"..\"`"));
    }
    names.into_iter().next()
}

/// The type's `rename_all`, if any.
pub fn naming_rule(attributes: &[Attribute], diagnostics: &mut Diagnostics) -> Option<String> {
    let mut rule = None;
    for (word, option) in options(attributes) {
        match word.to_string().as_str() {
            "rename_all" => rule = both_ways(&word, &option, diagnostics),
            "from" | "try_from" | "into" | "transparent" | "remote" => {
                diagnostics
                    .error(&word, format!("a row is stored by its own fields' names, which `{word}` hides; remove it"));
            }
            _ => {}
        }
    }
    rule
}

pub fn stored(field: &Ident, attributes: &[Attribute], rule: Option<&str>, diagnostics: &mut Diagnostics) -> Stored {
    let name = renamed(&field.unraw().to_string(), rule);
    let mut stored = Stored { name, aliases: Vec::new(), skip: None, reader: None };
    for (word, option) in options(attributes) {
        match word.to_string().as_str() {
            "rename" => stored.name = both_ways(&word, &option, diagnostics).unwrap_or(stored.name),
            "alias" => stored.aliases.extend(text(&option)),
            "with" | "deserialize_with" => stored.reader = text(&option),
            "skip" | "skip_serializing" | "skip_deserializing" => stored.skip = Some(word),
            "flatten" => diagnostics.error(&word, "the catalog cannot see the fields that `flatten` stores; remove it"),
            _ => {}
        }
    }
    stored
}

fn renamed(name: &str, rule: Option<&str>) -> String {
    let with_first = |word: &str, change: fn(&char) -> char| {
        word.chars().enumerate().map(|(at, letter)| if at == 0 { change(&letter) } else { letter }).collect::<String>()
    };
    let pascal = || name.split('_').map(|word| with_first(word, char::to_ascii_uppercase)).collect::<String>();
    match rule {
        Some("UPPERCASE" | "SCREAMING_SNAKE_CASE") => name.to_ascii_uppercase(),
        Some("PascalCase") => pascal(),
        Some("camelCase") => with_first(&pascal(), char::to_ascii_lowercase),
        Some("kebab-case") => name.replace('_', "-"),
        Some("SCREAMING-KEBAB-CASE") => name.to_ascii_uppercase().replace('_', "-"),
        _ => name.into(),
    }
}
