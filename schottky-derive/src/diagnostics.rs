//! Gathers errors, so that one build shows every mistake.

use proc_macro2::TokenStream;
use quote::ToTokens;
use std::fmt::Display;

#[derive(Default)]
pub struct Diagnostics {
    errors: Vec<syn::Error>,
    fatal: bool,
}

impl Diagnostics {
    pub fn error(&mut self, tokens: impl ToTokens, message: impl Display) {
        self.errors.push(syn::Error::new_spanned(tokens, message));
    }

    /// An error after which generated code would only add more.
    pub fn fatal(&mut self, tokens: impl ToTokens, message: impl Display) {
        self.push_fatal(syn::Error::new_spanned(tokens, message));
    }

    pub fn push_fatal(&mut self, error: syn::Error) {
        self.errors.push(error);
        self.fatal = true;
    }

    pub fn is_empty(&self) -> bool {
        self.errors.is_empty()
    }

    pub fn is_fatal(&self) -> bool {
        self.fatal
    }

    pub fn into_tokens(self) -> TokenStream {
        self.errors.into_iter().map(syn::Error::into_compile_error).collect()
    }
}
