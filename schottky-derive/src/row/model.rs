//! A row type and its keys, with each name resolved. A piece that is in error is reported and left out.

use super::{
    attr::{ColumnAttr, KeyAttr, TableAttr},
    serde::{self, Stored},
};
use crate::{diagnostics::Diagnostics, tokens::spelling};
use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote};
use syn::{Data, DeriveInput, Fields, LitStr, ext::IdentExt, parse::ParseStream};

/// Types that `#[each]` is refused on by their spelling. The compiler refuses the others, but once for each use of the column.
const SCALARS: &str = "String bool char f32 f64 i8 i16 i32 i64 i128 u8 u16 u32 u64 u128";

pub struct Table<'a> {
    pub input: &'a DeriveInput,
    pub name: LitStr,
    pub former_names: Vec<LitStr>,
    pub removed: Vec<LitStr>,
    pub runtime: TokenStream,
    pub fields: Vec<Field<'a>>,
    /// The primary key, and then the indexes.
    pub keys: Vec<Key>,
}

pub struct Field<'a> {
    pub ident: &'a Ident,
    pub ty: &'a syn::Type,
    pub stored: Stored,
}

pub struct Key {
    pub name: Ident,
    pub columns: Vec<Column>,
    pub is_unique: bool,
    pub filter: Option<Formula>,
    pub version: u32,
    /// The columns whose bytes, joined, are the primary key. Without them, an entry's value holds it.
    pub row_key_columns: Option<Vec<usize>>,
}

#[derive(Clone)]
pub struct Column {
    pub name: Ident,
    /// The name as written, which for a field of the row is that field's.
    pub source: Ident,
    pub each: Option<Ident>,
    pub options: Vec<TokenStream>,
    /// That of the value, which under `each` is the collection.
    pub ty: TokenStream,
    pub value: Formula,
}

/// What gives a column's value or a filter's answer.
#[derive(Clone)]
pub struct Formula {
    /// `None` for the row's field itself.
    pub expression: Option<TokenStream>,
    /// The serde names of the fields that it is seen to read.
    pub reads: Vec<String>,
}

impl Column {
    /// The options that have one of these names, in a form that can be compared and stored.
    pub fn options_named(&self, names: &[&str]) -> Vec<String> {
        let options: Vec<_> = self.options.iter().map(spelling).collect();
        let named = |name: &&str| options.iter().find(|option| option.split(' ').next() == Some(name)).cloned();
        names.iter().filter_map(named).collect()
    }

    fn has_value_of(&self, other: &Self) -> bool {
        let source = |Self { ty, value, .. }: &Self| (spelling(ty), value.expression.as_ref().map(spelling));
        self.each.is_none() && self.value.reads == other.value.reads && source(self) == source(other)
    }

    fn has_bytes_of(&self, other: &Self) -> bool {
        const NAMES: &[&str] =
            &["desc", "nulls_first", "prefix", "collate", "nondeterministic", "fixed", "raw", "with", "via"];
        self.has_value_of(other) && self.options_named(NAMES) == other.options_named(NAMES)
    }

    /// Whether rows that differ in the column `other` differ in this one too.
    fn tells_apart_as(&self, other: &Self) -> bool {
        let may_lose = !self.options_named(&["nondeterministic", "with", "via"]).is_empty();
        let form = |column: &Self| column.options_named(&["collate", "nondeterministic", "with", "via"]);
        self.has_value_of(other) && (!may_lose || form(self) == form(other))
    }
}

impl<'a> Table<'a> {
    pub fn new(input: &'a DeriveInput, diagnostics: &mut Diagnostics) -> Option<Self> {
        let fields = fields_of(input, diagnostics)?;
        let (mut table, mut indexes) = (TableAttr::default(), Vec::new());
        for attribute in &input.attrs {
            if attribute.path().is_ident("table") {
                let read = attribute.parse_args_with(|input: ParseStream| table.read(input));
                read.map_err(|error| diagnostics.push_fatal(error)).ok()?;
            } else if attribute.path().is_ident("index") {
                let index = attribute.parse_args_with(KeyAttr::index);
                indexes.extend(index.map_err(|error| diagnostics.push_fatal(error)).ok());
            }
        }
        let TableAttr { name: Some(name), key: Some(key), former_names, removed, runtime } = table else {
            let usage =
                "a row needs a table and a primary key, as in `#[table(name = \"issues\", key = IssueKey(id))]`";
            diagnostics.error(&input.ident, usage);
            return None;
        };
        let runtime = runtime.map_or_else(|| quote!(::schottky_table), ToTokens::into_token_stream);
        let mut table = Self { input, name, former_names, removed, runtime, fields, keys: Vec::new() };
        for key in [key].into_iter().chain(indexes) {
            table.add_key(key, diagnostics);
        }
        table.check_names(diagnostics);
        Some(table)
    }

