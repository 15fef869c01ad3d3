//! The steps of a typed prefix: one type, numbered by step, with the methods of the next field at each number.

use super::{Coded, Context};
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
                let (name, ty) = (method(&snake_case(variant.ident), variant.ident.span()), &context.key.ty);
                let [index, next] = [index, first].map(Literal::usize_unsuffixed);
                methods.extend(quote! {
                    /// The keys of this variant.
                    #[cfg_attr(not(debug_assertions), inline(always))]
                    pub fn #name(self) -> #step<#next, __p::Prefix<#ty, __p::Rank>> {
                        #step(__p::variant::<#ty, #index>())
                    }
                });
                add_fields(context.coded(&variant.fields), first);
                first += variant.fields.stored.len() + 1;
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
    let header = context.impl_with(quote!(), quote!(__P));
    quote!(#header #step<#at, __p::Prefix<#ty, __P>> where #bounds { #methods })
}

fn of_field(context: &Context, coded: &Coded, at: usize) -> TokenStream {
    let (key, step, field, codec) = (&context.key.ty, context.helper("Prefix"), coded.field, &coded.codec);
    let (ty, visibility) = (&field.ty, &field.visibility);
    let [number, next] = [field.number, at + 1].map(Literal::usize_unsuffixed);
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
            #step(__p::equal::<#ty, #codec, _, _, #number>(self.0, __value))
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
