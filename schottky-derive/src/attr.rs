//! Reads `#[key(..)]`.

use crate::diagnostics::Diagnostics;
use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::quote;
use syn::{
    Attribute, LitByteStr, LitStr, Path, Token, Type,
    ext::IdentExt,
    parse::{Parse, ParseStream},
};

#[derive(Clone, Copy, PartialEq)]
pub enum AttachedTo {
    Type,
    Variant,
    Field,
}

const ON_TYPES: &[&str] = &["prefix", "compact", "fixed", "recursive", "transparent", "crate"];
const ON_FIELDS: &[&str] = &[
    "asc",
    "desc",
    "nulls_first",
    "nulls_last",
    "prefix",
    "collate",
    "nondeterministic",
    "fixed",
    "raw",
    "with",
    "via",
    "producer",
    "version",
    "was",
];

/// An attribute's name as it was written, for errors to point at, and its value.
pub struct Named<T> {
    pub name: Ident,
    pub value: T,
}

/// Constant bytes.
pub enum Literal {
    Written(LitByteStr),
    Constant(Path),
}

impl Parse for Literal {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        if input.peek(LitByteStr) { input.parse().map(Self::Written) } else { input.parse().map(Self::Constant) }
    }
}

#[derive(Default)]
pub struct Attrs {
    pub descending: Option<Named<bool>>,
    pub nulls_first: Option<Named<bool>>,
    pub literal: Option<Named<Literal>>,
    pub compact: Option<Named<()>>,
    pub fixed: Option<Named<()>>,
    pub raw: Option<Named<()>>,
    pub recursive: Option<Named<()>>,
    pub collate: Option<Named<LitStr>>,
    pub nondeterministic: Option<Named<()>>,
    /// `via` or `with`.
    pub stored: Option<Named<Type>>,
    pub producer: Option<Named<LitStr>>,
    pub version: Option<Named<LitStr>>,
    /// Each `was`, of which there may be several.
    pub former_names: Vec<Named<LitStr>>,
    pub transparent: Option<Named<()>>,
    pub runtime: Option<Named<Path>>,
}

impl Attrs {
    pub fn is_descending(&self) -> bool {
        self.descending.as_ref().is_some_and(|flag| flag.value)
    }

