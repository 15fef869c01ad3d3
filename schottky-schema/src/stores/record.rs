//! A table's record, which is the same in every store: `{"key":[..],"value":[..]}`, with a schema file for each of our
//! keys that the table's key and its value hold.

use super::OpenError;
use crate::{Coder, Error, ErrorKind, Schema};
use schottky::{
    __private::{Cell, KeyTypes},
    OrderedKey,
};
use serde_json::value::RawValue;
use std::{
    any::TypeId,
    collections::BTreeMap,
    marker::PhantomData,
    sync::{PoisonError, RwLock},
};

/// The table that has the record of each other table, under its name.
pub(super) const RECORDS: &str = "schottky.schemas";

/// Refuses the names on which a store would panic, and ours.
pub(super) fn check_name<E>(table: &str, is_valid: bool) -> Result<(), OpenError<E>> {
    if is_valid && !table.is_empty() && table != RECORDS {
        return Ok(());
    }
    Err(OpenError::unchecked(table, Error::unsupported("a typed table cannot have this name")))
}

#[derive(Default)]
struct Schemas(Vec<Schema>);

impl KeyTypes for Schemas {
    fn add<K: OrderedKey>(&mut self) {
        self.0.push(Schema::of::<K>());
    }
}

/// The record that this program would write.
pub(super) struct Record {
    /// Of the table's key, and of its value.
    schemas: [Vec<Schema>; 2],
    pub text: String,
}

impl Record {
    /// It is made once, since a table may be opened in every transaction.
    pub fn of<Store: 'static, K: Cell<Store>, V: Cell<Store>>() -> &'static Self {
        static MADE: RwLock<BTreeMap<TypeId, &Record>> = RwLock::new(BTreeMap::new());
        let id = TypeId::of::<(Store, K, V)>();
        if let Some(record) = MADE.read().unwrap_or_else(PoisonError::into_inner).get(&id) {
            return record;
        }
        let (mut key, mut value) = (Schemas::default(), Schemas::default());
        K::key_types(&mut key);
        V::key_types(&mut value);
        let record = Self::new([key.0, value.0]);
        MADE.write().unwrap_or_else(PoisonError::into_inner).entry(id).or_insert_with(|| Box::leak(Box::new(record)))
    }

    fn new(schemas: [Vec<Schema>; 2]) -> Self {
        let [key, value] = schemas.each_ref().map(|each| Vec::from_iter(each.iter().map(Schema::to_json)).join(","));
        Self { text: format!(r#"{{"key":[{key}],"value":[{value}]}}"#), schemas }
    }

    /// Checks that rows which were written under the record `stored` mean the same under this one.
    pub fn check<E>(&self, table: &str, stored: &str) -> Result<(), OpenError<E>> {
        if stored == self.text {
            return Ok(());
        }
        let unreadable = |cause: Error| OpenError::unchecked(table, cause.explained(", in the record of its schema"));
        let files: BTreeMap<&str, Vec<&RawValue>> =
            serde_json::from_str(stored).map_err(|error| unreadable(Error::schema(error)))?;
        if !files.keys().eq(&["key", "value"]) {
            return Err(unreadable(Error::schema("the members are not `key` and `value`")));
        }
        for ((part, files), schemas) in files.iter().zip(&self.schemas) {
            if files.len() != schemas.len() {
                let (was, now) = (files.len(), schemas.len());
                let cause = format_args!("the number of `Key`s in its {part} was {was}, and is now {now}");
                return Err(OpenError::unchecked(table, Error::schema(cause)));
            }
            for (file, schema) in files.iter().zip(schemas) {
                let stored = Schema::from_json(file.get()).map_err(unreadable)?;
                schema.check(&stored).map_err(|changes| OpenError::Incompatible { table: table.into(), changes })?;
            }
        }
        Ok(())
    }
}

/// Checks the rows of a table that has no record.
pub(super) struct Adoption<'t, Store, K, V> {
    table: &'t str,
    /// The call that records the schema all the same.
    remedy: &'static str,
    coders: Vec<Coder>,
    types: PhantomData<(Store, K, V)>,
}

impl<'t, Store: 'static, K: Cell<Store>, V: Cell<Store>> Adoption<'t, Store, K, V> {
    pub fn new<E>(table: &'t str, remedy: &'static str) -> Result<Self, OpenError<E>> {
        let coders = Record::of::<Store, K, V>().schemas.iter().flatten().map(Coder::new).collect::<Result<_, _>>();
        let coders = coders.map_err(|cause| OpenError::unchecked(table, cause))?;
        Ok(Self { table, remedy, coders, types: PhantomData })
    }

    pub fn check_row<E>(&self, key: &[u8], value: &[u8]) -> Result<(), OpenError<E>> {
        let mut failure = None;
        let mut check = |place: usize, key: &[u8]| {
            // A key past the coder's limits on size may be sound, and a derived type has no such limits.
            if let Err(error) = self.coders[place].verify(key)
                && error.kind() == ErrorKind::InvalidKey
            {
                failure.get_or_insert((error, hex::encode(&key[..key.len().min(64)])));
            }
        };
        K::keys(key, 0, &mut check);
        V::keys(value, K::PLACES, &mut check);
        let Some((error, key)) = failure else { return Ok(()) };
        let advice = format_args!(
            ", in the key {key}. The table has no record of its schema, so open it with the type that wrote it; \
             if this is that type, and the key is damaged or a sibling's, call `{}`",
            self.remedy
        );
        Err(OpenError::unchecked(self.table, error.explained(advice)))
    }
}
