//! A schema's fields and types, for programs to read.

use crate::{
    Schema,
    columns::Modified,
    model::{Field, ListKind, Modifier, Type, Variant},
    names::TypeKind,
};
use schottky::Order;
use std::fmt;

/// A field, or the element of a list, an array or a range. [`Schema::fields`] has an example.
#[derive(Clone, Copy)]
pub struct SchemaField<'s>(&'s Schema, &'s Field);

/// A variant of an enum. [`Schema::key_type`] has an example.
#[derive(Clone, Copy)]
pub struct SchemaVariant<'s>(&'s Schema, &'s Variant);

/// The type of a key or of a field. It prints as in a column list.
///
/// A recursive type gives its fields or variants as any other does, so a walk must stop at a
/// [`recursive_name`](Self::recursive_name) that it has met.
#[derive(Clone, Copy)]
pub struct SchemaType<'s>(&'s Schema, &'s Type, Modifier);

impl Schema {
    /// The key's own fields, in order. A key that is an enum has none: see [`key_type`](Self::key_type).
    ///
    /// ```
    /// use schottky::Order;
    /// use schottky_schema::{Schema, TypeKind};
    ///
    /// let schema: Schema = "origin text not null, delay int4 desc nulls last".parse()?;
    /// let delay = schema.fields().last().unwrap();
    /// assert_eq!((delay.name(), delay.ty().kind(), delay.order()), ("delay", TypeKind::I32, Order::DescNullsLast));
    /// # Ok::<(), schottky_schema::Error>(())
    /// ```
    pub fn fields(&self) -> impl ExactSizeIterator<Item = SchemaField<'_>> {
        self.key_type().fields()
    }

    /// The record or the enum that the key is.
    ///
    /// ```
    /// let schema: schottky_schema::Schema = "enum(prefix 'e', Logout, Login = 7 (user u64 not null))".parse()?;
    /// let login = schema.key_type().variants().last().unwrap();
    /// assert_eq!((login.name(), login.rank(), login.fields().len()), ("Login", 7, 1));
    /// assert_eq!(schema.key_type().prefix(), b"e");
    /// # Ok::<(), schottky_schema::Error>(())
    /// ```
    #[must_use]
    pub fn key_type(&self) -> SchemaType<'_> {
        SchemaType(self, &self.root, Modifier::default())
    }
}

impl<'s> SchemaField<'s> {
    /// Its name. A tuple's fields are named `0`, `1` and so on, and an element's name is empty.
    #[must_use]
    pub fn name(self) -> &'s str {
        &self.1.name
    }

    /// Its type.
    #[must_use]
    pub fn ty(self) -> SchemaType<'s> {
        SchemaType(self.0, &self.1.ty, self.1.modifier)
    }

    /// Its direction, and where its NULLs go.
    #[must_use]
    pub fn order(self) -> Order {
        self.1.options.order
    }

    /// Whether it can be NULL.
    #[must_use]
    pub fn is_nullable(self) -> bool {
        self.1.options.nullable
    }

    /// Whether `fixed` has an effect on it.
    #[must_use]
    pub fn is_fixed(self) -> bool {
        self.1.options.fixed
    }

    /// Whether it is `raw` as one of a key's own fields.
    #[must_use]
    pub fn is_raw(self) -> bool {
        self.1.options.raw
    }

    /// The literal in front of it.
    #[must_use]
    pub fn prefix(self) -> &'s [u8] {
        &self.1.literal
    }
}

impl<'s> SchemaVariant<'s> {
    /// Its name.
    #[must_use]
    pub fn name(self) -> &'s str {
        &self.1.name
    }

    /// Its rank.
    #[must_use]
    pub fn rank(self) -> u32 {
        self.1.rank
    }

    /// Its fields, in order.
    pub fn fields(self) -> impl ExactSizeIterator<Item = SchemaField<'s>> {
        self.1.fields.iter().map(move |field| SchemaField(self.0, field))
    }
}

impl<'s> SchemaType<'s> {
    fn resolved(self) -> &'s Type {
        self.0.resolve(self.1)
    }

    /// What kind of type it is.
    #[must_use]
    pub fn kind(self) -> TypeKind {
        TypeKind::of(self.resolved()).expect("a recursive type is a record or an enum")
    }

    /// The literal of a record or an enum.
    #[must_use]
    pub fn prefix(self) -> &'s [u8] {
        self.resolved().literal()
    }

    /// The fields of a record, in order.
    pub fn fields(self) -> impl ExactSizeIterator<Item = SchemaField<'s>> {
        self.resolved().fields().iter().map(move |field| SchemaField(self.0, field))
    }

    /// The variants of an enum, by rank.
    pub fn variants(self) -> impl ExactSizeIterator<Item = SchemaVariant<'s>> {
        self.resolved().variants().iter().map(move |variant| SchemaVariant(self.0, variant))
    }

    /// What a list, a set, an array or a range holds. A map holds records of a key and a value.
    #[must_use]
    pub fn element(self) -> Option<SchemaField<'s>> {
        self.1.element().map(|element| SchemaField(self.0, element))
    }

    /// How many bytes or elements each value has, if the type tells.
    #[must_use]
    pub fn length(self) -> Option<usize> {
        if let Type::ByteArray(len) | Type::List(_, ListKind::Sized(len)) = self.1 { Some(*len) } else { None }
    }

    /// The collation of collated text.
    #[cfg(feature = "coder")]
    #[must_use]
    pub fn collator(self) -> Option<schottky::Collator> {
        if let Type::Collated(collation) = self.1 { Some(collation.collator) } else { None }
    }

    /// The name of a type that may contain itself. No other in the schema has it.
    #[must_use]
    pub fn recursive_name(self) -> Option<&'s str> {
        if let Type::Recursive(link) = self.1 { Some(&link.name) } else { None }
    }
}

impl fmt::Display for SchemaType<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&Modified(self.1, self.2).to_string())
    }
}

impl fmt::Debug for SchemaType<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "SchemaType({self})")
    }
}

macro_rules! debug_as_in_a_column_list {
    ($($type:ident)*) => {$(
        impl fmt::Debug for $type<'_> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "{}({})", stringify!($type), self.1)
            }
        }
    )*};
}
debug_as_in_a_column_list!(SchemaField SchemaVariant);
