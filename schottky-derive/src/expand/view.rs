//! A struct's view: two methods for each field.

use super::{Coded, Context};
use crate::tokens::method;
use proc_macro2::{Literal, TokenStream};
use quote::quote;

pub fn expand(context: &Context) -> TokenStream {
    let (ty, bounds, view) = (&context.key.ty, &context.key_bounds, context.helper("View"));
    let (plain_impl, view_impl) = (context.plain_impl(), context.impl_with(quote!('__v,), quote!()));
    let methods = context.coded.iter().map(|field| of_field(context, field));
    quote! {
        /// Reads single fields of a key.
        #[derive(__p::Clone, __p::Copy)]
        pub struct #view<'__v, __K>(&'__v [__p::u8], __K);

        #[automatically_derived]
        #plain_impl __p::Viewable for #ty where #bounds {
            #[inline]
            fn new_view(__bytes: &[__p::u8]) -> Self::View<'_> {
                #view(__bytes, __p::PhantomData)
            }
        }

        #view_impl #view<'__v, __p::PhantomData<fn() -> #ty>> where #bounds {
            #(#methods)*
        }
    }
}

fn of_field(context: &Context, Coded { field, codec, .. }: &Coded) -> TokenStream {
    let (key, ty, visibility) = (&context.key.ty, &field.ty, &field.visibility);
    let number = Literal::usize_unsuffixed(field.number);
    // A field's own name comes first: beside a field `logged_in`, `logged` borrows through `logged_in_scratch`.
    let mut borrowing = field.method_stem() + "_in";
    while context.coded.iter().any(|other| other.field.method_stem() == borrowing) {
        borrowing += "_scratch";
    }
    let (owned, borrowing) = (method(&field.method_stem(), field.span), method(&borrowing, field.span));
    quote! {
        /// Decodes this field alone.
        #[inline]
        #visibility fn #owned(self) -> __p::Result<#ty, __p::Error>
        where
            for<'__z> #ty: __p::ReadField<'__z, __p::Owned, #codec>,
        {
            __p::view::<#key, #ty, #codec, #number>(self.0)
        }

        /// Decodes this field alone, borrowing from the key or from the scratch buffer.
        #[inline]
        #visibility fn #borrowing<'__s>(self, __scratch: &'__s mut [__p::u8]) -> __p::Result<#ty, __p::Error>
        where
            '__v: '__s,
            #ty: __p::ReadField<'__s, __p::Scratch<'__s>, #codec>,
        {
            __p::view_in::<#key, #ty, #codec, #number>(self.0, __scratch)
        }
    }
}
