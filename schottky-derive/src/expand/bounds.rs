//! The where-clauses of a generic or a recursive type.
//!
//! Bounds on the fields' types are the most exact. But a recursive type's would rest on themselves, and the compiler can
//! take minutes to give up on those. So there they are on the type's parameters, and each mode of decoding has its impl.

use super::{Coded, Context};
use crate::{
    model::Key,
    tokens::{mentions, with_lifetime, with_static_lifetimes},
};
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};
use syn::{LifetimeParam, TypeParamBound};

/// The predicates under which the fields can be written.
pub fn to_write(key: &Key, all: &[Coded]) -> TokenStream {
    let of_field = |coded: &Coded| {
        let (ty, codec, as_field) = (&coded.field.ty, &coded.codec, coded.as_field());
        // The compiler cannot choose between bounds that differ only in lifetimes, either.
        let spellings = |ty: &TokenStream| (with_static_lifetimes(ty).to_string(), ty.to_string());
        let (shape, spelling) = spellings(ty);
        let has_twin =
            all.iter().map(|other| spellings(&other.field.ty)).any(|other| other.0 == shape && other.1 != spelling);
        if has_twin || key.is_recursive() && coded.is_plain() {
            let used = stored_parameters(key, coded);
            return quote!(#(#used: __p::NotNullField,)*);
        }
        let placement = coded.needs_no_placement.then(|| quote!(#as_field::Presence: __p::NeedsNoPlacement,));
        quote!(#ty: __p::Field<#codec>, #placement)
    };
    all.iter().filter(|coded| coded.is_generic).map(of_field).collect()
}

/// The type parameters that a field holds. A marker that it only hands on to the key's own type is not among them.
fn stored_parameters<'a>(key: &'a Key, coded: &Coded) -> Vec<&'a Ident> {
    let holds = |ty, name: &Ident| mentions(ty, &|ident| ident == name);
    let is_marker = |name| key.phantoms().iter().any(|phantom| holds(&phantom.ty, name));
    let ty = &coded.field.ty;
    let parameters = key.generics.type_params().map(|parameter| &parameter.ident);
    parameters.filter(|name| holds(ty, name) && !(holds(ty, key.ident) && is_marker(name))).collect()
}

/// One impl of `ReadFields`.
pub struct Reading {
    pub header: TokenStream,
    /// The mode that it is for.
    pub mode: TokenStream,
    pub bounds: TokenStream,
    /// Whether it reads its fields as `Owned`, whatever the mode.
    pub owns: bool,
}

pub fn to_read(context: &Context) -> Vec<Reading> {
    let Context { key, coded, .. } = context;
    let any_mode = |bounds, owns| Reading { header: context.decoding_impl(), mode: quote!(__M), bounds, owns };
    if !key.is_recursive() {
        return vec![any_mode(coded.iter().map(|coded| coded.read_bound(&quote!(__M))).collect(), false)];
    }
    // A field with a codec keeps its own bound, since it may be one that cannot be read at all.
    let bounds_in = |mode: &TokenStream| -> TokenStream {
        let of_field = |coded: &Coded| {
            let used = stored_parameters(key, coded);
            if coded.is_plain() { quote!(#(#used: __p::ReadField<'__de, #mode>,)*) } else { coded.read_bound(mode) }
        };
        coded.iter().map(of_field).collect()
    };
    let (owned, scratch) = (quote!(__p::Owned), quote!(__p::Scratch<'__de>));
    let lifetimes: Vec<_> = key.generics.lifetimes().map(|parameter| &parameter.lifetime).collect();
    let one_mode = |mode: TokenStream| {
        let bounds = bounds_in(&mode);
        let header = context.impl_with(quote!('__de,), quote!());
        Reading { header, mode, bounds: quote!(#('__de: #lifetimes,)* #bounds), owns: false }
    };
    match (lifetimes.len(), key.generics.type_params().count()) {
        (0, 0) => vec![any_mode(bounds_in(&owned), true)],
        (0, _) => vec![one_mode(owned), one_mode(scratch)],
        _ => vec![one_mode(scratch)],
    }
}

/// The impl that names the type with one lifetime for all of its own.
pub fn reborrow(context: &Context) -> TokenStream {
    let Context { key, lifetimes, written_bounds, .. } = context;
    let is_own = |name: &Ident| key.generics.lifetimes().any(|parameter| parameter.lifetime.ident == *name);
    let mentions_own =
        |tokens: &dyn ToTokens| mentions(&tokens.to_token_stream(), &|name| is_own(name) || name == "Self");
    // The compiler cannot choose between `T: Trait<'a>` and `T: Trait<'__b>`, so such a type keeps its lifetimes.
    let is_bound_to_them =
        |bound: &TypeParamBound| !matches!(bound, TypeParamBound::Lifetime(_)) && mentions_own(bound);
    let mut written = key.generics.where_clause.iter().flat_map(|clause| &clause.predicates);
    let keeps_them = lifetimes.is_empty()
        || key.generics.type_params().flat_map(|parameter| &parameter.bounds).any(is_bound_to_them)
        || written.any(|predicate| mentions_own(predicate));
    let (header, ty) = (context.impl_with(quote!('__b,), quote!()), &key.ty);
    let (as_short, short_bounds) = if keeps_them {
        (quote!(Self), quote!())
    } else {
        let outlived =
            key.generics.lifetimes().map(|LifetimeParam { lifetime, bounds, .. }| quote!(#lifetime: #bounds,));
        let parameters = key.generics.type_params().map(|parameter| &parameter.ident);
        (
            with_lifetime("__b", ty, &is_own),
            with_lifetime("__b", &quote!(#(#outlived)* #(#parameters: '__b,)*), &is_own),
        )
    };
    quote! {
        #[automatically_derived]
        #header __p::Reborrow<'__b> for #ty where #written_bounds #short_bounds {
            type As = #as_short;
        }
    }
}
