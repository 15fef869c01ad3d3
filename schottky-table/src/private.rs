//! What generated code needs. The derive is pinned to this exact version; nothing here is stable.
#![allow(missing_docs, reason = "hidden")]

pub use crate::{keys::KeyWriter, table::Cache};
pub use schottky::{
    self,
    __private::{IsOption, None, NotOption, Ok, Some, append_fields_of, bool, usize},
};
use schottky::{DecodeOwned, OrderedKey};
pub use schottky_schema::Schema;
use std::{fmt::Debug, marker::PhantomData};

pub type Written = Result<(), schottky::Error>;

/// Appends some of the fields of an index's entry.
pub type CopyFields = fn(&[u8], &mut Vec<u8>) -> Written;

/// All that a row type says of its table.
pub struct Declaration {
    pub name: &'static str,
    pub former_names: &'static [&'static str],
    /// Fields and indexes that the store may forget.
    pub removed: &'static [&'static str],
    pub fields: &'static [Field],
    /// The primary key, and then the indexes.
    pub keys: &'static [KeyDeclaration],
    pub cache: Cache,
}

pub struct Field {
    /// As serde stores it.
    pub name: &'static str,
    pub aliases: &'static [&'static str],
    /// The type's spelling, and that of any function which serde reads it with.
    pub ty: &'static str,
}

pub struct KeyDeclaration {
    pub name: &'static str,
    pub schema: fn() -> Schema,
    pub is_unique: bool,
    pub version: u32,
    pub columns: &'static [Formula],
    pub filter: Option<Formula>,
    pub each: Option<EachColumn>,
    /// The columns that make up the primary key, if an entry has them all in the same form, and how to copy them.
    pub row_key: Option<(&'static [usize], CopyFields)>,
    /// A key's text, for messages.
    pub show: fn(&[u8]) -> String,
}

/// What gives a column's value or a filter's answer.
pub struct Formula {
    /// The tokens of its expression and of its `with` or `via`. It is empty for a plain field.
    pub text: &'static str,
    /// The serde names of the fields that it names.
    pub reads: &'static [&'static str],
}

pub struct EachColumn {
    pub position: usize,
    /// Whether a row has one entry at most.
    pub is_option: bool,
    pub copy: CopyFields,
}

/// A row, as the source of its keys of the type `K`.
pub trait KeysOf<K> {
    fn write(&self, keys: &mut KeyWriter<'_>) -> Written;
}

/// What `#[each]` takes.
#[diagnostic::on_unimplemented(
    message = "`#[each]` takes a collection or an `Option`, and `{Self}` is neither",
    note = "a computed field's type is that of the whole collection, as in `#[each] word: Vec<String> = ..`"
)]
pub trait Each {
    type Element;
    fn elements(&self) -> impl Iterator<Item = &Self::Element>;
}

#[diagnostic::do_not_recommend]
impl<C: IntoIterator<Item = T>, T> Each for C
where
    for<'c> &'c C: IntoIterator<Item = &'c T>,
{
    type Element = T;

    fn elements(&self) -> impl Iterator<Item = &T> {
        self.into_iter()
    }
}

pub const fn is_nullable<K: OrderedKey>(field: usize) -> bool {
    K::DESCRIPTION.fields()[field].options.nullable
}

/// `<Shown<K>>::text` prints a key's value if it can, and else its bytes: the inherent function wins over the trait's.
pub struct Shown<K>(PhantomData<K>);

impl<K: DecodeOwned + Debug> Shown<K> {
    pub fn text(key: &[u8]) -> String {
        K::decode(key).map_or_else(|_| <Self as Unshown>::text(key), |value| format!("{value:?}"))
    }
}

pub trait Unshown {
    fn text(key: &[u8]) -> String {
        format!("{key:02x?}")
    }
}

impl<K> Unshown for Shown<K> {}

/// Gives a key each of `Clone`, `Debug` and `PartialEq` that its fields have. Under `for<'z>`, an unmet bound is no error.
#[doc(hidden)]
#[macro_export]
macro_rules! __plain_traits {
    ($key:ident { $($field:ident: $ty:ty),* }) => {
        #[automatically_derived]
        impl ::core::clone::Clone for $key where $(for<'z> $ty: ::core::clone::Clone),* {
            fn clone(&self) -> Self {
                Self { $($field: ::core::clone::Clone::clone(&self.$field)),* }
            }
        }

        #[automatically_derived]
        impl ::core::fmt::Debug for $key where $(for<'z> $ty: ::core::fmt::Debug),* {
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                f.debug_struct(::core::stringify!($key))$(.field(::core::stringify!($field), &self.$field))*.finish()
            }
        }

        #[automatically_derived]
        impl ::core::cmp::PartialEq for $key where $(for<'z> $ty: ::core::cmp::PartialEq),* {
            fn eq(&self, _other: &Self) -> ::core::primitive::bool {
                true $(&& self.$field == _other.$field)*
            }
        }
    };
}
pub use __plain_traits as plain_traits;
