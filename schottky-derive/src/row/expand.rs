//! Emits a struct for each key, and the row's constant declaration. The runtime writes every byte.

use super::{
    model::{Column, Formula, Key, Table, nullable_in_unique, short_spelling},
    serde::Stored,
};
use crate::tokens::spelling;
use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::{ext::IdentExt, spanned::Spanned};

pub fn expand(table: &Table) -> TokenStream {
    let Table { input, name, former_names, removed, runtime, fields, keys } = table;
    let (row, primary) = (&input.ident, &keys[0].name);
    let structs = keys.iter().enumerate().map(|(number, key)| key_struct(table, number, key));
    let impls = keys.iter().enumerate().map(|(number, key)| key_impls(table, number, key));
    let declarations = keys.iter().map(declaration);
    let (numbers, names) = (0..keys.len(), keys.iter().map(|key| &key.name));
    let fields = fields.iter().filter(|field| field.stored.skip.is_none()).map(|field| {
        let Stored { name, aliases, reader, .. } = &field.stored;
        let mut ty = short_spelling(&field.ty.to_token_stream());
        ty.extend(reader.iter().map(|path| format!(" with {path}")));
        quote!(__p::Field { name: #name, aliases: &[#(#aliases),*], ty: #ty })
    });
    quote! {
        #(#structs)*

        const _: () = {
            use #runtime::__private as __p;
            #(#impls)*

            #[automatically_derived]
            impl #runtime::Row for #row {
                type Key = #primary;

                fn __declaration() -> &'static __p::Declaration {
                    static __DECLARATION: __p::Declaration = __p::Declaration {
                        name: #name,
                        former_names: &[#(#former_names),*],
                        removed: &[#(#removed),*],
                        fields: &[#(#fields),*],
                        keys: &[#(#declarations),*],
                        cache: __p::Cache::new(),
                    };
                    &__DECLARATION
                }

                #[inline]
                fn __write_keys(&self, __number: __p::usize, __keys: &mut __p::KeyWriter<'_>) -> __p::Written {
                    match __number {
                        #(#numbers => <Self as __p::KeysOf<#names>>::write(self, __keys),)*
                        _ => __p::Ok(()),
                    }
                }
            }
        };
    }
}

fn column_type(table: &Table, Column { ty, each, .. }: &Column) -> TokenStream {
    let runtime = &table.runtime;
    if each.is_some() { quote!(<#ty as #runtime::__private::Each>::Element) } else { ty.clone() }
}

fn key_struct(table: &Table, number: usize, Key { name, columns, .. }: &Key) -> TokenStream {
    let (runtime, row, visibility) = (&table.runtime, &table.input.ident, &table.input.vis);
    let summary = format!("{} of [`{row}`].", if number == 0 { "The primary key" } else { "An index" });
    let fields = columns.iter().map(|column @ Column { name, options, .. }| {
        let (ty, summary) = (column_type(table, column), format!("The row's `{}`.", name.unraw()));
        quote!(#[doc = #summary] #[key(#(#options),*)] #visibility #name: #ty)
    });
    quote! {
        #[doc = #summary]
        #[derive(#runtime::__private::schottky::OrderedKey)]
        #[key(compact, crate = #runtime::__private::schottky)]
        #[allow(dead_code)]
        #visibility struct #name { #(#fields),* }
    }
}

fn key_impls(table: &Table, number: usize, key: &Key) -> TokenStream {
    let (runtime, row, name) = (&table.runtime, &table.input.ident, &key.name);
    let fields: Vec<_> = key.columns.iter().map(|column| &column.name).collect();
    let types = key.columns.iter().map(|column| column_type(table, column));
    let unique = key.is_unique.then(|| quote!(#[automatically_derived] impl #runtime::UniqueKey for #name {}));
    // An alias hides an `Option` from the check of its spelling.
    let not_nullable = key.columns.iter().enumerate().filter(|_| key.is_unique && number > 0).map(|(at, column)| {
        let message = nullable_in_unique(&column.name);
        quote_spanned!(column.name.span()=> const _: () = ::core::assert!(!__p::is_nullable::<#name>(#at), #message);)
    });
    let write = write(key);
    quote! {
        #[automatically_derived]
        impl #runtime::TableKey for #name {
            type Row = #row;
            const __NUMBER: __p::usize = #number;
        }

        #[automatically_derived]
        impl __p::KeysOf<#name> for #row {
            #write
        }

        #unique
        #(#not_nullable)*
        __p::plain_traits!(#name { #(#fields: #types),* });
    }
}

/// The function that writes a row's keys of one type, from references to its fields.
fn write(Key { name, columns, filter, .. }: &Key) -> TokenStream {
    // Inside a macro of the user's, only their own `self` is the one that their expressions mean.
    let formulas = filter.iter().chain(columns.iter().map(|column| &column.value));
    let this = formulas.filter_map(|formula| find_self(formula.expression.clone()?)).next();
    let this = this.unwrap_or_else(|| Ident::new("self", Span::call_site()));
    let filter = filter.iter().filter_map(|filter| filter.expression.as_ref());

    let (mut values, mut parts, mut each) = (Vec::new(), quote!(()), None);
    for (at, Column { name, source, ty, value, each: is_each, .. }) in columns.iter().enumerate().rev() {
        let binding = format_ident!("__value{at}");
        values.push(match &value.expression {
            Some(expression) => quote!(let #binding: #ty = #expression; let #binding = &#binding;),
            None => quote!(let #binding = &#this.#source;),
        });
        parts = quote!((__columns.#name.__part(#binding), #parts));
        if is_each.is_some() {
            each = Some(quote_spanned!(ty.span()=> for #binding in <#ty as __p::Each>::elements(#binding)));
        }
    }
    let values = values.iter().rev();
    quote! {
        #[inline]
        fn write(&#this, __keys: &mut __p::KeyWriter<'_>) -> __p::Written {
            #(
                let __is_indexed: __p::bool = #filter;
                if !__is_indexed {
                    return __p::Ok(());
                }
            )*
            #(#values)*
            let __columns = __p::schottky::Query::<#name>::columns();
            #each {
                __keys.push::<#name>(&#parts)?;
            }
            __p::Ok(())
        }
    }
}

fn find_self(tokens: TokenStream) -> Option<Ident> {
    tokens.into_iter().find_map(|token| match token {
        TokenTree::Ident(ident) if ident == "self" => Some(ident),
        TokenTree::Group(group) => find_self(group.stream()),
        _ => None,
    })
}

fn formula(Formula { expression, reads }: &Formula, conversion: &[String]) -> TokenStream {
    let text = expression.iter().map(spelling).chain(conversion.iter().cloned()).collect::<Vec<_>>().join(" , ");
    quote!(__p::Formula { text: #text, reads: &[#(#reads),*] })
}

fn option(value: Option<TokenStream>) -> TokenStream {
    value.map_or_else(|| quote!(__p::None), |value| quote!(__p::Some(#value)))
}

fn declaration(key: &Key) -> TokenStream {
    let Key { name, columns, is_unique, filter, version, row_key_columns } = key;
    let (text, count) = (name.unraw().to_string(), columns.len());
    let filter = option(filter.as_ref().map(|filter| formula(filter, &[])));
    let formulas = columns.iter().map(|column| formula(&column.value, &column.options_named(&["with", "via"])));
    let each = option(columns.iter().enumerate().find(|(_, column)| column.each.is_some()).map(|(at, column)| {
        let ty = &column.ty;
        quote! {{
            use __p::NotOption as _;
            __p::EachColumn {
                position: #at,
                is_option: <__p::IsOption<#ty>>::ANSWER,
                copy: |entry, out| __p::append_fields_of::<#name, #count>(entry, &[#at], out),
            }
        }}
    }));
    let row_key =
        option(row_key_columns.as_ref().map(
            |at| quote!((&[#(#at),*], |entry, out| __p::append_fields_of::<#name, #count>(entry, &[#(#at),*], out))),
        ));
    quote! {
        __p::KeyDeclaration {
            name: #text,
            schema: __p::Schema::of::<#name>,
            is_unique: #is_unique,
            version: #version,
            columns: &[#(#formulas),*],
            filter: #filter,
            each: #each,
            row_key: #row_key,
            show: |key| {
                #[allow(unused_imports)]
                use __p::Unshown as _;
                <__p::Shown<#name>>::text(key)
            },
        }
    }
}
