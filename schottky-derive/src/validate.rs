//! The rules that span more than one attribute. Those about types are left to trait bounds, since an alias can hide
//! any spelling.

use crate::{
    attr::Named,
    diagnostics::Diagnostics,
    model::{Field, Key, Kind, Variant},
    tokens::snake_case,
};
use proc_macro2::Ident;
use syn::{GenericArgument, PathArguments, Type};

pub fn check(key: &Key, diagnostics: &mut Diagnostics) {
    transparent_has_one_plain_field(key, diagnostics);
    recursion_is_declared(key, diagnostics);
    if let Some(packed) = key.repr.iter().find(|word| *word == "packed") {
        diagnostics.fatal(packed, "the fields of a packed struct cannot be borrowed for encoding; remove `packed`");
    }
    for field in key.fields() {
        nondeterministic_has_a_collation(field, diagnostics);
        raw_ends_a_compact_struct(key, field, diagnostics);
    }
    for Field { attrs, .. } in key.phantoms() {
        let flags = [&attrs.fixed, &attrs.raw, &attrs.nondeterministic].map(name_of);
        let orders = [&attrs.descending, &attrs.nulls_first].map(name_of);
        let texts = [&attrs.collate, &attrs.producer, &attrs.version].map(name_of);
        let others = [name_of(&attrs.literal), attrs.former_names.first().map(|was| &was.name)];
        for name in flags.into_iter().chain(orders).chain(texts).chain(others).flatten() {
            diagnostics.error(name, format!("a `PhantomData` is no part of the key; remove `{name}`"));
        }
    }
    if let Kind::Enum(variants) = &key.kind {
        variant_methods_differ(variants, diagnostics);
    }
}

fn name_of<T>(attribute: &Option<Named<T>>) -> Option<&Ident> {
    attribute.as_ref().map(|attribute| &attribute.name)
}

fn recursion_is_declared(key: &Key, diagnostics: &mut Diagnostics) {
    if let (true, Some(recursive), None) = (key.is_recursive(), &key.attrs.recursive, &key.attrs.compact) {
        diagnostics.fatal(&recursive.name, "only a compact key can be recursive; write `#[key(compact, recursive)]`");
    }
    let holds_itself = |field: &&Field| field.attrs.stored.is_none() && holds(field.written_type, key.ident);
    if let Some(field) = key.fields().into_iter().find(holds_itself).filter(|_| !key.is_recursive()) {
        let remedy = match key.attrs.transparent {
            Some(_) => "write `#[key(compact, recursive)]` in place of `transparent`",
            None => "add `#[key(compact, recursive)]` to it",
        };
        diagnostics.fatal(field.written_type, format!("`{}` contains itself; {remedy}", key.ident));
    }
}

fn raw_ends_a_compact_struct(key: &Key, field: &Field, diagnostics: &mut Diagnostics) {
    let Some(raw) = name_of(&field.attrs.raw).filter(|_| key.attrs.transparent.is_none()) else { return };
    let is_last = matches!(&key.kind, Kind::Struct(fields) if field.number + 1 == fields.stored.len());
    if key.attrs.compact.is_none() {
        diagnostics.error(raw, "`raw` is for a compact key; add `#[key(compact)]` to the type, or remove it");
    } else if !is_last {
        diagnostics.error(raw, "`raw` runs to the key's end, so it is for the last field of a struct; remove it");
    } else if field.attrs.is_descending() {
        diagnostics.error(raw, "a `raw` field cannot descend; remove `raw` or `desc`");
    }
}

fn transparent_has_one_plain_field(key: &Key, diagnostics: &mut Diagnostics) {
    let Some(transparent) = &key.attrs.transparent else { return };
    let Some(Field { attrs, .. }) = key.transparent_field() else {
        return diagnostics.error(&transparent.name, "`transparent` is for a struct with exactly one field; remove it");
    };
    let orders = [&attrs.descending, &attrs.nulls_first].map(name_of);
    let prefixes = [&key.attrs.literal, &attrs.literal].map(name_of);
    let options = [&key.attrs.fixed, &attrs.fixed, &attrs.raw].map(name_of);
    for name in orders.into_iter().chain(prefixes).chain(options).flatten() {
        let message = format!("a transparent type takes its `{name}` from where it is used; move it to that field");
        diagnostics.error(name, message);
    }
    if let Some(was) = attrs.former_names.first() {
        diagnostics.error(&was.name, "the name of a transparent type's field is not recorded; remove `was`");
    }
}

fn nondeterministic_has_a_collation(field: &Field, diagnostics: &mut Diagnostics) {
    if let (Some(flag), None) = (&field.attrs.nondeterministic, &field.attrs.collate) {
        diagnostics.error(&flag.name, "`nondeterministic` needs a collation; add `collate = \"..\"`");
    }
}

/// Whether `ty` plainly holds the type being derived. The compiler refuses the less plain cycles.
fn holds(ty: &Type, name: &Ident) -> bool {
    match ty {
        Type::Array(array) => holds(&array.elem, name),
        Type::Group(group) => holds(&group.elem, name),
        Type::Reference(reference) => holds(&reference.elem, name),
        Type::Slice(slice) => holds(&slice.elem, name),
        Type::Tuple(tuple) => tuple.elems.iter().any(|element| holds(element, name)),
        Type::Path(path) => path.path.segments.last().is_some_and(|last| {
            // The arguments of any other type, such as `Id<Self>`, may be only markers.
            let containers = ["Arc", "Array", "BTreeMap", "Box", "Cow", "Option", "Rc", "Reverse", "Vec"];
            let in_arguments = containers.iter().any(|container| last.ident == container)
                && matches!(&last.arguments, PathArguments::AngleBracketed(list)
                if list.args.iter().any(|argument| matches!(argument, GenericArgument::Type(ty) if holds(ty, name))));
            let is_bare = path.path.segments.len() == 1 && path.path.leading_colon.is_none();
            in_arguments || is_bare && (last.ident == "Self" || last.ident == *name)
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
