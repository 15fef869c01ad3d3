//! Sets and maps: lists in their own order.

use super::NotNullField;

mod sealed {
    /// Holds for each [`OrdField`](super::OrdField).
    #[diagnostic::on_unimplemented(
        message = "`{Self}` cannot be a set's element or a map's key in a key",
        note = "a set or a map is written in the order of its `Ord`, which only for schottky's built-in types is sure to be the order of their keys",
        note = "use numbers, text, bytes, value types, or tuples and lists of them; or sort the elements into a `Vec`"
    )]
    pub trait Sealed {}
}
pub(crate) use sealed::Sealed;

/// A built-in field whose `Ord` is the order of its keys, and so can be a `BTreeSet`'s element or a `BTreeMap`'s key.
///
/// Floats, `Option`s, `ipnet`'s types and derived keys are not: their `Ord` is missing, or may be another order.
///
/// ```
/// use schottky::{OrdField, OrderedKey};
/// use std::collections::BTreeSet;
///
/// #[derive(OrderedKey)]
/// struct Tagged<T: OrdField>(BTreeSet<T>);
///
/// assert!(Tagged([2, 1].into()).to_vec() < Tagged([2].into()).to_vec());
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a set's element or a map's key in a key",
    note = "a set or a map is written in the order of its `Ord`, which only for schottky's built-in types is sure to be the order of their keys",
    note = "use numbers, text, bytes, value types, or tuples and lists of them; or sort the elements into a `Vec`"
)]
pub trait OrdField: NotNullField + Ord + Sealed {}

#[diagnostic::do_not_recommend]
impl<T: NotNullField + Ord + Sealed + ?Sized> OrdField for T {}

/// Vouches that the `Ord` of these types is the order of their keys.
macro_rules! ord_field {
    ($([$($generics:tt)*] $type:ty),*) => {$(
        impl<$($generics)*> $crate::field::sorted::Sealed for $type {}
    )*};
    ($($type:ty),*) => {
        $crate::field::sorted::ord_field!($([] $type),*);
    };
}
pub(crate) use ord_field;

ord_field!(bool, char, str);
ord_field!([T: OrdField + ?Sized] &T, [T: OrdField] [T], [T: OrdField, const N: usize] [T; N]);
ord_field!([T: OrdField] core::cmp::Reverse<T>, [T: ?Sized] core::marker::PhantomData<T>);

#[cfg(feature = "alloc")]
mod owned {
    use super::{
        super::{prelude::*, stem::Stem},
        OrdField,
    };
    use crate::{
        ErrorKind,
        format::frame::{read_list, write_list},
    };
    use alloc::{
        borrow::{Cow, ToOwned},
        boxed::Box,
        collections::{BTreeMap, BTreeSet},
        rc::Rc,
        string::String,
        vec::Vec,
    };

    ord_field!(String);
    ord_field!([T: OrdField] Vec<T>, [T: OrdField] BTreeSet<T>, [K: OrdField, V: OrdField] BTreeMap<K, V>);
    ord_field!([T: OrdField + ?Sized] Box<T>, [T: OrdField + ?Sized] Rc<T>, [T: OrdField + ToOwned + ?Sized] Cow<'_, T>);
    #[cfg(target_has_atomic = "ptr")]
    ord_field!([T: OrdField + ?Sized] alloc::sync::Arc<T>);

    impl<T: OrdField> Field for BTreeSet<T> {
        const LAYOUT: Layout = Layout::Set(&T::ELEMENT);
        operand!(by reference);

        #[inline]
        fn write_field<S: Sink>(&self, sink: &mut S, style: Style) {
            write_list(self, false, sink, style, T::write_field);
        }
    }

    impl<T: OrdField> Stem<&[T]> for BTreeSet<T> {
        fn write_stem<S: Sink>(stem: &[T], _: bool, sink: &mut S, style: Style) {
            write_list(stem, false, sink, style.left_open(), T::write_field);
        }
    }

    impl<'de, M, T: ReadField<'de, M> + Ord> ReadField<'de, M> for BTreeSet<T> {
        #[inline]
        fn read_field<F: Format>(reader: &mut Reader<'de, F>, mode: &mut M, style: Style) -> Result<Self, Fault> {
            let mut set = Self::new();
            read_list(None, reader, style, |reader, style| {
                let start = *reader;
                let element = T::read_field(reader, mode, style)?;
                ascends(set.last(), &element, start)?;
                set.insert(element);
                Ok(())
            })?;
            Ok(set)
        }
    }

    impl<K: OrdField, V: Field> Field for BTreeMap<K, V> {
        const LAYOUT: Layout = Layout::Map(&<(K, V) as Field>::ELEMENT);
        operand!(by reference);

        #[inline]
        fn write_field<S: Sink>(&self, sink: &mut S, style: Style) {
            write_list(self, false, sink, style, |pair, sink, style| pair.write_plain(sink, style));
        }
    }

    impl<K: OrdField, V: Field> Stem<&[(K, V)]> for BTreeMap<K, V> {
        fn write_stem<S: Sink>(stem: &[(K, V)], is_last: bool, sink: &mut S, style: Style) {
            <[(K, V)]>::write_stem(stem, is_last, sink, style);
        }
    }

    impl<'de, M, K: ReadField<'de, M> + Ord, V: ReadField<'de, M>> ReadField<'de, M> for BTreeMap<K, V> {
        #[inline]
        fn read_field<F: Format>(reader: &mut Reader<'de, F>, mode: &mut M, style: Style) -> Result<Self, Fault> {
            let mut map = Self::new();
            read_list(None, reader, style, |reader, style| {
                let start = *reader;
                let (key, value) = <(K, V) as ReadField<M>>::read_field(reader, mode, style)?;
                ascends(map.last_key_value().map(|(last, _)| last), &key, start)?;
                map.insert(key, value);
                Ok(())
            })?;
            Ok(map)
        }
    }

    #[inline]
    fn ascends<T: Ord, F: Format>(last: Option<&T>, next: &T, start: Reader<'_, F>) -> Result<(), Fault> {
        if last < Some(next) { Ok(()) } else { Err(start.fault(ErrorKind::NotCanonical)) }
    }
}
