//! `#[derive(OrderedKey)]`. Use it through the `schottky` crate, which documents it.
#![forbid(unsafe_code)]

// The stages: `attr` reads attributes, `model` describes the type, `validate` refuses, `expand` emits.
mod attr;
mod diagnostics;
mod expand;
mod model;
mod tokens;
mod validate;

use diagnostics::Diagnostics;
use proc_macro::TokenStream;

/// Makes a struct or an enum a key, and a field of other keys. Fields sort in the order in which they are declared.
///
/// | Attribute, inside `#[key(..)]` | On | Meaning |
/// |---|---|---|
/// | `asc` (default), `desc` | field | the direction |
/// | `nulls_first`, `nulls_last` | field | where NULLs sort; a nullable field must say |
/// | `prefix = b".."` | type, field | constant bytes in front, which decoding checks |
/// | `collate = ".."`, `nondeterministic` | text field | sort by a collation; drop the text itself |
/// | `via = Type` | field | store it as `Type`, through `From<&Field>` and `TryFrom<Type>` |
/// | `producer = ".."`, `version = ".."` | `Token` field | who made the bytes, for the schema record |
/// | `transparent` | one-field struct | store it as its field |
/// | `crate = path` | type | where `schottky` is, if it is renamed |
#[proc_macro_derive(OrderedKey, attributes(key))]
pub fn derive_ordered_key(input: TokenStream) -> TokenStream {
    let input = syn::parse_macro_input!(input as syn::DeriveInput);
    let mut diagnostics = Diagnostics::default();
    let key = model::Key::new(&input, &mut diagnostics);
    validate::check(&key, &input, &mut diagnostics);
    // The impls go out even after most errors, so that each use of the key does not add an error of its own.
    let impls = (!diagnostics.is_fatal()).then(|| expand::expand(&key, diagnostics.is_empty()));
    diagnostics
        .into_tokens()
        .into_iter()
        .chain(impls.into_iter().flatten())
        .collect::<proc_macro2::TokenStream>()
        .into()
}
