//! The impls that make the type a key: its description, and writing and reading its fields.

use super::{Coded, Context, field::literal, rank_constant};
use crate::model::{Shape, Variant};
use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::{ext::IdentExt, spanned::Spanned};

struct Body {
    description: TokenStream,
    write: TokenStream,
    read: TokenStream,
}

pub fn expand(context: &Context) -> TokenStream {
    let Context { key, key_bounds, .. } = context;
    let (Body { description, write, read }, ranks) = match &key.shape {
        Shape::Struct(fields) => (of_struct(context, context.coded(fields)), None),
        Shape::Enum(variants) => (of_enum(context, variants), Some(ranks(context, variants))),
    };
    let (ty, name, step) = (&key.ty, key.ident.unraw().to_string(), context.helper("Prefix"));
    let view = context.helper("View");
    let view = if ranks.is_some() { quote!(()) } else { quote!(#view<'__v, __p::PhantomData<fn() -> Self>>) };
    let (plain_impl, decoding_impl) = (context.plain_impl(), context.decoding_impl());
    let read_bounds = context.coded.iter().map(Coded::read_bound);
    quote! {
        #ranks

        #[automatically_derived]
        #plain_impl __p::OrderedKey for #ty where #key_bounds {
            type FirstStep = #step<0, __p::Prefix<Self, __p::Literal<'static>>>;
            type View<'__v> = #view;
            const TYPE_NAME: &'static __p::str = #name;
            const DESCRIPTION: __p::Layout = #description;

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn write_fields<__S: __p::Sink>(&self, __sink: &mut __S, __mask: __p::u8) {
                #write
            }

            #[inline]
            fn prefix() -> <Self as __p::OrderedKey>::FirstStep {
                #step(__p::whole_table())
            }
        }

        #[automatically_derived]
        #decoding_impl __p::ReadFields<'__de, __M> for #ty where #key_bounds #(#read_bounds)* {
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn read_fields(
                __reader: &mut __p::Reader<'__de>,
                __mode: &mut __M,
                __mask: __p::u8,
            ) -> __p::Result<Self, __p::Fault> {
                let __last_varying = <Self as __p::OrderedKey>::LAST_VARYING_FIELD;
                #read
            }
        }
    }
}

/// `{ a: __field0, b: __field1 }`: a pattern or a constructor, for any kind of struct or variant.
fn members(fields: &[Coded]) -> TokenStream {
    let (members, bindings) = (fields.iter().map(|coded| &coded.field.member), fields.iter().map(Coded::binding));
    quote!({ #(#members: #bindings),* })
}

/// The parts for one list of fields. `path` is `Self` or `Self::Variant`; `write` lacks the pattern that binds them.
fn of_fields(path: &TokenStream, fields: &[Coded]) -> Body {
    let (descriptions, reads) = (fields.iter().map(Coded::description), fields.iter().map(Coded::read));
    let members = members(fields);
    Body {
        description: quote!(&[#(#descriptions),*]),
        write: fields.iter().map(Coded::write).collect(),
        read: quote!(#(#reads)* __p::Ok(#path #members)),
    }
}

fn of_struct(context: &Context, fields: &[Coded]) -> Body {
    let Body { description, write, read } = of_fields(&quote!(Self), fields);
    let (literal, members) = (literal(&context.key.attrs), members(fields));
    Body {
        description: quote!(__p::Layout::Record { literal: #literal, fields: #description }),
        write: quote!(let Self #members = self; #write),
        read,
    }
}

fn of_enum(context: &Context, variants: &[Variant]) -> Body {
    let (mut descriptions, mut writes, mut reads) = (Vec::new(), Vec::new(), Vec::new());
    for (index, Variant { ident, fields, .. }) in variants.iter().enumerate() {
        let (fields, name, rank) = (context.coded(fields), ident.unraw().to_string(), rank_constant(index));
        let Body { description, write, read } = of_fields(&quote!(Self::#ident), fields);
        let members = members(fields);
        descriptions.push(quote!(__p::Variant { name: #name, rank: #rank, fields: #description }));
        writes.push(quote!(Self::#ident #members => { __p::write_rank(#rank, __sink, __mask); #write }));
        reads.push(quote!((#rank, _) => { #read }));
    }
    let literal = literal(&context.key.attrs);
    let matched = if variants.is_empty() { quote!(*self) } else { quote!(self) };
    Body {
        description: quote!(__p::Layout::Enum { literal: #literal, variants: &[#(#descriptions),*] }),
        write: quote!(match #matched { #(#writes)* }),
        read: quote! {
            match __p::read_rank(__reader, __mask)? {
                #(#reads)*
                (_, __unknown) => __p::Err(__unknown),
            }
        },
    }
}

/// A constant for each variant's rank. A variant with fields cannot be cast, so this follows Rust's own rule: the
/// discriminant that is written, or one more than the last.
fn ranks(context: &Context, variants: &[Variant]) -> TokenStream {
    let integer = context.key.repr.iter().find(|word| word.to_string().starts_with(['u', 'i']));
    let integer = integer.map_or_else(|| quote!(__p::isize), |integer| quote!(::core::primitive::#integer));
    let rank = |(index, variant): (usize, &Variant)| {
        let (span, discriminant) = match (&variant.discriminant, index.checked_sub(1).map(rank_constant)) {
            (Some(written), _) => {
                (written.span(), quote!({ let __written: #integer = #written; __written as __p::i128 }))
            }
            (None, Some(last)) => (variant.ident.span(), quote!(#last as __p::i128 + 1)),
            (None, None) => (variant.ident.span(), quote!(0)),
        };
        let (name, checked) = (rank_constant(index), quote_spanned!(span=> __p::rank(#discriminant)));
        quote!(const #name: __p::u32 = #checked;)
    };
    variants.iter().enumerate().map(rank).collect()
}