    fn add_key(&mut self, KeyAttr { name, columns, unique, filter, version }: KeyAttr, diagnostics: &mut Diagnostics) {
        if name == self.input.ident || self.keys.iter().any(|key| key.name == name) {
            return diagnostics.error(&name, format!("each key becomes a struct, and `{name}` is taken; rename it"));
        }
        if columns.is_empty() {
            diagnostics.error(&name, format!("a key needs a field, as in `{name}(id)`"));
        }
        let filter = filter.map(|filter| self.formula(filter.into_token_stream(), diagnostics));
        let is_unique = unique.is_some() || self.keys.is_empty();
        let mut key =
            Key { name, columns: Vec::new(), is_unique, filter, version: version.unwrap_or(1), row_key_columns: None };
        for column in columns {
            match self.column(column, &key, diagnostics) {
                Ok(column) => key.columns.push(column),
                Err(error) => diagnostics.push_fatal(error),
            }
        }
        if !is_unique {
            key.end_with(&self.keys[0].columns);
        }
        self.keys.push(key);
    }

    fn column(&self, column: ColumnAttr, key: &Key, diagnostics: &mut Diagnostics) -> syn::Result<Column> {
        let ColumnAttr { name, mut each, mut options, computed } = column;
        if key.columns.iter().any(|other| other.name == name) {
            return Err(syn::Error::new(name.span(), format!("`{}` has `{name}` twice; keep one", key.name)));
        }
        let (ty, value) = match computed {
            Some((ty, value)) => (ty.into_token_stream(), self.formula(value.into_token_stream(), diagnostics)),
            None => {
                let field = self.field_read_as(&name, diagnostics).ok_or_else(|| {
                    let message = format!(
                        "`{}` has no field `{name}`; to compute it, write `{name}: Type = ..`",
                        self.input.ident
                    );
                    syn::Error::new(name.span(), message)
                })?;
                (field.ty.to_token_stream(), Formula { expression: None, reads: vec![field.stored.name.clone()] })
            }
        };
        if let Some(each) = &each {
            if self.keys.is_empty() {
                diagnostics.error(each, "a row has one primary key; remove `#[each]`");
            } else if key.columns.iter().any(|other| other.each.is_some()) {
                return Err(syn::Error::new(each.span(), "an index has one `#[each]` at most; make two indexes"));
            } else if SCALARS.split(' ').any(|scalar| scalar == short_spelling(&ty)) {
                let message =
                    format!("`#[each]` takes a collection or an `Option`, and `{name}` is neither; remove it");
                return Err(syn::Error::new(each.span(), message));
            }
        } else if key.is_unique && !self.keys.is_empty() && short_spelling(&ty).starts_with("Option <") {
            diagnostics.error(&name, nullable_in_unique(&name));
            options.retain(|option| !spelling(option).starts_with("nulls_"));
            each = Some(name.clone());
        }
        Ok(Column {
            source: name.clone(),
            name,
            each,
            options,
            ty: crate::tokens::without_self(ty, &self.input.ident.to_token_stream()),
            value,
        })
    }

