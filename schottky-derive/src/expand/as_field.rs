//! The impls that make the type a field of other keys.

use super::{Coded, Context};
use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};

/// What differs between a nested key and a transparent newtype.
struct Body {
    layout: TokenStream,
    presence: TokenStream,
    write: TokenStream,
    other_items: TokenStream,
    read_bound: TokenStream,
    read: TokenStream,
}

pub fn expand(context: &Context) -> TokenStream {
    let Context { key, field_bounds, .. } = context;
    let inner = key.transparent_field().map(|_| &context.coded[0]);
    let Body { layout, presence, write, other_items, read_bound, read } =
        inner.map_or_else(nested, |inner| transparent(context, inner));
    let text = inner.filter(|inner| inner.collated.is_none() && inner.field.attrs.via.is_none());
    let text = text.map(|inner| forward_text(context, inner));
    let (ty, plain_impl, decoding_impl) = (&key.ty, context.plain_impl(), context.decoding_impl());
    let check = key.in_constant(ty).map(
        |ty| quote_spanned!(key.ident.span()=> const _: () = __p::check_description(&<#ty as __p::Field>::LAYOUT);),
    );
    quote! {
        #[automatically_derived]
        #plain_impl __p::Field for #ty where #field_bounds {
            const LAYOUT: __p::Layout = #layout;
            type Presence = #presence;
            type Operand<'__x> = &'__x Self where Self: '__x;

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn write_field<__S: __p::Sink>(&self, __sink: &mut __S, __style: __p::Style) {
                #write;
            }

            #[inline]
            fn write_operand<'__x, __S: __p::Sink>(__operand: &'__x Self, __sink: &mut __S, __style: __p::Style)
            where
                Self: '__x,
            {
                <Self as __p::Field>::write_field(__operand, __sink, __style);
            }

            #other_items
        }

        #[automatically_derived]
        #decoding_impl __p::ReadField<'__de, __M> for #ty where #field_bounds #read_bound {
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn read_field(
                __reader: &mut __p::Reader<'__de>,
                __mode: &mut __M,
                __style: __p::Style,
            ) -> __p::Result<Self, __p::Fault> {
                #read
            }
        }

        #text
        #check
    }
}

fn nested() -> Body {
    Body {
        layout: quote!(<Self as __p::OrderedKey>::DESCRIPTION),
        presence: quote!(__p::Required),
        write: quote!(__p::write_derived(self, __sink, __style)),
        other_items: quote!(),
        read_bound: quote!(Self: __p::ReadFields<'__de, __M>,),
        read: quote!(__p::read_derived(__reader, __mode, __style)),
    }
}

fn transparent(context: &Context, inner: &Coded) -> Body {
    let (ty, member, codec) = (&inner.field.ty, &inner.field.member, &inner.codec);
    let (as_field, element) = (inner.as_field(), inner.element());
    // Where it can, this goes through a constant: a public type's associated type may not name a private one.
    let presence = match context.key.in_constant(&as_field) {
        Some(as_field) => quote!(__p::Whole<{ #as_field::ELEMENT.nullable }>),
        None => quote!(<#as_field::Presence as __p::Presence>::Wrapped),
    };
    Body {
        layout: quote!(#element.layout),
        presence,
        write: quote!(#as_field::write_field(&self.#member, __sink, __style)),
        other_items: quote! {
            fn is_null_field(&self) -> __p::bool {
                #as_field::is_null_field(&self.#member)
            }

            fn is_null_operand<'__x>(__operand: &'__x Self) -> __p::bool where Self: '__x {
                #as_field::is_null_field(&__operand.#member)
            }
        },
        read_bound: quote!(#ty: __p::ReadField<'__de, __M, #codec>,),
        read: quote! {
            __p::Ok(Self { #member: <#ty as __p::ReadField<'__de, __M, #codec>>::read_field(__reader, __mode, __style)? })
        },
    }
}

/// A newtype around text or bytes can be collated, and has `_starts_with`, just where its field can and has.
fn forward_text(context: &Context, inner: &Coded) -> TokenStream {
    let (ty, bounds, inner, member) = (&context.key.ty, &context.field_bounds, &inner.field.ty, &inner.field.member);
    let (plain_impl, decoding_impl) = (context.plain_impl(), context.decoding_impl());
    let stem_impl = context.impl_with(quote!(), quote!(__Stem: ?__p::Sized));
    quote! {
        #[automatically_derived]
        #plain_impl __p::Text for #ty where #bounds for<'__z> #inner: __p::Text {
            #[inline]
            fn as_text(&self) -> &__p::str {
                __p::Text::as_text(&self.#member)
            }
        }

        #[automatically_derived]
        #decoding_impl __p::ReadText<'__de, __M> for #ty where #bounds #inner: __p::ReadText<'__de, __M> {
            #[inline]
            fn read_text(
                __reader: &mut __p::Reader<'__de>,
                __mode: &mut __M,
                __mask: __p::u8,
            ) -> __p::Result<Self, __p::Fault> {
                __p::Ok(Self { #member: <#inner as __p::ReadText<'__de, __M>>::read_text(__reader, __mode, __mask)? })
            }
        }

        #[automatically_derived]
        #stem_impl __p::StartsWith<__Stem> for #ty where #bounds #inner: __p::StartsWith<__Stem> {
            fn write_stem<__S: __p::Sink>(__stem: &__Stem, __sink: &mut __S, __mask: __p::u8) {
                <#inner as __p::StartsWith<__Stem>>::write_stem(__stem, __sink, __mask);
            }

            fn can_start_with(__stem: &__Stem) -> __p::bool {
                <#inner as __p::StartsWith<__Stem>>::can_start_with(__stem)
            }
        }
    }
}
