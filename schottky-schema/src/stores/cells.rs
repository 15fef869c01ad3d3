//! The ways to name a table's key, other than by a derived type.

use schottky::{
    __private::{Cell, KeyTypes},
    Key, OrderedKey,
};
use std::marker::PhantomData;

/// Names a table whose keys are plain bytes to the store, and are checked as `K`'s. Reading one copies nothing.
pub struct BytesOf<K>(PhantomData<fn(K)>);

/// Names a table whose key `T` is one of the store's own types, for when only its value holds a [`Key`].
pub struct Plain<T>(PhantomData<fn(T)>);

/// How a table's key is named, which for a derived type is without `Key<..>`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not name a table's key",
    note = "name a derived key as it is, without `Key<..>`; one of the store's own types is written `Plain<..>`",
    note = "in redb, a tuple, an `Option` or an array with a `Key` inside is written `Holding<..>`"
)]
pub trait NamesKey: 'static {
    type Cell;
}

#[diagnostic::do_not_recommend]
impl<K: OrderedKey + 'static> NamesKey for K {
    type Cell = Key<K>;
}

impl<K: 'static> NamesKey for BytesOf<K> {
    type Cell = Self;
}

impl<T: 'static> NamesKey for Plain<T> {
    type Cell = T;
}

/// What `Store` is given for the key that `K` names.
pub(super) type KeyIn<Store, K> = <<K as NamesKey>::Cell as Cell<Store>>::Stored;

/// What `Store` is given for the value `V`.
pub(super) type ValueIn<Store, V> = <V as Cell<Store>>::Stored;

macro_rules! bytes_of {
    ($store:ty, $bytes:ty) => {
        impl<K: OrderedKey + 'static> Cell<$store> for BytesOf<K> {
            type Stored = $bytes;

            const PLACES: usize = 1;

            fn key_types(types: &mut impl KeyTypes) {
                types.add::<K>();
            }

            fn keys(stored: &[u8], first: usize, visit: &mut dyn FnMut(usize, &[u8])) {
                visit(first, stored);
            }
        }
    };
}

#[cfg(feature = "heed")]
bytes_of!(schottky::__private::Heed, heed::types::Bytes);
#[cfg(feature = "redb")]
bytes_of!(schottky::__private::Redb, &'static [u8]);