    /// The field that a key names with `ident`. It must come back from the store as it went in.
    fn field_read_as(&self, ident: &Ident, diagnostics: &mut Diagnostics) -> Option<&Field<'a>> {
        let field = self.fields.iter().find(|field| field.ident.unraw() == ident.unraw())?;
        if let Some(skip) = &field.stored.skip {
            diagnostics
                .error(ident, format!("a key cannot read `{ident}`, since `{skip}` loses its value; remove `{skip}`"));
        }
        Some(field)
    }

    fn formula(&self, expression: TokenStream, diagnostics: &mut Diagnostics) -> Formula {
        let named = fields_named_in(expression.clone());
        let fields = named.iter().filter_map(|ident| self.field_read_as(ident, diagnostics));
        Formula { reads: fields.map(|field| field.stored.name.clone()).collect(), expression: Some(expression) }
    }

    fn check_names(&self, diagnostics: &mut Diagnostics) {
        if self.name.value().is_empty() {
            diagnostics.error(&self.name, "a table's name cannot be empty");
        }
        for former in self.former_names.iter().filter(|former| former.value() == self.name.value()) {
            diagnostics.error(former, "`was` takes an earlier name of the table, and this is its present one");
        }
        let stored = self.fields.iter().map(|field| &field.stored).filter(|stored| stored.skip.is_none());
        let fields = stored.flat_map(|stored| [&stored.name].into_iter().chain(&stored.aliases)).cloned();
        let present: Vec<_> = fields.chain(self.keys[1..].iter().map(|key| key.name.unraw().to_string())).collect();
        for removed in self.removed.iter().filter(|removed| present.contains(&removed.value())) {
            diagnostics.error(removed, format!("the row still has `{}`; delete it there or here", removed.value()));
        }
    }
}

impl Key {
    /// Adds what it takes of the primary key for no two rows to have the same entry.
    fn end_with(&mut self, primary: &[Column]) {
        for column in primary {
            if !self.columns.iter().any(|own| own.tells_apart_as(column)) {
                let mut name = column.name.clone();
                while self.columns.iter().any(|own| own.name == name) {
                    name = format_ident!("{}_key", name);
                }
                self.columns.push(Column { name, ..column.clone() });
            }
        }
        self.row_key_columns =
            primary.iter().map(|column| self.columns.iter().position(|own| own.has_bytes_of(column))).collect();
    }
}

pub fn nullable_in_unique(name: &Ident) -> String {
    format!("a unique index has no nullable field; write `#[each] {name}`, so that rows with `None` never collide")
}

fn fields_of<'a>(input: &'a DeriveInput, diagnostics: &mut Diagnostics) -> Option<Vec<Field<'a>>> {
    let Data::Struct(syn::DataStruct { fields: Fields::Named(fields), .. }) = &input.data else {
        diagnostics.error(&input.ident, "a row is a struct with named fields");
        return None;
    };
    if !input.generics.params.is_empty() {
        diagnostics
            .error(&input.generics, "a row owns its data and is one table, so it has no parameters; remove them");
        return None;
    }
    let rule = serde::naming_rule(&input.attrs, diagnostics);
    let field = |field: &'a syn::Field| {
        let is_ours =
            |attribute: &&syn::Attribute| ["table", "index"].iter().any(|name| attribute.path().is_ident(name));
        for misplaced in field.attrs.iter().filter(is_ours) {
            diagnostics.error(misplaced, "this belongs on the struct, as in `#[index(ByOwner(owner))]`; move it there");
        }
        let ident = field.ident.as_ref()?;
        Some(Field { ident, ty: &field.ty, stored: serde::stored(ident, &field.attrs, rule.as_deref(), diagnostics) })
    };
    Some(fields.named.iter().filter_map(field).collect())
}

/// Each `name` in a `self.name` that is not a call.
fn fields_named_in(tokens: TokenStream) -> Vec<Ident> {
    let tokens: Vec<_> = tokens.into_iter().collect();
    let named_at = |at: usize| match &tokens[at..] {
        [TokenTree::Group(group), ..] => fields_named_in(group.stream()),
        [_, _, _, TokenTree::Group(call), ..] if call.delimiter() == proc_macro2::Delimiter::Parenthesis => vec![],
        [TokenTree::Ident(this), TokenTree::Punct(dot), TokenTree::Ident(name), ..]
            if this == "self" && dot.as_char() == '.' =>
        {
            vec![name.clone()]
        }
        _ => vec![],
    };
    (0..tokens.len()).flat_map(named_at).collect()
}

/// A type's spelling without the paths of its names, so that it stays the same however they are imported.
pub fn short_spelling(ty: &TokenStream) -> String {
    let spelling = spelling(ty);
    let pieces: Vec<_> = spelling.split(": : ").collect();
    let without_last_name = |piece: &str| {
        piece.trim_end().trim_end_matches(|letter: char| letter.is_alphanumeric() || letter == '_').to_owned()
    };
    let (last, others) = pieces.split_last().expect("a split has a piece");
    others.iter().map(|piece| without_last_name(piece)).chain([(*last).to_owned()]).collect()
}
