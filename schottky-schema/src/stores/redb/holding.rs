//! redb's tuples, options, vectors and arrays, with our keys inside.

use super::TableValue;
use crate::stores::cells::NamesKey;
use redb::Value;
use schottky::__private::{Cell, KeyTypes, Redb};
use std::marker::PhantomData;

/// Names a table's key or value that is a tuple, an `Option`, a `Vec` or an array with a [`Key`](schottky::Key) inside,
/// such as `Holding<(u32, Key<Post>)>`. One inside another has its own: `Holding<(u32, Holding<Option<Key<Post>>>)>`.
pub struct Holding<T>(PhantomData<fn(T)>);

impl<T: 'static> NamesKey for Holding<T> {
    type Cell = Self;
}

fn keys_of<T: TableValue>(
    part: &<T::Stored as Value>::SelfType<'_>,
    first: usize,
    visit: &mut dyn FnMut(usize, &[u8]),
) {
    if T::PLACES > 0 {
        T::keys(T::Stored::as_bytes(part).as_ref(), first, visit);
    }
}

macro_rules! lists {
    ($([$($generics:tt)*] $list:ty => $stored:ty;)*) => {$(
        impl<T: TableValue, $($generics)*> Cell<Redb> for Holding<$list> {
            type Stored = $stored;

            const PLACES: usize = T::PLACES;

            fn key_types(types: &mut impl KeyTypes) {
                T::key_types(types);
            }

            fn keys(stored: &[u8], first: usize, visit: &mut dyn FnMut(usize, &[u8])) {
                <$stored>::from_bytes(stored).iter().for_each(|element| keys_of::<T>(element, first, visit));
            }
        }
    )*};
}

lists! {
    [] Option<T> => Option<T::Stored>;
    [] Vec<T> => Vec<T::Stored>;
    [const N: usize] [T; N] => [T::Stored; N];
}

macro_rules! tuples {
    () => {};
    ($first:ident $first_part:ident $($rest:ident $rest_part:ident)*) => {
        tuples!(@one $first $first_part $($rest $rest_part)*);
        tuples!($($rest $rest_part)*);
    };
    (@one $($type:ident $part:ident)*) => {
        impl<$($type: TableValue),*> Cell<Redb> for Holding<($($type,)*)> {
            type Stored = ($($type::Stored,)*);

            const PLACES: usize = 0 $(+ $type::PLACES)*;

            fn key_types(types: &mut impl KeyTypes) {
                $($type::key_types(types);)*
            }

            fn keys(stored: &[u8], first: usize, visit: &mut dyn FnMut(usize, &[u8])) {
                let (($($part,)*), mut end) = (Self::Stored::from_bytes(stored), first);
                $(
                    end += $type::PLACES;
                    keys_of::<$type>(&$part, end - $type::PLACES, visit);
                )*
            }
        }
    };
}

tuples!(A a B b C c D d E e F f G g H h I i J j K k L l);
