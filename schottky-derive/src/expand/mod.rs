//! Emits the impls. It cannot fail, and it holds no byte logic: a field becomes one call into the runtime.

mod as_field;
mod as_key;
mod bounds;
mod columns;
mod field;
mod prefix;
mod view;

use crate::model::{Fields, Key, Kind};
use field::Coded;
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use syn::{GenericParam, ext::IdentExt};

/// What every part of the output needs.
struct Context<'a> {
    key: &'a Key<'a>,
    /// Indexed by each field's number.
    coded: Vec<Coded<'a>>,
    /// The type's lifetime parameters and then its others, each with its bounds and a comma.
    lifetimes: TokenStream,
    parameters: TokenStream,
    /// The where-clause that the user wrote, each predicate with a comma.
    written_bounds: TokenStream,
    /// That under which the type is a field.
    field_bounds: TokenStream,
    /// That under which it is a key.
    key_bounds: TokenStream,
}

/// Null placements are not checked after an error, which may be a misspelt one.
pub fn expand(key: &Key, check_placements: bool) -> TokenStream {
    let context = Context::new(key, check_placements);
    let runtime = key
        .attrs
        .runtime
        .as_ref()
        .map_or_else(|| quote!(::schottky), |path| quote::ToTokens::to_token_stream(&path.value));
    let collations = context.coded.iter().map(Coded::collation);
    let (as_key, as_field) = (as_key::expand(&context), as_field::expand(&context));
    let prefix = prefix::expand(&context);
    let view = matches!(key.kind, Kind::Struct(_)).then(|| view::expand(&context));
    quote! {
        const _: () = {
            use #runtime::__private as __p;
            #(#collations)*
            #as_key
            #as_field
            #prefix
            #view
        };
    }
}

impl<'a> Context<'a> {
    fn new(key: &'a Key<'a>, check_placements: bool) -> Self {
        let is_transparent = key.transparent_field().is_some();
        let coded: Vec<_> =
            key.fields().into_iter().map(|field| Coded::new(key, field, check_placements && !is_transparent)).collect();

        let lifetimes = key.generics.lifetimes().map(|parameter| quote!(#parameter,)).collect();
        let parameters = key.generics.params.iter().map(|parameter| match parameter {
            GenericParam::Type(syn::TypeParam { ident, bounds, .. }) => quote!(#ident: #bounds,),
            GenericParam::Const(syn::ConstParam { ident, ty, .. }) => quote!(const #ident: #ty,),
            GenericParam::Lifetime(_) => quote!(),
        });
        let parameters = crate::tokens::without_self(parameters.collect(), &key.ty);

        let written = key.generics.where_clause.iter().flat_map(|clause| &clause.predicates);
        let written_bounds = crate::tokens::without_self(quote!(#(#written,)*), &key.ty);
        let generic = crate::tokens::without_self(bounds::to_write(key, &coded), &key.ty);
        let field_bounds = quote!(#written_bounds #generic);
        // A newtype around an `Option` is a field only: as a whole key, nothing would say where its NULLs go.
        let ty = &key.ty;
        let not_null = is_transparent.then(|| quote!(for<'__z> <#ty as __p::Field>::Presence: __p::NotNull,));
        let key_bounds = quote!(#field_bounds #not_null);
        Self { key, coded, lifetimes, parameters, written_bounds, field_bounds, key_bounds }
    }

    /// `impl<..>` with the type's own parameters, and `lifetimes` and `parameters` besides.
    fn impl_with(&self, lifetimes: TokenStream, parameters: TokenStream) -> TokenStream {
        let (own_lifetimes, own_parameters) = (&self.lifetimes, &self.parameters);
        quote!(impl<#own_lifetimes #lifetimes #own_parameters #parameters>)
    }

    fn plain_impl(&self) -> TokenStream {
        self.impl_with(quote!(), quote!())
    }

    /// For the impls of decoding, which are generic over the key's lifetime and the mode.
    fn decoding_impl(&self) -> TokenStream {
        self.impl_with(quote!('__de,), quote!(__M))
    }

    /// The name of a helper type. It shows in the compiler's messages, so it says whose it is.
    fn helper(&self, role: &str) -> Ident {
        format_ident!("__{}{role}", self.key.ident.unraw().to_string())
    }

    fn coded(&self, fields: &Fields) -> &[Coded<'a>] {
        fields.stored.first().map_or(&[], |first| &self.coded[first.number..][..fields.stored.len()])
    }
}

/// The phantoms' part of a constructor, each with a comma.
fn phantoms(fields: &[crate::model::Field]) -> TokenStream {
    let members = fields.iter().map(|field| &field.member);
    quote!(#(#members: __p::PhantomData,)*)
}
