//! Ready-made [`Adapter`](crate::Adapter)s, for `#[key(with = ..)]`. Neither allocates to encode.
#![cfg(feature = "alloc")]

use super::{Adapter, via::Lent};
use alloc::{string::String, vec::Vec};

/// Stores any string type, such as `SmolStr` or `CompactString`, as a `String` is stored. It can be collated.
///
/// ```
/// use schottky::{OrderedKey, adapters::AsText};
/// # type SmolStr = std::sync::Arc<str>;
///
/// #[derive(OrderedKey)]
/// struct Tag(#[key(with = AsText)] SmolStr);
///
/// assert!(Tag::prefix()._0_starts_with("ru").range().contains(&Tag("rust".into()).to_vec()));
/// ```
#[derive(Clone, Copy, Debug)]
pub struct AsText;

impl<T: AsRef<str> + for<'a> TryFrom<&'a str>> Adapter<T> for AsText {
    type Stored = String;

    fn store(value: &T) -> String {
        value.as_ref().into()
    }

    fn load(stored: String) -> Option<T> {
        T::try_from(&stored).ok()
    }

    #[inline]
    fn __lend(value: &T) -> Option<Lent<'_>> {
        Some(Lent::Text(value.as_ref()))
    }
}

/// Stores any byte-string type, such as `SmallVec<[u8; 16]>`, as a `Vec<u8>` is stored.
///
/// ```
/// use schottky::{OrderedKey, adapters::AsBytes};
/// # type Digest = std::rc::Rc<[u8]>;
///
/// #[derive(OrderedKey)]
/// struct Blob(#[key(with = AsBytes)] Digest);
///
/// assert_eq!(Blob([7, 9].into()).to_vec(), [0, 7, 9, 0, 0]);
/// ```
#[derive(Clone, Copy, Debug)]
pub struct AsBytes;

impl<T: AsRef<[u8]> + for<'a> TryFrom<&'a [u8]>> Adapter<T> for AsBytes {
    type Stored = Vec<u8>;

    fn store(value: &T) -> Vec<u8> {
        value.as_ref().into()
    }

    fn load(stored: Vec<u8>) -> Option<T> {
        T::try_from(&stored).ok()
    }

    #[inline]
    fn __lend(value: &T) -> Option<Lent<'_>> {
        Some(Lent::Bytes(value.as_ref()))
    }
}
