//! `#[derive(OrderedKey)]` and `#[derive(Row)]`. Use them through `schottky` and `schottky-table`, which document them.
#![forbid(unsafe_code)]

// The stages: `attr` reads attributes, `model` describes the type, `validate` refuses, `expand` emits.
mod attr;
mod diagnostics;
mod expand;
mod model;
#[cfg(feature = "row")]
mod row;
mod tokens;
mod validate;

use diagnostics::Diagnostics;
use proc_macro::TokenStream;

/// Makes a struct or an enum a key, and a field of other keys. Fields sort in the order in which they are declared.
///
/// ```
/// use schottky::OrderedKey;
///
/// #[derive(OrderedKey, Debug, PartialEq)]
/// #[key(compact, prefix = b"s")]
/// struct Score {
///     game: String,
///     #[key(desc, nulls_last)]
///     points: Option<u32>,
/// }
///
/// let score = |points| Score { game: "go".into(), points };
/// assert!(score(Some(90)).to_vec() < score(Some(70)).to_vec());
/// assert!(score(Some(70)).to_vec() < score(None).to_vec());
/// assert_eq!(Score::decode(&score(None).to_vec())?, score(None));
/// # Ok::<(), schottky::Error>(())
/// ```
///
/// | Attribute, inside `#[key(..)]` | On | Meaning |
/// |---|---|---|
/// | `asc` (default), `desc` | field | the direction |
/// | `nulls_first`, `nulls_last` | field | where NULLs sort; a nullable field must say |
/// | `compact` | type | the compact format, for keys of this type and all that is inside them |
/// | `fixed` | type, field | in a compact key, integers keep their width: for hashes and random ids |
/// | `raw` | last field | in a compact struct, text or bytes with no escapes and no terminator |
/// | `recursive` | compact type | it contains itself, directly or through other types |
/// | `prefix = b".."`, `prefix = CONSTANT` | type, field | constant bytes in front, which decoding checks |
/// | `collate = ".."`, `nondeterministic` | text field | sort by a collation; drop the text itself |
/// | `with = Adapter` | field | store another crate's type through an `Adapter` |
/// | `via = Type` | field | store it as `Type`, through `From<&Field>` and `TryFrom<Type>` |
/// | `producer = ".."`, `version = ".."` | `Token` field | who made the bytes, for the schema record |
/// | `was = ".."` | field, variant | a former name, so that the schema record takes the new one for a rename |
/// | `transparent` | one-field struct | store it as its field |
/// | `crate = path` | type | where `schottky` is, if it is renamed |
#[proc_macro_derive(OrderedKey, attributes(key))]
pub fn derive_ordered_key(input: TokenStream) -> TokenStream {
    let input = syn::parse_macro_input!(input as syn::DeriveInput);
    let mut diagnostics = Diagnostics::default();
    let key = model::Key::new(&input, &mut diagnostics);
    validate::check(&key, &mut diagnostics);
    // The impls go out even after most errors, so that each use of the key does not add an error of its own.
    let impls = (!diagnostics.is_fatal()).then(|| expand::expand(&key, diagnostics.is_empty()));
    diagnostics
        .into_tokens()
        .into_iter()
        .chain(impls.into_iter().flatten())
        .collect::<proc_macro2::TokenStream>()
        .into()
}

#[cfg(feature = "row")]
#[expect(missing_docs, reason = "schottky-table documents it, with an example that needs that crate")]
#[proc_macro_derive(Row, attributes(table, index))]
pub fn derive_row(input: TokenStream) -> TokenStream {
    row::derive(&syn::parse_macro_input!(input as syn::DeriveInput)).into()
}
