//! Queries on the keys of a schema. The engine is the runtime's; this gives it columns and the bytes of constants.

mod column;
mod key_type;
mod leading;
#[cfg(feature = "sql")]
mod sql;

pub use column::Column;
pub(crate) use key_type::SchemaKeyType;
pub use leading::Leading;

use crate::{
    Coder, Schema,
    error::{Error, ErrorKind, Result},
    model::{Field, Variant},
    printable::excerpt,
};
use schottky::{
    __private::{KeyTypeRef, Target, all},
    Query,
};
use std::sync::Arc;

impl Coder {
    /// One of the key's own fields, to make conditions on. Where the key is an enum, the name is `Variant.field`.
    ///
    /// ```
    /// # use schottky_schema::{Coder, Value};
    /// let coder = Coder::new(&"compact, enum(Logout, Login(user u8 not null))".parse()?)?;
    /// assert!(coder.column("Login.user")?.is(Value::from(7))?.matches([1, 7])?);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If there is no such field.
    pub fn column(&self, name: &str) -> Result<Column<'_>> {
        let is_named = |&(variant, _, field): &(Option<&Variant>, usize, &Field)| match variant {
            Some(variant) => {
                name.strip_prefix(&variant.name).and_then(|rest| rest.strip_prefix('.')) == Some(&field.name)
            }
            None => name == field.name,
        };
        let (variant, position, field) = self.columns().find(is_named).ok_or_else(|| self.unknown_column(name))?;
        Ok(Column::new(self, variant, position, field))
    }

    /// The query for every key of the schema.
    ///
    /// ```
    /// let coder = schottky_schema::Coder::new(&"compact, prefix 's', row u8 not null".parse()?)?;
    /// let store = std::collections::BTreeSet::from([b"f\x01".to_vec(), b"s\x07".to_vec()]);
    /// assert_eq!(coder.all().scan(&store).count(), 1);
    /// # Ok::<(), schottky_schema::Error>(())
    /// ```
    pub fn all(&self) -> Query<Schema> {
        all(self.key_type())
    }

    /// The query for the keys of one variant, where the key is an enum.
    ///
    /// ```
    /// use schottky_schema::{Coder, Value};
    ///
    /// let coder = Coder::new(&"enum(Login(user u64 not null), Logout)".parse()?)?;
    /// assert!(coder.variant("Logout")?.matches(coder.encode(&Value::Text("Logout".into()))?)?);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If there is no such variant.
    pub fn variant(&self, name: &str) -> Result<Query<Schema>> {
        Ok(Target::variants(self.key_type(), self.format, self.program.variant_named(self.program.key(), name)?.rank()))
    }

    /// The key's own fields, each with its variant and its position, where an enum's rank is at 0.
    pub(crate) fn columns(&self) -> impl Iterator<Item = (Option<&Variant>, usize, &Field)> {
        let key = self.schema().key();
        let of_variants = key.variants().iter().flat_map(|variant| {
            variant.fields.iter().zip(1..).map(move |(field, position)| (Some(variant), position, field))
        });
        key.fields().iter().enumerate().map(|(position, field)| (None, position, field)).chain(of_variants)
    }

    fn unknown_column(&self, name: &str) -> Error {
        let names: Vec<_> = self.columns().take(20).map(|(variant, _, field)| column::path(variant, field)).collect();
        let cause = format!("the key has no column {}; it has {}", excerpt(name), excerpt(&names.join(", ")));
        Error::new(ErrorKind::UnknownColumn, cause)
    }

    fn key_type(&self) -> KeyTypeRef {
        KeyTypeRef::Shared(self.key_type.get_or_init(|| Arc::new(SchemaKeyType::new(self))).clone())
    }
}
