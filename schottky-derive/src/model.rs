//! The type being derived, as the later stages need it. It keeps the user's syntax, for spans.

use crate::{
    attr::{AttachedTo, Attrs},
    diagnostics::Diagnostics,
    tokens::{generated, mentions, with_static_lifetimes, without_self},
};
use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote};
use syn::{Data, DeriveInput, Generics, Member, Type, Visibility, ext::IdentExt, spanned::Spanned};

pub struct Key<'a> {
    pub ident: &'a Ident,
    pub generics: &'a Generics,
    /// The type with its parameters.
    pub ty: TokenStream,
    pub attrs: Attrs,
    /// The words in `#[repr(..)]`.
    pub repr: Vec<Ident>,
    pub kind: Kind<'a>,
}

pub enum Kind<'a> {
    Struct(Fields<'a>),
    Enum(Vec<Variant<'a>>),
}

pub struct Variant<'a> {
    pub ident: &'a Ident,
    pub attrs: Attrs,
    pub discriminant: Option<TokenStream>,
    pub fields: Fields<'a>,
}

/// Those of a struct or of a variant.
#[derive(Default)]
pub struct Fields<'a> {
    pub stored: Vec<Field<'a>>,
    /// The `PhantomData`, which are no part of the key.
    pub phantoms: Vec<Field<'a>>,
}

pub struct Field<'a> {
    /// Counts from 0 through all of the type's stored fields, across variants.
    pub number: usize,
    pub member: Member,
    pub span: Span,
    pub visibility: TokenStream,
    pub written_type: &'a Type,
    /// The type, fit to stand outside the key's impls.
    pub ty: TokenStream,
    pub attrs: Attrs,
}

impl<'a> Key<'a> {
    pub fn new(input: &'a DeriveInput, diagnostics: &mut Diagnostics) -> Self {
        let ident = &input.ident;
        let attrs = Attrs::read(&input.attrs, AttachedTo::Type, diagnostics);
        let parameters = input.generics.split_for_impl().1;
        let ty = quote!(#ident #parameters);
        let in_expressions = parameters.as_turbofish();
        let mut number = 0;
        let mut fields_of = |written: &'a syn::Fields, visibility: Option<&'a Visibility>, diagnostics: &mut _| {
            let mut fields = Fields::default();
            for (field, member) in written.iter().zip(written.members()) {
                let field = Field {
                    number,
                    span: field.ident.as_ref().map_or_else(|| field.ty.span(), Ident::span),
                    member,
                    visibility: generated(visibility.unwrap_or(&field.vis)),
                    written_type: &field.ty,
                    ty: without_self(field.ty.to_token_stream(), &quote!(#ident #in_expressions)),
                    attrs: Attrs::read(&field.attrs, AttachedTo::Field, diagnostics),
                };
                if field.is_spelt("PhantomData") && field.attrs.stored.is_none() {
                    fields.phantoms.push(field);
                } else {
                    fields.stored.push(field);
                    number += 1;
                }
            }
            fields
        };
        let kind = match &input.data {
            Data::Struct(data) => Kind::Struct(fields_of(&data.fields, None, diagnostics)),
            Data::Enum(data) => {
                let variant = |variant: &'a syn::Variant| {
                    let written = variant.discriminant.as_ref().map(|(_, value)| value.to_token_stream());
                    Variant {
                        ident: &variant.ident,
                        attrs: Attrs::read(&variant.attrs, AttachedTo::Variant, diagnostics),
                        discriminant: written.map(|value| without_self(value, &ident.to_token_stream())),
                        fields: fields_of(&variant.fields, Some(&input.vis), diagnostics),
                    }
                };
                Kind::Enum(data.variants.iter().map(variant).collect())
            }
            Data::Union(data) => {
                diagnostics.fatal(data.union_token.to_token_stream(), "a union cannot be a key; use an enum");
                Kind::Struct(Fields::default())
            }
        };
        Self { ident, generics: &input.generics, ty, attrs, repr: repr_of(input), kind }
    }

    /// The struct's fields, or each variant's.
    pub fn field_lists(&self) -> Vec<&Fields<'a>> {
        match &self.kind {
            Kind::Struct(fields) => vec![fields],
            Kind::Enum(variants) => variants.iter().map(|variant| &variant.fields).collect(),
        }
    }

    /// Every stored field, of every variant.
    pub fn fields(&self) -> Vec<&Field<'a>> {
        self.field_lists().into_iter().flat_map(|fields| &fields.stored).collect()
    }

    pub fn phantoms(&self) -> Vec<&Field<'a>> {
        self.field_lists().into_iter().flat_map(|fields| &fields.phantoms).collect()
    }

    /// Whether its values count toward the limit on recursion. A transparent type is only its field.
    pub fn is_recursive(&self) -> bool {
        self.attrs.recursive.is_some() && self.attrs.transparent.is_none()
    }

    /// The one field of a transparent newtype.
    pub fn transparent_field(&self) -> Option<&Field<'a>> {
        match (&self.attrs.transparent, &self.kind) {
            (Some(_), Kind::Struct(fields)) if fields.stored.len() == 1 => fields.stored.first(),
            _ => None,
        }
    }

    pub fn has_type_parameter_in(&self, tokens: &TokenStream) -> bool {
        mentions(tokens, &|ident| self.generics.type_params().any(|parameter| parameter.ident == *ident))
    }

    /// `tokens` in a form that can stand in a constant of their own, unless they depend on a type or const parameter.
    pub fn in_constant(&self, tokens: &TokenStream) -> Option<TokenStream> {
        let is_const_parameter =
            |ident: &Ident| self.generics.const_params().any(|parameter| parameter.ident == *ident);
        (!self.has_type_parameter_in(tokens) && !mentions(tokens, &is_const_parameter))
            .then(|| with_static_lifetimes(tokens))
    }
}

impl Field<'_> {
    /// Whether its type is written with this name. An alias hides that, so it is for where traits cannot tell.
    pub fn is_spelt(&self, name: &str) -> bool {
        let mut ty = self.written_type;
        while let Type::Group(group) = ty {
            ty = &group.elem;
        }
        matches!(ty, Type::Path(path) if path.path.segments.last().is_some_and(|last| last.ident == name))
    }

    /// The name in a description: `type` for `r#type`, and `0` in a tuple.
    pub fn name(&self) -> String {
        match &self.member {
            Member::Named(ident) => ident.unraw().to_string(),
            Member::Unnamed(index) => index.index.to_string(),
        }
    }

    /// What the names of its methods start with.
    pub fn method_stem(&self) -> String {
        match &self.member {
            Member::Named(_) => self.name(),
            Member::Unnamed(index) => format!("_{}", index.index),
        }
    }
}

fn repr_of(input: &DeriveInput) -> Vec<Ident> {
    let lists = input.attrs.iter().filter(|attribute| attribute.path().is_ident("repr"));
    let tokens = lists.filter_map(|attribute| attribute.meta.require_list().ok()).flat_map(|list| list.tokens.clone());
    tokens.filter_map(|token| if let proc_macro2::TokenTree::Ident(word) = token { Some(word) } else { None }).collect()
}