    /// The former names as a slice, spelt as in a description: `type` for `r#type`.
    pub fn former_names(&self) -> TokenStream {
        let names = self.former_names.iter().map(|was| was.value.value().trim_start_matches("r#").to_owned());
        quote!(&[#(#names),*])
    }

    pub fn read(attributes: &[Attribute], attached_to: AttachedTo, diagnostics: &mut Diagnostics) -> Self {
        let mut attrs = Self::default();
        for attribute in attributes.iter().filter(|attribute| attribute.path().is_ident("key")) {
            if attribute.meta.require_list().is_err() {
                diagnostics.error(&attribute.meta, "`key` takes a list in parentheses, such as `#[key(desc)]`");
            } else if let Err(error) =
                attribute.parse_args_with(|input: ParseStream| attrs.list(input, attached_to, diagnostics))
            {
                diagnostics.push_fatal(error);
            }
        }
        attrs
    }

    fn list(&mut self, input: ParseStream, attached_to: AttachedTo, diagnostics: &mut Diagnostics) -> syn::Result<()> {
        while !input.is_empty() {
            let name = input
                .call(Ident::parse_any)
                .map_err(|error| syn::Error::new(error.span(), "expected the name of an attribute, such as `desc`"))?;
            match misplaced(&name.to_string(), attached_to) {
                Some(message) => {
                    diagnostics.error(&name, message);
                    skip_to_comma(input)?;
                }
                None => Item { name, input, diagnostics }.store_in(self)?,
            }
            if !input.is_empty() {
                input.parse::<Token![,]>()?;
            }
        }
        Ok(())
    }
}

fn skip_to_comma(input: ParseStream) -> syn::Result<TokenStream> {
    std::iter::from_fn(|| (!input.is_empty() && !input.peek(Token![,])).then(|| input.parse::<TokenTree>())).collect()
}

/// Why `name` cannot stand in this place.
fn misplaced(name: &str, attached_to: AttachedTo) -> Option<String> {
    let allowed = match attached_to {
        AttachedTo::Type => ON_TYPES,
        AttachedTo::Field => ON_FIELDS,
        AttachedTo::Variant if name == "was" => return None,
        AttachedTo::Variant => {
            return Some("a variant takes only `was`: put the rest on its fields, and set its rank with `= 5`".into());
        }
    };
    if allowed.contains(&name) {
        None
    } else if name == "was" {
        Some("`was` is for a field or a variant, since a type's name is free to change; remove it".into())
    } else if ON_FIELDS.contains(&name) {
        Some(format!("`{name}` belongs on a field; move it there"))
    } else if ON_TYPES.contains(&name) {
        Some(format!("`{name}` belongs on the type; move it there"))
    } else {
        Some(format!("unknown attribute `{name}`; write one of `{}`", allowed.join("`, `")))
    }
}

/// One attribute, of which the name has been read.
struct Item<'a> {
    name: Ident,
    input: ParseStream<'a>,
    diagnostics: &'a mut Diagnostics,
}

impl Item<'_> {
    fn store_in(self, attrs: &mut Attrs) -> syn::Result<()> {
        match self.name.to_string().as_str() {
            "asc" => self.flag(&mut attrs.descending, false),
            "desc" => self.flag(&mut attrs.descending, true),
            "nulls_first" => self.flag(&mut attrs.nulls_first, true),
            "nulls_last" => self.flag(&mut attrs.nulls_first, false),
            "nondeterministic" => self.flag(&mut attrs.nondeterministic, ()),
            "transparent" => self.flag(&mut attrs.transparent, ()),
            "compact" => self.flag(&mut attrs.compact, ()),
            "fixed" => self.flag(&mut attrs.fixed, ()),
            "raw" => self.flag(&mut attrs.raw, ()),
            "recursive" => self.flag(&mut attrs.recursive, ()),
            "prefix" => self.value(&mut attrs.literal, "a byte string or the name of a constant", "b\"f\""),
            "collate" => self.value(&mut attrs.collate, "a name in quotes", "\"uca1400_ai_ci\""),
            "producer" => self.value(&mut attrs.producer, "a string", "\"postgres\""),
            "version" => self.value(&mut attrs.version, "a string", "\"18\""),
            "was" => {
                let mut was = None;
                self.value(&mut was, "the former name in quotes", "\"from\"").map(|()| attrs.former_names.extend(was))
            }
            "via" => self.value(&mut attrs.stored, "a type, without quotes", "u64"),
            "with" => self.value(&mut attrs.stored, "an adapter's type, without quotes", "schottky::adapters::AsText"),
            _ => self.value(&mut attrs.runtime, "a path, without quotes", "::my_schottky"),
        }
    }

    fn flag<T>(self, slot: &mut Option<Named<T>>, value: T) -> syn::Result<()> {
        if self.input.peek(Token![=]) || self.input.peek(syn::token::Paren) {
            let message = format!("`{0}` takes no value; write `{0}` alone", self.name);
            self.diagnostics.error(skip_to_comma(self.input)?, message);
        }
        self.set(slot, value);
        Ok(())
    }

    fn value<T: Parse>(self, slot: &mut Option<Named<T>>, kind: &str, example: &str) -> syn::Result<()> {
        let message = format!("`{0}` takes {kind}, as in `{0} = {example}`", self.name);
        self.input.parse::<Token![=]>().map_err(|_| syn::Error::new(self.name.span(), &message))?;
        let span = if self.input.is_empty() { self.name.span() } else { self.input.span() };
        let value = self.input.parse().map_err(|_| syn::Error::new(span, &message))?;
        self.set(slot, value);
        Ok(())
    }

    fn set<T>(self, slot: &mut Option<Named<T>>, value: T) {
        let Self { name, diagnostics, .. } = self;
        match slot {
            None => *slot = Some(Named { name, value }),
            Some(first) if first.name == name => diagnostics.error(&name, format!("`{name}` is given twice; keep one")),
            Some(first) => diagnostics.error(&name, format!("`{name}` contradicts `{}`; keep one of them", first.name)),
        }
    }
}
