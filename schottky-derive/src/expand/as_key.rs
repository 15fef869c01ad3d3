//! The impls that make the type a key: its description, and writing and reading its fields.

use super::{
    Coded, Context,
    bounds::{self, Reading},
    columns::{self, Columns},
    field::literal,
    phantoms,
};
use crate::model::{Fields, Kind, Variant};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::{ext::IdentExt, spanned::Spanned};

struct Body {
    description: TokenStream,
    write: TokenStream,
    read: TokenStream,
}

pub fn expand(context: &Context) -> TokenStream {
    let Context { key, key_bounds, .. } = context;
    let (Body { description, mut write, mut read }, ranks) = match &key.kind {
        Kind::Struct(fields) => (of_struct(context, fields), None),
        Kind::Enum(variants) => (of_enum(context, variants), Some(ranks(context, variants))),
    };
    let (mut inline, mut root) = (quote!(#[cfg_attr(not(debug_assertions), inline(always))]), None);
    if key.is_recursive() {
        (write, read) =
            (quote!(__sink.recursive(|__sink| { #write });), quote!(__reader.recursive(|__reader| { #read })));
        (inline, root) = (
            quote!(),
            Some(quote!(
                const __ROOT: __p::Layout = <Self as __p::Field>::LAYOUT;
            )),
        );
    }
    let (ty, name, step) = (&key.ty, key.ident.unraw().to_string(), context.helper("Prefix"));
    let (first, view) = (super::prefix::first_marker(context), context.helper("View"));
    let view = if ranks.is_some() { quote!(()) } else { quote!(#view<'__v, __p::PhantomData<fn() -> Self>>) };
    let format = if key.attrs.compact.is_some() { quote!(__p::Compact) } else { quote!(__p::Format1) };
    let Columns { ty: columns_type, value: columns, items: columns_items } = columns::expand(context);
    let (plain_impl, reborrow) = (context.plain_impl(), bounds::reborrow(context));
    let readings = bounds::to_read(context).into_iter().map(|Reading { header, mode, bounds, owns }| {
        let owned = owns.then(|| quote!(let __mode = &mut __p::Owned;));
        quote! {
            #[automatically_derived]
            #header __p::ReadFields<'__de, #mode> for #ty where #key_bounds #bounds {
                #inline
                fn read_fields<__F: __p::Format>(
                    __reader: &mut __p::Reader<'__de, __F>,
                    __mode: &mut #mode,
                    __frame: __p::Frame,
                ) -> __p::Result<Self, __p::Fault> {
                    let __last_varying = __p::last_varying::<Self, __F>(__frame);
                    #owned
                    #read
                }
            }
        }
    });
    quote! {
        #ranks
        #columns_items

        #[automatically_derived]
        #plain_impl __p::OrderedKey for #ty where #key_bounds {
            type FirstStep = #step<#first, __p::Prefix<Self, __p::Start>>;
            type View<'__v> = #view;
            type __Format = #format;
            type __Columns = #columns_type;
            const __COLUMNS: #columns_type = #columns;
            const TYPE_NAME: &'static __p::str = #name;
            const DESCRIPTION: __p::Layout = #description;
            #root

            #inline
            fn write_fields<__S: __p::Sink>(&self, __sink: &mut __S, __frame: __p::Frame) {
                #write
            }

            #[inline]
            fn prefix() -> <Self as __p::OrderedKey>::FirstStep {
                #step(__p::whole_table(), __p::PhantomData)
            }
        }

        #(#readings)*
        #reborrow
    }
}

/// `a: __field0, b: __field1,`: for a pattern or a constructor, of any kind of struct or variant.
fn members(fields: &[Coded]) -> TokenStream {
    let (members, bindings) = (fields.iter().map(|coded| &coded.field.member), fields.iter().map(Coded::binding));
    quote!(#(#members: #bindings,)*)
}

/// The parts for one list of fields, and the pattern that binds them for `write`. `path` is `Self` or `Self::Variant`.
fn of_fields(context: &Context, path: &TokenStream, fields: &Fields) -> (Body, TokenStream) {
    let (coded, phantoms) = (context.coded(fields), phantoms(&fields.phantoms));
    let (descriptions, reads, members) =
        (coded.iter().map(Coded::description), coded.iter().map(Coded::read), members(coded));
    let body = Body {
        description: quote!(&[#(#descriptions),*]),
        write: coded.iter().map(Coded::write).collect(),
        read: quote!(#(#reads)* __p::Ok(#path { #members #phantoms })),
    };
    (body, quote!(#path { #members #phantoms }))
}

fn of_struct(context: &Context, fields: &Fields) -> Body {
    let (Body { description, write, read }, pattern) = of_fields(context, &quote!(Self), fields);
    let literal = literal(&context.key.attrs);
    Body {
        description: quote!(__p::Layout::Record { literal: #literal, fields: #description }),
        write: quote!(let #pattern = self; #write),
        read,
    }
}

fn of_enum(context: &Context, variants: &[Variant]) -> Body {
    let (mut descriptions, mut writes, mut reads) = (Vec::new(), Vec::new(), Vec::new());
    for (index, Variant { ident, attrs, fields, .. }) in variants.iter().enumerate() {
        let (name, former_names, rank) = (ident.unraw().to_string(), attrs.former_names(), rank_constant(index));
        let (Body { description, write, read }, pattern) = of_fields(context, &quote!(Self::#ident), fields);
        descriptions
            .push(quote!(__p::Variant { name: #name, former_names: #former_names, rank: #rank, fields: #description }));
        writes.push(quote!(#pattern => { __frame.write_rank(#rank, __sink); #write }));
        reads.push(match context.key.is_recursive() {
            // Apart, so that in a debug build each level of a value takes stack for its own variant alone.
            true => quote!((#rank, _) => __p::apart(|| { #read }),),
            false => quote!((#rank, _) => { #read }),
        });
    }
    let literal = literal(&context.key.attrs);
    let matched = if variants.is_empty() { quote!(*self) } else { quote!(self) };
    Body {
        description: quote!(__p::Layout::Enum { literal: #literal, variants: &[#(#descriptions),*] }),
        write: quote!(match #matched { #(#writes)* }),
        read: quote! {
            match __frame.read_rank(__reader)? {
                #(#reads)*
                (_, __unknown) => __p::Err(__unknown),
            }
        },
    }
}

fn rank_constant(variant: usize) -> Ident {
    format_ident!("__RANK_{variant}")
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
