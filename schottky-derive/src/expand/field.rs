//! The pieces of code for one field.

use crate::{
    attr::{Attrs, Literal, Named},
    model::{Field, Key},
};
use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::{LitStr, spanned::Spanned};

/// A field, and the codec that its attributes choose.
pub struct Coded<'a> {
    pub field: &'a Field<'a>,
    pub codec: TokenStream,
    pub is_generic: bool,
    pub needs_no_placement: bool,
    /// The type says `fixed`.
    all_fixed: bool,
}

impl<'a> Coded<'a> {
    pub fn new(key: &Key, field: &'a Field<'a>, check_placement: bool) -> Self {
        let Field { ty, attrs, .. } = field;
        let mut codec = quote!(__p::Plain);
        if attrs.collate.is_some() {
            let (collation, deterministic) = (collation_type(field), attrs.nondeterministic.is_none());
            codec = quote!(__p::Collated<#collation, #deterministic>);
        }
        if let Some(Named { name, value }) = &attrs.stored {
            let is_option = match key.in_constant(ty) {
                Some(ty) => quote!({
                    use __p::NotOption as _;
                    <__p::IsOption<#ty>>::ANSWER
                }),
                // The only way to tell, for a type that a constant cannot mention.
                None => field.is_spelt("Option").into_token_stream(),
            };
            let way = if name == "via" { quote!(Converted) } else { quote!(Adapted) };
            let value = crate::tokens::without_self(value.to_token_stream(), &key.ty);
            codec = quote!(__p::Via<__p::#way<#value>, #codec, #is_option>);
        }
        let is_generic = key.has_type_parameter_in(&quote!(#ty #codec));
        let needs_no_placement = check_placement && attrs.nulls_first.is_none();
        Self { field, codec, is_generic, needs_no_placement, all_fixed: key.attrs.fixed.is_some() }
    }

    pub fn is_plain(&self) -> bool {
        self.field.attrs.collate.is_none() && self.field.attrs.stored.is_none()
    }

    fn type_span(&self) -> Span {
        self.field.written_type.span()
    }

    /// `<Type as Field<Codec>>`
    pub fn as_field(&self) -> TokenStream {
        let (ty, codec) = (&self.field.ty, &self.codec);
        quote!(<#ty as __p::Field<#codec>>)
    }

    /// The type that names this field's collation, if it has one. The runtime checks the name.
    pub fn collation(&self) -> Option<TokenStream> {
        let (name, ty) = (&self.field.attrs.collate.as_ref()?.value, collation_type(self.field));
        Some(quote_spanned!(name.span()=> __p::collation!(#ty, #name);))
    }

    fn order(&self) -> TokenStream {
        let attrs = &self.field.attrs;
        match (attrs.is_descending(), attrs.nulls_first.as_ref().is_some_and(|flag| flag.value)) {
            (false, true) => quote!(__p::Order::AscNullsFirst),
            (false, false) => quote!(__p::Order::AscNullsLast),
            (true, true) => quote!(__p::Order::DescNullsFirst),
            (true, false) => quote!(__p::Order::DescNullsLast),
        }
    }

    /// Its style in `__frame`. The runtime heeds `fixed` only on integers.
    fn style(&self) -> TokenStream {
        let (order, attrs) = (self.order(), &self.field.attrs);
        let (fixed, raw) = (self.all_fixed || attrs.fixed.is_some(), attrs.raw.is_some());
        quote!(__frame.field(#order, #fixed, #raw))
    }

    /// Each option is a call with its attribute's span, which fails there if the field's type cannot have it.
    pub fn description(&self) -> TokenStream {
        let attrs = &self.field.attrs;
        let (name, literal, order, as_field) = (self.field.name(), literal(attrs), self.order(), self.as_field());
        let mut description = quote!(__p::FieldDescription::new(#name, #literal, #order, #as_field::ELEMENT));
        if !attrs.former_names.is_empty() {
            let former_names = attrs.former_names();
            description = quote!(#description.was(#former_names));
        }
        if self.all_fixed {
            description = quote!(#description.fixed_if_it_can_be());
        }
        for Named { name, .. } in [&attrs.fixed, &attrs.raw].into_iter().flatten() {
            description = quote_spanned!(name.span()=> __p::FieldDescription::#name(#description));
        }
        let Some(first) = attrs.producer.as_ref().or(attrs.version.as_ref()) else { return description };
        let [producer, version] = [&attrs.producer, &attrs.version].map(|text: &Option<Named<LitStr>>| match text {
            Some(Named { value, .. }) => quote!(__p::Some(#value)),
            None => quote!(__p::None),
        });
        quote_spanned!(first.name.span()=> __p::FieldDescription::made_by(#description, #producer, #version))
    }

    fn literal(&self) -> Option<TokenStream> {
        self.field.attrs.literal.is_some().then(|| literal(&self.field.attrs))
    }

    /// The name under which a pattern binds it.
    pub fn binding(&self) -> Ident {
        format_ident!("__field{}", self.field.number)
    }

    /// The statements that write it from its binding.
    pub fn write(&self) -> TokenStream {
        let (as_field, binding, style) = (self.as_field(), self.binding(), self.style());
        let placement = self.needs_no_placement.then(|| {
            let presence = respan(quote!(#as_field::Presence), self.type_span(), &self.field.ty);
            quote!(__p::needs_no_placement::<#presence>();)
        });
        let literal = self.literal().map(|literal| quote!(__frame.write_literal(#literal, __sink);));
        quote! {
            #placement
            #literal
            #as_field::write_field(#binding, __sink, #style);
        }
    }

    fn read_trait(&self, mode: &TokenStream) -> TokenStream {
        let (codec, number) = (&self.codec, proc_macro2::Literal::usize_unsuffixed(self.field.number));
        quote!(__p::ReadNth<'__de, #mode, #codec, #number>)
    }

    pub fn read_bound(&self, mode: &TokenStream) -> TokenStream {
        let (ty, read_trait) = (&self.field.ty, self.read_trait(mode));
        quote!(#ty: #read_trait,)
    }

    /// The statements that read it into its binding.
    pub fn read(&self) -> TokenStream {
        let (ty, read_trait, binding, style) =
            (&self.field.ty, self.read_trait(&quote!(_)), self.binding(), self.style());
        let literal = self.literal().map(|literal| quote!(__frame.read_literal(#literal, __reader)?;));
        quote! {
            #literal
            let #binding = <#ty as #read_trait>::read_nth(__reader, __mode, #style, __last_varying)?;
        }
    }
}

pub fn literal(attrs: &Attrs) -> TokenStream {
    match attrs.literal.as_ref().map(|literal| &literal.value) {
        None => quote!(&[]),
        Some(Literal::Written(bytes)) => bytes.to_token_stream(),
        // This makes a slice of an array, of a reference to one, or of a slice.
        Some(Literal::Constant(path)) => quote!(const { (&#path).split_at(0).1 }),
    }
}

fn collation_type(field: &Field) -> Ident {
    format_ident!("__Collation{}", field.number)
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
