//! Reads `#[table(..)]` and `#[index(..)]`.

use proc_macro2::{Ident, TokenStream, TokenTree};
use syn::{
    Attribute, Error, Expr, LitInt, LitStr, Path, Result, Token, Type,
    ext::IdentExt,
    parenthesized,
    parse::{Parse, ParseStream},
    token::Paren,
};

#[derive(Default)]
pub struct TableAttr {
    pub name: Option<LitStr>,
    pub key: Option<KeyAttr>,
    pub former_names: Vec<LitStr>,
    /// Fields and indexes, by the names that the store knows.
    pub removed: Vec<LitStr>,
    pub runtime: Option<Path>,
}

/// `Name(column, ..)` and, for an index, the options after it.
pub struct KeyAttr {
    pub name: Ident,
    pub columns: Vec<ColumnAttr>,
    pub unique: Option<Ident>,
    pub filter: Option<Expr>,
    pub version: Option<u32>,
}

pub struct ColumnAttr {
    pub name: Ident,
    pub each: Option<Ident>,
    /// What stands between the commas of `#[key(..)]`.
    pub options: Vec<TokenStream>,
    pub computed: Option<(Type, Expr)>,
}

/// Stores what `read` gives, unless the option `name` was given before.
fn once<T>(slot: &mut Option<T>, name: &Ident, read: Result<T>) -> Result<()> {
    match slot.replace(read?) {
        Some(_) => Err(Error::new(name.span(), format!("`{name}` is given twice; keep one"))),
        None => Ok(()),
    }
}

/// Reads `= value`.
fn value<T: Parse>(input: ParseStream, name: &Ident, kind: &str, example: &str) -> Result<T> {
    let usage = format!("`{name}` takes {kind}, as in `{name} = {example}`");
    input.parse::<Token![=]>().and_then(|_| input.parse()).map_err(|_| Error::new(name.span(), usage))
}

/// Calls `item` until the input ends, with commas between.
fn list(input: ParseStream, mut item: impl FnMut(ParseStream) -> Result<()>) -> Result<()> {
    while !input.is_empty() {
        item(input)?;
        if !input.is_empty() {
            input.parse::<Token![,]>()?;
        }
    }
    Ok(())
}

impl TableAttr {
    pub fn read(&mut self, input: ParseStream) -> Result<()> {
        list(input, |input| {
            let option = input.call(Ident::parse_any)?;
            match option.to_string().as_str() {
                "name" => once(&mut self.name, &option, value(input, &option, "a string", "\"issues\"")),
                "was" => value(input, &option, "a string", "\"tickets\"").map(|name| self.former_names.push(name)),
                "crate" => once(&mut self.runtime, &option, value(input, &option, "a path", "::my_tables")),
                "key" if input.parse::<Token![=]>().is_ok() => once(&mut self.key, &option, KeyAttr::columns(input)),
                "key" => Err(Error::new(option.span(), "`key` takes a name and fields, as in `key = IssueKey(id)`")),
                "removed" if input.peek(Paren) => {
                    let names;
                    parenthesized!(names in input);
                    list(&names, |input| removed_name(input).map(|name| self.removed.push(name)))
                }
                "removed" => Err(Error::new(option.span(), "`removed` takes a list, as in `removed(note, ByCost)`")),
                _ => Err(unknown(&option, "`name`, `key`, `was`, `removed`, `crate`")),
            }
        })
    }
}

/// A serde name need not be an identifier, so it may be in quotes.
fn removed_name(input: ParseStream) -> Result<LitStr> {
    if input.peek(LitStr) {
        return input.parse();
    }
    input.call(Ident::parse_any).map(|name| LitStr::new(&name.unraw().to_string(), name.span()))
}

fn unknown(option: &Ident, known: &str) -> Error {
    Error::new(option.span(), format!("unknown option `{option}`; write one of {known}"))
}

impl KeyAttr {
    fn columns(input: ParseStream) -> Result<Self> {
        if !input.peek(syn::Ident) || !input.peek2(Paren) {
            return Err(input.error("expected a name for the key and then its fields, as in `ByOwner(tenant, owner)`"));
        }
        let (name, mut columns) = (input.parse()?, Vec::new());
        let inside;
        parenthesized!(inside in input);
        list(&inside, |input| input.parse().map(|column| columns.push(column)))?;
        Ok(Self { name, columns, unique: None, filter: None, version: None })
    }

    pub fn index(input: ParseStream) -> Result<Self> {
        let mut index = Self::columns(input)?;
        if !input.is_empty() {
            input.parse::<Token![,]>()?;
        }
        list(input, |input| {
            let option = input.call(Ident::parse_any)?;
            match option.to_string().as_str() {
                "unique" => once(&mut index.unique, &option, Ok(option.clone())),
                "filter" => once(&mut index.filter, &option, value(input, &option, "an expression", "self.is_open")),
                "version" => {
                    let number = value::<LitInt>(input, &option, "a number", "2").and_then(|n| n.base10_parse());
                    once(&mut index.version, &option, number)
                }
                _ => Err(unknown(&option, "`unique`, `filter`, `version`")),
            }
        })?;
        Ok(index)
    }
}

impl Parse for ColumnAttr {
    fn parse(input: ParseStream) -> Result<Self> {
        let (mut each, mut options) = (None, Vec::new());
        for attribute in input.call(Attribute::parse_outer)? {
            match (attribute.path().get_ident(), &attribute.meta) {
                (Some(word), syn::Meta::Path(_)) if word == "each" => once(&mut each, word, Ok(word.clone()))?,
                (Some(word), syn::Meta::List(_)) if word == "key" => attribute
                    .parse_args_with(|input: ParseStream| list(input, |input| key_option(input, &mut options)))?,
                _ => return Err(Error::new_spanned(attribute, "a key's field takes only `#[key(..)]` and `#[each]`")),
            }
        }
        let name: Ident = input.parse().map_err(|_| input.error("expected the name of one of the row's fields"))?;
        if input.is_empty() || input.peek(Token![,]) {
            return Ok(Self { name, each, options, computed: None });
        }
        let computed = || {
            input.parse::<Token![:]>()?;
            let ty = input.parse()?;
            input.parse::<Token![=]>()?;
            Ok((ty, input.parse()?))
        };
        let usage = "a field is one of the row's, or is computed, as in `length: u32 = self.title.len() as u32`; \
                     its options go in front, as in `#[key(desc)] created`";
        let computed = computed().map_err(|_: Error| Error::new(name.span(), usage))?;
        Ok(Self { name, each, options, computed: Some(computed) })
    }
}

/// Takes one option of `#[key(..)]` as it stands. `OrderedKey` judges it.
fn key_option(input: ParseStream, options: &mut Vec<TokenStream>) -> Result<()> {
    let (mut tokens, mut open_angles) = (TokenStream::new(), 0_usize);
    while !input.is_empty() && (open_angles > 0 || !input.peek(Token![,])) {
        open_angles += usize::from(input.peek(Token![<]));
        open_angles = open_angles.saturating_sub(usize::from(input.peek(Token![>])));
        tokens.extend([input.parse::<TokenTree>()?]);
    }
    options.push(tokens);
    Ok(())
}
