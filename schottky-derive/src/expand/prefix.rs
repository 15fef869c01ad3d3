//! The steps of a typed prefix: one type, with a marker for each step, and with the methods of the next field at each.
//!
//! A marker is named after the field that is due, so that the compiler's error for a skipped field names it.

use super::{Coded, Context};
use crate::{
    model::{Fields, Kind},
    tokens::{method, snake_case},
};
use proc_macro2::{Ident, Literal, TokenStream};
use quote::{format_ident, quote};
use syn::ext::IdentExt;

/// The marker of the step at which the field at `index` is due.
fn marker(variant: Option<&Ident>, fields: &Fields, index: usize) -> Ident {
    let Some(field) = fields.stored.get(index) else { return format_ident!("__no_field_is_left") };
    let owner = variant.map(|variant| format!("of_{}_", variant.unraw())).unwrap_or_default();
    format_ident!("__next_field_{owner}is_{}", field.method_stem())
}

pub fn first_marker(context: &Context) -> Ident {
    match &context.key.kind {
        Kind::Struct(fields) => marker(None, fields, 0),
        Kind::Enum(_) => format_ident!("__next_is_a_variant"),
    }
}

pub fn expand(context: &Context) -> TokenStream {
    let (step, ty) = (context.helper("Prefix"), &context.key.ty);
    let of_fields = |variant: Option<&Ident>, fields: &Fields| -> TokenStream {
        let steps = context.coded(fields).iter().enumerate().map(|(index, field)| {
            let methods = of_field(context, field, &marker(variant, fields, index + 1));
            declare_step(context, &marker(variant, fields, index), &methods)
        });
        steps.collect()
    };
    let steps = match &context.key.kind {
        Kind::Struct(fields) => of_fields(None, fields),
        Kind::Enum(variants) => {
            let methods = variants.iter().enumerate().map(|(index, variant)| {
                let name = method(&snake_case(variant.ident), variant.ident.span());
                let (index, next) = (Literal::usize_unsuffixed(index), marker(Some(variant.ident), &variant.fields, 0));
                quote! {
                    /// The keys of this variant.
                    #[cfg_attr(not(debug_assertions), inline(always))]
                    pub fn #name(self) -> #step<#next, __p::Prefix<#ty, __p::Rank<#index>>> {
                        #step(__p::variant::<#ty, #index>(), __p::PhantomData)
                    }
                }
            });
            let choice = declare_step(context, &first_marker(context), &methods.collect());
            let later = variants.iter().map(|variant| of_fields(Some(variant.ident), &variant.fields));
            quote!(#choice #(#later)*)
        }
    };
    quote! {
        /// A typed prefix, at the step `N`.
        #[must_use = "this describes a range; call `range` or `encode_range` for it"]
        pub struct #step<__N, __P>(__P, __p::PhantomData<__N>);

        #[automatically_derived]
        impl<__N, __P: __p::Copy> __p::Clone for #step<__N, __P> {
            fn clone(&self) -> Self { *self }
        }

        #[automatically_derived]
        impl<__N, __P: __p::Copy> __p::Copy for #step<__N, __P> {}

        #[automatically_derived]
        impl<__N, __P> __p::Deref for #step<__N, __P> {
            type Target = __P;

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn deref(&self) -> &__P {
                &self.0
            }
        }

        #[doc(hidden)]
        pub enum __no_field_is_left {}

        #steps
    }
}

fn declare_step(context: &Context, marker: &Ident, methods: &TokenStream) -> TokenStream {
    let (ty, bounds, step) = (&context.key.ty, &context.key_bounds, context.helper("Prefix"));
    let header = context.impl_with(quote!(), quote!(__P));
    quote! {
        #[doc(hidden)]
        pub enum #marker {}

        #header #step<#marker, __p::Prefix<#ty, __P>> where #bounds { #methods }
    }
}

fn of_field(context: &Context, coded: &Coded, next: &Ident) -> TokenStream {
    let (key, step, field, codec) = (&context.key.ty, context.helper("Prefix"), coded.field, &coded.codec);
    let (ty, visibility, number) = (&field.ty, &field.visibility, Literal::usize_unsuffixed(field.number));
    let name = |suffix: &str| method(&(field.method_stem() + suffix), field.span);
    let (equal, within) = (name(""), name("_in"));
    let bounds = quote!(where for<'__z> #ty: __p::Field<#codec>, #ty: '__x);

    let by_kind = if field.attrs.collate.is_some() {
        let (name, as_field) = (name("_equivalent"), coded.as_field());
        quote! {
            /// The keys in which this field is equal to the text by its collation.
            #[inline]
            #visibility fn #name<'__x>(
                self,
                __text: impl __p::TextArgument<'__x, #as_field::Presence>,
            ) -> __p::AfterEquivalent<'__x, #key, __P, #ty, #codec> {
                __p::equivalent::<_, _, _, _, #number>(self.0, __p::TextArgument::text(__text))
            }
        }
    } else {
        let name = name("_starts_with");
        quote! {
            /// The keys in which this field, of text, bytes, a list or a nested key, starts with the stem.
            #[inline]
            #visibility fn #name<__A>(self, __stem: __A) -> __p::AfterStem<#key, __P, #ty, #codec, __A>
            where
                #ty: __p::Stem<__A, #codec>,
            {
                __p::starts_with::<_, _, _, _, _, #number>(self.0, __stem)
            }
        }
    };
    quote! {
        /// The keys in which this field has the value.
        #[cfg_attr(not(debug_assertions), inline(always))]
        #visibility fn #equal<'__x>(
            self,
            __value: __p::Argument<'__x, #ty, #codec>,
        ) -> #step<#next, __p::AfterEqual<'__x, #key, __P, #ty, #codec>> #bounds {
            #step(__p::equal::<#ty, #codec, _, _, #number>(self.0, __value), __p::PhantomData)
        }

        /// The keys in which this field is within the bounds, which are in value order. NULL is never within.
        #[cfg_attr(not(debug_assertions), inline(always))]
        #visibility fn #within<'__x>(
            self,
            __bounds: impl __p::RangeBounds<__p::Operand<'__x, #ty, #codec>>,
        ) -> __p::AfterWithin<'__x, #key, __P, #ty, #codec> #bounds {
            __p::within::<#ty, #codec, _, _, #number>(self.0, __bounds)
        }

        #by_kind
    }
}
