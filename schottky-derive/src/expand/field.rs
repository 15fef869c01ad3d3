//! The pieces of code for one field.

use crate::{
    attr::Named,
    model::{Field, Key},
    tokens::{mentions, with_static_lifetimes},
};
use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::{LitStr, Type, spanned::Spanned};

/// A field, and the codec that its attributes choose.
pub struct Coded<'a> {
    pub field: &'a Field<'a>,
    pub codec: TokenStream,
    /// The codec of the text itself, under any `via`.
    pub collated: Option<TokenStream>,
    pub is_generic: bool,
    needs_no_placement: bool,
}

impl<'a> Coded<'a> {
    pub fn new(key: &Key, field: &'a Field<'a>, check_placement: bool) -> Self {
        let Field { ty, attrs, .. } = field;
        let collated = attrs.collate.as_ref().map(|_| {
            let (collation, deterministic) = (collation_type(field), attrs.nondeterministic.is_none());
            quote!(__p::Collated<#collation, #deterministic>)
        });
        let mut codec = collated.clone().unwrap_or_else(|| quote!(__p::Plain));
        if let Some(Named { value: stored, .. }) = &attrs.via {
            let is_option = match key.in_constant(ty) {
                Some(ty) => quote!({
                    use __p::NotOption as _;
                    <__p::IsOption<#ty>>::ANSWER
                }),
                None => is_spelt_option(field.written_type).into_token_stream(),
            };
            codec = quote!(__p::Via<#stored, #codec, #is_option>);
        }
        let is_generic = key.has_type_parameter_in(&quote!(#ty #codec));
        Self { field, codec, collated, is_generic, needs_no_placement: check_placement && attrs.nulls_first.is_none() }
    }

    fn type_span(&self) -> Span {
        self.field.written_type.span()
    }

    /// `<Type as Field<Codec>>`
    pub fn as_field(&self) -> TokenStream {
        let (ty, codec) = (&self.field.ty, &self.codec);
        quote!(<#ty as __p::Field<#codec>>)
    }

    /// The predicates that a generic field needs.
    pub fn bounds(&self, key: &Key, all: &[Self]) -> TokenStream {
        let (ty, codec, as_field) = (&self.field.ty, &self.codec, self.as_field());
        // The compiler cannot choose between bounds that differ only in lifetimes, so bound the parameters instead.
        let spellings = |ty: &TokenStream| (with_static_lifetimes(ty).to_string(), ty.to_string());
        let (shape, spelling) = spellings(ty);
        if all.iter().map(|other| spellings(&other.field.ty)).any(|other| other.0 == shape && other.1 != spelling) {
            let parameters = key.generics.type_params().map(|parameter| &parameter.ident);
            let used = parameters.filter(|&parameter| mentions(ty, &|ident| ident == parameter));
            return quote!(#(#used: __p::NotNullField,)*);
        }
        let placement = self.needs_no_placement.then(|| quote!(#as_field::Presence: __p::NeedsNoPlacement,));
        quote!(#ty: __p::Field<#codec>, #placement)
    }

    /// The type that names this field's collation, if it has one. The runtime checks the name.
    pub fn collation(&self) -> Option<TokenStream> {
        let (name, ty) = (&self.field.attrs.collate.as_ref()?.value, collation_type(self.field));
        Some(quote_spanned!(name.span()=> __p::collation!(#ty, #name);))
    }

    pub fn order(&self) -> TokenStream {
        let is_set = |flag: &Option<Named<bool>>| flag.as_ref().is_some_and(|flag| flag.value);
        match (is_set(&self.field.attrs.descending), is_set(&self.field.attrs.nulls_first)) {
            (false, true) => quote!(__p::Order::AscNullsFirst),
            (false, false) => quote!(__p::Order::AscNullsLast),
            (true, true) => quote!(__p::Order::DescNullsFirst),
            (true, false) => quote!(__p::Order::DescNullsLast),
        }
    }

    pub fn literal(&self) -> TokenStream {
        literal(&self.field.attrs)
    }

    /// Its nullability and layout.
    pub fn element(&self) -> TokenStream {
        let as_field = self.as_field();
        let attrs = &self.field.attrs;
        let Some(first) = attrs.producer.as_ref().or(attrs.version.as_ref()) else { return quote!(#as_field::ELEMENT) };
        let [producer, version] = [&attrs.producer, &attrs.version].map(|text: &Option<Named<LitStr>>| match text {
            Some(Named { value, .. }) => quote!(__p::Some(#value)),
            None => quote!(__p::None),
        });
        quote_spanned!(first.name.span()=> __p::Element::made_by(#as_field::ELEMENT, #producer, #version))
    }

    pub fn description(&self) -> TokenStream {
        let (name, literal, order, element) = (self.field.name(), self.literal(), self.order(), self.element());
        quote!(__p::FieldDescription { name: #name, literal: #literal, order: #order, element: #element })
    }

    /// The name under which a pattern binds it.
    pub fn binding(&self) -> Ident {
        format_ident!("__field{}", self.field.number)
    }

    /// The statements that write it from its binding.
    pub fn write(&self) -> TokenStream {
        let (as_field, binding, order) = (self.as_field(), self.binding(), self.order());
        let placement = self.needs_no_placement.then(|| {
            let presence = respan(quote!(#as_field::Presence), self.type_span(), &self.field.ty);
            quote!(__p::needs_no_placement::<#presence>();)
        });
        let literal = self
            .field
            .attrs
            .prefix
            .as_ref()
            .map(|Named { value, .. }| quote!(__p::write_literal(#value, __sink, __mask);));
        quote! {
            #placement
            #literal
            #as_field::write_field(#binding, __sink, __p::Style::new(#order, __mask));
        }
    }

    fn read_trait(&self) -> TokenStream {
        let (codec, number) = (&self.codec, proc_macro2::Literal::usize_unsuffixed(self.field.number));
        quote!(__p::ReadNth<'__de, __M, #codec, #number>)
    }

    pub fn read_bound(&self) -> TokenStream {
        let (ty, read_trait) = (&self.field.ty, self.read_trait());
        quote!(#ty: #read_trait,)
    }

    /// The statements that read it into its binding.
    pub fn read(&self) -> TokenStream {
        let (ty, read_trait, binding, order) = (&self.field.ty, self.read_trait(), self.binding(), self.order());
        let literal =
            self.field.attrs.prefix.as_ref().map(|Named { value, .. }| quote!(__reader.literal(#value, __mask)?;));
        quote! {
            #literal
            let #binding = <#ty as #read_trait>::read_nth(__reader, __mode, __p::Style::new(#order, __mask), __last_varying)?;
        }
    }
}

pub fn literal(attrs: &crate::attr::Attrs) -> TokenStream {
    attrs.prefix.as_ref().map_or_else(|| quote!(&[]), |prefix| prefix.value.to_token_stream())
}

fn collation_type(field: &Field) -> Ident {
    format_ident!("__Collation{}", field.number)
}

/// The only way to tell, for a type that a constant cannot mention.
fn is_spelt_option(ty: &Type) -> bool {
    match ty {
        Type::Group(group) => is_spelt_option(&group.elem),
        Type::Path(path) => path.path.segments.last().is_some_and(|last| last.ident == "Option"),
        _ => false,
    }
}

/// Makes `tokens` stretch over exactly the field's type, so that an error about them points there.
pub fn respan(tokens: TokenStream, start: Span, ty: &TokenStream) -> TokenStream {
    let mut tokens: Vec<_> = tokens.into_iter().collect();
    if let ([first, .., last], Some(end)) = (&mut tokens[..], ty.clone().into_iter().last()) {
        first.set_span(start);
        last.set_span(end.span());
    }
    tokens.into_iter().collect()
}
