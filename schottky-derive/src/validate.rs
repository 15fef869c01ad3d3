//! The rules that span more than one attribute. Those about types are left to trait bounds, since an alias can hide
//! any spelling.

use crate::{
    diagnostics::Diagnostics,
    model::{Field, Key, Shape, Variant},
    tokens::snake_case,
};
use syn::{DeriveInput, GenericArgument, PathArguments, Type};

pub fn check(key: &Key, input: &DeriveInput, diagnostics: &mut Diagnostics) {
    transparent_has_one_plain_field(key, diagnostics);
    if let Some(packed) = key.repr.iter().find(|word| *word == "packed") {
        diagnostics.fatal(packed, "the fields of a packed struct cannot be borrowed for encoding; remove `packed`");
    }
    for field in key.fields() {
        nondeterministic_has_a_collation(field, diagnostics);
        if field.attrs.via.is_none() && holds(field.written_type, input) {
            diagnostics.fatal(
                field.written_type,
                "a key cannot contain itself, since its layout would have no end; store a list or an id here",
            );
        }
    }
    if let Shape::Enum(variants) = &key.shape {
        variant_methods_differ(variants, diagnostics);
    }
}

fn transparent_has_one_plain_field(key: &Key, diagnostics: &mut Diagnostics) {
    let Some(transparent) = &key.attrs.transparent else { return };
    let Some(Field { attrs, .. }) = key.transparent_field() else {
        return diagnostics.error(&transparent.name, "`transparent` is for a struct with exactly one field; remove it");
    };
    let orders = [&attrs.descending, &attrs.nulls_first].into_iter().flatten().map(|order| &order.name);
    let prefixes = [&key.attrs.prefix, &attrs.prefix].into_iter().flatten().map(|prefix| &prefix.name);
    for name in orders.chain(prefixes) {
        let message = format!("a transparent type takes its `{name}` from where it is used; move it to that field");
        diagnostics.error(name, message);
    }
}

fn nondeterministic_has_a_collation(field: &Field, diagnostics: &mut Diagnostics) {
    if let (Some(flag), None) = (&field.attrs.nondeterministic, &field.attrs.collate) {
        diagnostics.error(&flag.name, "`nondeterministic` needs a collation; add `collate = \"..\"`");
    }
}

/// Whether `ty` plainly holds the type being derived. The compiler refuses the less plain cycles.
fn holds(ty: &Type, input: &DeriveInput) -> bool {
    match ty {
        Type::Array(array) => holds(&array.elem, input),
        Type::Group(group) => holds(&group.elem, input),
        Type::Reference(reference) => holds(&reference.elem, input),
        Type::Slice(slice) => holds(&slice.elem, input),
        Type::Tuple(tuple) => tuple.elems.iter().any(|element| holds(element, input)),
        Type::Path(path) => path.path.segments.last().is_some_and(|last| {
            let is_bare = path.path.segments.len() == 1 && path.path.leading_colon.is_none();
            let in_arguments = matches!(&last.arguments, PathArguments::AngleBracketed(list)
                if list.args.iter().any(|argument| matches!(argument, GenericArgument::Type(ty) if holds(ty, input))));
            in_arguments || is_bare && (last.ident == "Self" || last.ident == input.ident)
        }),
        _ => false,
    }
}

fn variant_methods_differ(variants: &[Variant], diagnostics: &mut Diagnostics) {
    let mut seen = std::collections::HashMap::new();
    for Variant { ident, .. } in variants {
        let method = snake_case(ident);
        if let Some(other) = seen.insert(method.clone(), ident) {
            diagnostics
                .fatal(ident, format!("`{other}` and `{ident}` would share the prefix method `{method}`; rename one"));
        }
    }
}
