//! `#[derive(Row)]`. It declares each key as a struct that derives `OrderedKey`, so a field's options are that derive's.

// The stages: `attr` and `serde` read attributes, `model` resolves and refuses, `expand` emits.
mod attr;
mod expand;
mod model;
mod serde;

use crate::diagnostics::Diagnostics;
use proc_macro2::TokenStream;

pub fn derive(input: &syn::DeriveInput) -> TokenStream {
    let mut diagnostics = Diagnostics::default();
    // The keys go out even after most errors, so that each use of one does not add an error of its own.
    let items = model::Table::new(input, &mut diagnostics).map(|table| expand::expand(&table));
    diagnostics.into_tokens().into_iter().chain(items.into_iter().flatten()).collect()
}
