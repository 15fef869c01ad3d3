//! The struct that `Query::columns` gives: a column for each field, and for an enum, such a struct for each variant.

use super::Context;
use crate::{
    model::{Fields, Kind},
    tokens::{method, snake_case},
};
use proc_macro2::{Ident, Literal, TokenStream};
use quote::quote;
use syn::ext::IdentExt;

/// A type of columns, its one value, and the items that declare it.
pub struct Columns {
    pub ty: TokenStream,
    pub value: TokenStream,
    pub items: TokenStream,
}

pub fn expand(context: &Context) -> Columns {
    let variants = match &context.key.kind {
        Kind::Struct(fields) => return of_fields(context, "Columns", 0, fields),
        Kind::Enum(variants) => variants.iter().zip(1..).filter(|(variant, _)| !variant.fields.stored.is_empty()),
    };
    let members = variants.enumerate().map(|(index, (variant, number))| {
        let name = method(&snake_case(variant.ident), variant.ident.span());
        (quote!(pub), name, of_fields(context, &format!("Columns{index}"), number, &variant.fields))
    });
    declare(context, "Columns", members.collect())
}

/// `variant` counts from 1, and is 0 for a struct.
fn of_fields(context: &Context, role: &str, variant: usize, fields: &Fields) -> Columns {
    let members = context.coded(fields).iter().enumerate().map(|(position, coded)| {
        let (key, field, codec) = (&context.key.ty, coded.field, &coded.codec);
        let (ty, [position, variant]) = (&field.ty, [position, variant].map(Literal::usize_unsuffixed));
        let column = Columns {
            ty: quote!(__p::Column<#key, #ty, #codec, #position, #variant>),
            value: quote!(__p::Column::__NEW),
            items: quote!(),
        };
        (field.visibility.clone(), method(&field.method_stem(), field.span), column)
    });
    declare(context, role, members.collect())
}

fn declare(context: &Context, role: &str, members: Vec<(TokenStream, Ident, Columns)>) -> Columns {
    if members.is_empty() {
        return Columns { ty: quote!(()), value: quote!(()), items: quote!() };
    }
    let Context { key, lifetimes, parameters, written_bounds, .. } = context;
    let (name, arguments, header) = (context.helper(role), key.generics.split_for_impl().1, context.plain_impl());
    let declarations = members.iter().map(|(visibility, name, Columns { ty, .. })| {
        // Clippy takes a public `_0` for a mistake unless it is hidden, and an `allow` would fail under a `forbid`.
        let hidden = name.unraw().to_string().starts_with('_').then(|| quote!(#[doc(hidden)]));
        quote!(#hidden #visibility #name: #ty,)
    });
    let values = members.iter().map(|(_, name, Columns { value, .. })| quote!(#name: #value,));
    let inner_items = members.iter().map(|(_, _, inner)| &inner.items);
    Columns {
        ty: quote!(#name #arguments),
        value: quote!(#name { #(#values)* }),
        items: quote! {
            #(#inner_items)*

            #[doc(hidden)]
            pub struct #name<#lifetimes #parameters> where #written_bounds { #(#declarations)* }

            #[automatically_derived]
            #header __p::Clone for #name #arguments where #written_bounds {
                fn clone(&self) -> Self { *self }
            }

            #[automatically_derived]
            #header __p::Copy for #name #arguments where #written_bounds {}
        },
    }
}
