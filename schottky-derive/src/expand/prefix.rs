//! The steps of a typed prefix: one type, numbered by step, with the methods of the next field at each number.

use super::{Coded, Context, rank_constant};
use crate::{
    model::Shape,
    tokens::{method, snake_case},
};
use proc_macro2::{Literal, TokenStream};
use quote::quote;

pub fn expand(context: &Context) -> TokenStream {
    let step = context.helper("Prefix");
    let mut steps = Vec::new();
    let mut add_fields = |fields: &[Coded], first: usize| {
        steps.extend(
            fields.iter().zip(first..).map(|(field, at)| impl_step(context, at, &of_field(context, field, at))),
        );
    };
    let mut choice = None;
    match &context.key.shape {
        Shape::Struct(fields) => add_fields(context.coded(fields), 0),
        Shape::Enum(variants) => {
            let (mut methods, mut first) = (TokenStream::new(), 1);
            for (index, variant) in variants.iter().enumerate() {
                let (name, rank) = (method(&snake_case(variant.ident), variant.ident.span()), rank_constant(index));
                let next = next_step(context, first, &quote!(__p::Rank));
                methods.extend(quote! {
                    /// The keys of this variant.
                    #[cfg_attr(not(debug_assertions), inline(always))]
                    pub fn #name(self) -> #next {
                        #step(__p::variant(self.0, #rank))
                    }
                });
                add_fields(context.coded(&variant.fields), first);
                first += variant.fields.len() + 1;
            }
            choice = Some(impl_step(context, 0, &methods));
        }
    }
    quote! {
        /// A typed prefix, at step `N`.
        #[derive(__p::Clone, __p::Copy)]
        #[must_use = "this describes a range; call `range` or `encode_range` for it"]
        pub struct #step<const __N: __p::usize, __P>(__P);

        #[automatically_derived]
        impl<const __N: __p::usize, __P> __p::Deref for #step<__N, __P> {
            type Target = __P;

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn deref(&self) -> &__P {
                &self.0
            }
        }

        #choice
        #(#steps)*
    }
}

fn impl_step(context: &Context, at: usize, methods: &TokenStream) -> TokenStream {
    let (ty, bounds, step, at) =
        (&context.key.ty, &context.key_bounds, context.helper("Prefix"), Literal::usize_unsuffixed(at));
    let header = context.impl_with(quote!(), quote!(__P: __p::Content + __p::Copy));
    quote!(#header #step<#at, __p::Prefix<#ty, __P>> where #bounds { #methods })
}

/// The type of step `at`, reached by adding `part`.
fn next_step(context: &Context, at: usize, part: &TokenStream) -> TokenStream {
    let (ty, step, at) = (&context.key.ty, context.helper("Prefix"), Literal::usize_unsuffixed(at));
    quote!(#step<#at, __p::Prefix<#ty, (__P, #part)>>)
}

fn of_field(context: &Context, coded: &Coded, at: usize) -> TokenStream {
    let (key, step, field, codec) = (&context.key.ty, context.helper("Prefix"), coded.field, &coded.codec);
    let (ty, visibility, literal, order) = (&field.ty, &field.visibility, coded.literal(), coded.order());
    let name = |suffix: &str| method(&(field.method_stem() + suffix), field.span);
    let (equal, within) = (name(""), name("_in"));
    let part = quote!(__p::Part<'__x, #ty, #codec>);
    let next = next_step(context, at + 1, &part);
    let bounds = quote!(where for<'__z> #ty: __p::Field<#codec>, #ty: '__x);

    let for_text = match (&coded.collated, &field.attrs.via) {
        (Some(collated), _) => {
            let (name, as_field) = (name("_equivalent"), coded.as_field());
            quote! {
                /// The keys in which this field is equal to the text by its collation.
                #[inline]
                #visibility fn #name<'__x>(
                    self,
                    __text: impl __p::TextArgument<'__x, #as_field::Presence>,
                ) -> __p::Scan<#key, (__P, __p::Part<'__x, &'static __p::str, #collated>)> {
                    __p::equivalent(self.0, #literal, #order, __p::TextArgument::text(__text))
                }
            }
        }
        (None, Some(_)) => quote!(),
        (None, None) => {
            let name = name("_starts_with");
            quote! {
                /// The keys in which this field, of text or bytes, starts with the stem.
                #[inline]
                #visibility fn #name<'__x, __Stem: ?__p::Sized>(
                    self,
                    __stem: &'__x __Stem,
                ) -> __p::Scan<#key, (__P, __p::StemPart<'__x, #ty, __Stem>)>
                where
                    #ty: __p::StartsWith<__Stem>,
                {
                    __p::starts_with(self.0, #literal, #order, __stem)
                }
            }
        }
    };
    quote! {
        /// The keys in which this field has the value.
        #[cfg_attr(not(debug_assertions), inline(always))]
        #visibility fn #equal<'__x>(self, __value: __p::Argument<'__x, #ty, #codec>) -> #next #bounds {
            #step(__p::equal::<#ty, #codec, _, _>(self.0, #literal, #order, __value))
        }

        /// The keys in which this field is within the bounds, which are in value order. NULL is never within.
        #[cfg_attr(not(debug_assertions), inline(always))]
        #visibility fn #within<'__x>(
            self,
            __bounds: impl __p::RangeBounds<__p::Operand<'__x, #ty, #codec>>,
        ) -> __p::Scan<#key, (__P, #part)> #bounds {
            __p::within::<#ty, #codec, _, _>(self.0, #literal, #order, __bounds)
        }

        #for_text
    }
}
