//! The types behind the checked tables of `schottky-schema`. Rust's rules on overlapping impls keep them in this crate.

use crate::{Key, OrderedKey};
use core::{fmt, marker::PhantomData};

/// What redb and heed are given in place of a [`Key<K>`]. Users cannot name it, and so cannot open a table of it unchecked.
pub struct StoredKey<K>(PhantomData<fn(K)>);

impl<K> fmt::Debug for StoredKey<K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("StoredKey")
    }
}

/// A table's key type that sorts as bytes, and can hold keys of `K`.
#[diagnostic::on_unimplemented(
    message = "a `Query<{K}>` cannot scan a table of `{Self}`: it takes plain bytes, or a table that was opened for `{K}`"
)]
pub trait Holds<K> {}

impl<K> Holds<K> for StoredKey<K> {}

/// Is told each type of key that a table's key or value holds.
pub trait KeyTypes {
    /// Takes the next type.
    fn add<K: OrderedKey>(&mut self);
}

/// Stands for redb in [`Cell`].
pub enum Redb {}

/// Stands for heed in [`Cell`].
pub enum Heed {}

/// The type of a table's key or value in `Store`, or of a part of one. It has a *place* for each [`Key`] in it: one for
/// `Key<K>` or a `Vec` of them, two for a pair of them, and none for the store's own types.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be stored in this table",
    note = "a value is one of the store's own types, or a `Key<K>`",
    note = "in redb, a tuple, an `Option`, a `Vec` or an array with a `Key` inside is written `Holding<..>`"
)]
pub trait Cell<Store>: 'static {
    /// What the store is given.
    type Stored: 'static;

    /// How many places for keys it has.
    const PLACES: usize = 0;

    /// Adds the type of each place, in order.
    fn key_types(_: &mut impl KeyTypes) {}

    /// Hands `visit` each key in a stored cell, with the number of its place, counted from `first`.
    fn keys(_stored: &[u8], _first: usize, _visit: &mut dyn FnMut(usize, &[u8])) {}
}

impl<K: OrderedKey + 'static, Store> Cell<Store> for Key<K> {
    type Stored = StoredKey<K>;

    const PLACES: usize = 1;

    fn key_types(types: &mut impl KeyTypes) {
        types.add::<K>();
    }

    fn keys(stored: &[u8], first: usize, visit: &mut dyn FnMut(usize, &[u8])) {
        visit(first, stored);
    }
}
