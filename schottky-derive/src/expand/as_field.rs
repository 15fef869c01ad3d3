//! The impls that make the type a field of other keys.

use super::{Coded, Context, phantoms};
use proc_macro2::{Ident, TokenStream};
use quote::{quote, quote_spanned};

/// What differs between a nested key and a transparent newtype.
struct Body {
    layout: TokenStream,
    presence: TokenStream,
    write: TokenStream,
    other_items: TokenStream,
    read_bound: TokenStream,
    read: TokenStream,
    stem_bound: TokenStream,
    /// Whether a stem holds all the literals, and the functions for its side and for writing it.
    stem: [TokenStream; 3],
    other_impls: Option<TokenStream>,
}

pub fn expand(context: &Context) -> TokenStream {
    let Context { key, field_bounds, .. } = context;
    let body =
        if key.transparent_field().is_some() { transparent(context, &context.coded[0]) } else { nested(context) };
    let Body {
        layout,
        presence,
        write,
        other_items,
        read_bound,
        read,
        stem_bound,
        stem: [fixes_literals, side, write_stem],
        other_impls,
    } = body;
    let (ty, plain_impl, decoding_impl) = (&key.ty, context.plain_impl(), context.decoding_impl());
    let stem_impl = context.impl_with(quote!(), quote!(__A));
    let check = key.in_constant(ty).map(|ty| check(context, &ty));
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
            fn read_field<__F: __p::Format>(
                __reader: &mut __p::Reader<'__de, __F>,
                __mode: &mut __M,
                __style: __p::Style,
            ) -> __p::Result<Self, __p::Fault> {
                #read
            }
        }

        #[automatically_derived]
        #stem_impl __p::Stem<__A> for #ty where #field_bounds #stem_bound {
            const FIXES_LITERALS: __p::bool = #fixes_literals;

            #[inline]
            fn stem_side(__stem: __A, __is_last: __p::bool) -> __p::Option<__p::Edge> {
                #side(__stem, __is_last)
            }

            #[inline]
            fn write_stem<__S: __p::Sink>(__stem: __A, __is_last: __p::bool, __sink: &mut __S, __style: __p::Style) {
                #write_stem(__stem, __is_last, __sink, __style);
            }
        }

        #other_impls
        #check
    }
}

/// Forces the description to be worked out, so that its mistakes show where it is derived. A generic type is checked
/// where it is used as a key, and so is the format of a transparent one, which may only ever be a field.
fn check(context: &Context, ty: &TokenStream) -> TokenStream {
    let span = context.key.ident.span();
    // With the user's span, a path would be open to the user's lints.
    let checked = match context.key.transparent_field() {
        Some(_) => {
            let layout = quote!(&<#ty as __p::Field>::LAYOUT);
            quote_spanned!(span=> __p::check_field(#layout))
        }
        None => {
            let arguments = quote!(&<#ty as __p::OrderedKey>::DESCRIPTION, __p::format_of::<#ty>());
            quote_spanned!(span=> __p::check_key(#arguments))
        }
    };
    let name = check_name(context);
    quote!(const #name: __p::usize = { #checked; 0 };)
}

/// A cycle through other types is the compiler's to report. All that it will show of ours is this name.
fn check_name(context: &Context) -> Ident {
    let span = proc_macro2::Span::call_site().located_at(context.key.ident.span());
    Ident::new("__IF_THIS_TYPE_CONTAINS_ITSELF_ADD_KEY_COMPACT_RECURSIVE", span)
}

/// `ty`, unless the check fails. The bounds for reading a cycle of types branch without end, and the compiler would
/// follow them for hours after it has reported the cycle. It stops at a type that is in error.
fn if_checked(context: &Context, ty: &TokenStream) -> TokenStream {
    let name = check_name(context);
    match context.key.in_constant(&context.key.ty) {
        Some(_) => quote!(<[(); #name] as __p::Checked<#ty>>::As),
        None => ty.clone(),
    }
}

fn nested(context: &Context) -> Body {
    let place = quote!(::core::concat!(::core::module_path!(), ":", ::core::line!(), ":", ::core::column!()));
    let checked = if_checked(context, &quote!(Self));
    let declares_literal =
        context.key.attrs.literal.is_some() || context.key.fields().iter().any(|field| field.attrs.literal.is_some());
    Body {
        layout: match context.key.is_recursive() {
            true => quote!(__p::Layout::Recursive(&const { __p::recursion::<Self>(#place, #declares_literal) })),
            false => quote!(<Self as __p::OrderedKey>::DESCRIPTION),
        },
        presence: quote!(__p::Required),
        write: quote!(__p::write_derived(self, __sink, __style)),
        other_items: quote!(),
        read_bound: quote!(#checked: __p::ReadFields<'__de, __M>,),
        read: quote!(__p::read_derived(__reader, __mode, __style)),
        stem_bound: quote!(__A: __p::Step<Key = Self>,),
        stem: [quote!(__p::step_fixes_literals::<__A>()), quote!(__p::step_side), quote!(__p::write_step)],
        other_impls: None,
    }
}

fn transparent(context: &Context, inner: &Coded) -> Body {
    let (ty, member, codec) = (&inner.field.ty, &inner.field.member, &inner.codec);
    let (as_field, description) = (inner.as_field(), inner.description());
    // Where it can, this goes through a constant: a public type's associated type may not name a private one.
    let presence = match context.key.in_constant(&as_field) {
        Some(as_field) => quote!(__p::Whole<{ <#as_field::Presence as __p::Presence>::NULLABLE }>),
        None => quote!(<#as_field::Presence as __p::Presence>::Wrapped),
    };
    let (phantoms, checked) = (phantoms(&context.key.field_lists()[0].phantoms), if_checked(context, ty));
    Body {
        layout: quote!(#description.layout),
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
        read_bound: quote!(#checked: __p::ReadField<'__de, __M, #codec>,),
        read: quote! {
            let __inner = <#ty as __p::ReadField<'__de, __M, #codec>>::read_field(__reader, __mode, __style)?;
            __p::Ok(Self { #member: __inner, #phantoms })
        },
        stem_bound: quote!(#ty: __p::Stem<__A, #codec>,),
        stem: [quote!(FIXES_LITERALS), quote!(stem_side), quote!(write_stem)]
            .map(|name| quote!(<#ty as __p::Stem<__A, #codec>>::#name)),
        other_impls: inner.is_plain().then(|| forward_text(context, inner)),
    }
}

/// A newtype around text can be collated, just where its field can.
fn forward_text(context: &Context, inner: &Coded) -> TokenStream {
    let (ty, bounds, inner, member) = (&context.key.ty, &context.field_bounds, &inner.field.ty, &inner.field.member);
    let plain_impl = context.plain_impl();
    quote! {
        #[automatically_derived]
        #plain_impl __p::Text for #ty where #bounds for<'__z> #inner: __p::Text {
            #[inline]
            fn as_text(&self) -> &__p::str {
                __p::Text::as_text(&self.#member)
            }
        }
    }
}
