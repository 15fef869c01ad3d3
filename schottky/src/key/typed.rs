//! Keys that remember their type, so that one table's cannot be used on another.

use super::{Decode, DecodeOwned, OrderedKey, derived::Reborrow};
use crate::{Error, ErrorKind};
use alloc::vec::Vec;
use core::{
    cmp::Ordering,
    fmt,
    hash::{Hash, Hasher},
    marker::PhantomData,
    str::FromStr,
};

/// The longest key that needs no heap. With its length and the variant, it fills a cache line.
const INLINE: usize = 56;

#[derive(Clone)]
enum Bytes {
    Inline { len: u8, words: [u64; INLINE / 8] },
    Heap(Vec<u8>),
}

/// The bytes of a key of type `K`. It compares and hashes as those bytes, whatever `K` itself does.
///
/// `schottky-schema` opens tables of redb and heed that hold it. Bytes from a store are checked
/// only by [`decode`](Self::decode), so a damaged key can still be passed over, or deleted. A short key
/// does not allocate. Its text is hexadecimal, which sorts as the key does, and suits a cursor in a URL.
///
/// ```
/// use schottky::{Key, OrderedKey};
/// use std::collections::BTreeSet;
///
/// #[derive(OrderedKey)]
/// struct Lap { #[key(desc)] speed: f64 }
///
/// let laps = BTreeSet::from([1.5, 9.0, 4.0].map(|speed| Key::from(&Lap { speed })));
/// assert_eq!(laps.first().unwrap().decode()?.speed, 9.0);
///
/// let cursor = laps.first().unwrap().to_string();
/// assert!(laps.contains(&cursor.parse::<Key<Lap>>()?));
/// # Ok::<(), schottky::Error>(())
/// ```
pub struct Key<K> {
    bytes: Bytes,
    /// Contravariant, so that the key of a `File<'a>` fits a table of `Key<File<'static>>`.
    key: PhantomData<fn(K)>,
}

impl<K> Key<K> {
    /// Takes bytes as they are, unchecked.
    ///
    /// ```
    /// use schottky::{Key, OrderedKey};
    ///
    /// #[derive(OrderedKey)]
    /// #[key(compact)]
    /// struct Seat(u8);
    ///
    /// assert_eq!(Key::from_bytes([7]), Key::from(&Seat(7)));
    /// assert!(Key::<Seat>::from_bytes([7, 7]).decode().is_err());
    /// ```
    #[must_use]
    pub fn from_bytes(bytes: impl Into<Vec<u8>>) -> Self {
        Self { bytes: Bytes::Heap(bytes.into()), key: PhantomData }
    }

    #[inline]
    pub(crate) fn copied(key: &[u8]) -> Self {
        let mut words = [0; INLINE / 8];
        // Whole words stay in registers. Bytes that were stored piecemeal would be slow to move.
        let load = |words: &mut [u64]| {
            for (index, word) in words.iter_mut().enumerate() {
                let start = (8 * index).min(key.len() - 8);
                let loaded = key[start..].first_chunk().map_or(0, |bytes| u64::from_le_bytes(*bytes));
                *word = loaded.wrapping_shr(8 * (8 * index - start) as u32).to_le();
            }
        };
        match key.len() {
            ..8 => words[0] = key.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte)).to_le(),
            8..=32 => load(&mut words[..4]),
            33..=INLINE => load(&mut words),
            _ => return Self::from_bytes(key),
        }
        Self { bytes: Bytes::Inline { len: key.len() as u8, words }, key: PhantomData }
    }

    /// The bytes. Give them to [`OrderedKey::view`] for one field.
    #[must_use]
    #[inline]
    pub fn as_bytes(&self) -> &[u8] {
        match &self.bytes {
            Bytes::Inline { len, words } => &bytemuck::bytes_of(words)[..usize::from(*len)],
            Bytes::Heap(bytes) => bytes,
        }
    }

    /// The value that the bytes stand for.
    ///
    /// ```
    /// use schottky::{Key, OrderedKey};
    ///
    /// #[derive(OrderedKey)]
    /// #[key(compact)]
    /// struct Seat(u8);
    ///
    /// assert_eq!(Key::from(&Seat(7)).decode()?.0, 7);
    /// # Ok::<(), schottky::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`OrderedKey::decode`].
    pub fn decode(&self) -> Result<K, Error>
    where
        K: DecodeOwned,
    {
        K::decode(self.as_bytes())
    }

    /// The value that the bytes stand for, which may borrow from them or from `scratch`, whatever lifetimes `K` is
    /// named with.
    ///
    /// ```
    /// use schottky::{Key, OrderedKey};
    ///
    /// #[derive(OrderedKey)]
    /// struct File<'a> { path: &'a str }
    ///
    /// let key: Key<File<'static>> = Key::from(&File { path: "a/b" });
    /// let mut scratch = [0; 64];
    /// assert_eq!(key.decode_in(&mut scratch)?.path, "a/b");
    /// # Ok::<(), schottky::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`OrderedKey::decode_in`].
    pub fn decode_in<'a>(&'a self, scratch: &'a mut [u8]) -> Result<K::As, Error>
    where
        K: Reborrow<'a, As: Decode<'a>>,
    {
        OrderedKey::decode_in(self.as_bytes(), scratch)
    }
}

impl<K: OrderedKey> From<&K> for Key<K> {
    /// The key of `value`.
    ///
    /// ```
    /// use schottky::{Key, OrderedKey};
    ///
    /// #[derive(OrderedKey)]
    /// #[key(compact)]
    /// struct Seat(u8);
    ///
    /// assert_eq!(Key::from(&Seat(7)).as_bytes(), [7]);
    /// ```
    ///
    /// # Panics
    /// If the key holds more than 128 recursive values inside one another. For an error instead, give the result of
    /// [`try_to_vec`](crate::try_to_vec) to [`Key::from_bytes`].
    #[inline]
    fn from(value: &K) -> Self {
        let mut words = [0; INLINE / 8];
        match value.encode(bytemuck::bytes_of_mut(&mut words)).map(<[u8]>::len) {
            Ok(len) => Self { bytes: Bytes::Inline { len: len as u8, words }, key: PhantomData },
            Err(_) => Self::from_bytes(value.to_vec()),
        }
    }
}

impl<K> From<Key<K>> for Vec<u8> {
    fn from(key: Key<K>) -> Self {
        if let Bytes::Heap(bytes) = key.bytes { bytes } else { key.as_bytes().to_vec() }
    }
}

impl<K> AsRef<[u8]> for Key<K> {
    fn as_ref(&self) -> &[u8] {
        self.as_bytes()
    }
}

// Derives would ask the same of `K`.
impl<K> Clone for Key<K> {
    fn clone(&self) -> Self {
        Self { bytes: self.bytes.clone(), key: PhantomData }
    }
}

impl<K> PartialEq for Key<K> {
    fn eq(&self, other: &Self) -> bool {
        self.as_bytes() == other.as_bytes()
    }
}

impl<K> Eq for Key<K> {}

impl<K> PartialOrd for Key<K> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<K> Ord for Key<K> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.as_bytes().cmp(other.as_bytes())
    }
}

impl<K> Hash for Key<K> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.as_bytes().hash(state);
    }
}

impl<K> fmt::Debug for Key<K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Key({:02x?})", self.as_bytes())
    }
}

/// Two lowercase hexadecimal digits for each byte.
impl<K> fmt::Display for Key<K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_bytes().iter().try_for_each(|byte| write!(f, "{byte:02x}"))
    }
}

/// The reverse of `Display`, in either case. As with [`Key::from_bytes`], the bytes are not checked.
impl<K> FromStr for Key<K> {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let bytes: Result<Vec<_>, _> = crate::types::hex_bytes(text).collect();
        bytes.map(Self::from_bytes).map_err(|at| Error::new(ErrorKind::InvalidHex).at(at))
    }
}

/// Hexadecimal text in a format that people read, and bytes in any other.
#[cfg(feature = "serde")]
impl<K> serde::Serialize for Key<K> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            serializer.collect_str(self)
        } else {
            serializer.serialize_bytes(self.as_bytes())
        }
    }
}

#[cfg(feature = "serde")]
impl<'de, K> serde::Deserialize<'de> for Key<K> {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Visitor<K>(PhantomData<K>);

        impl<K> serde::de::Visitor<'_> for Visitor<K> {
            type Value = Key<K>;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a key, as hexadecimal text or as bytes")
            }

            fn visit_str<E: serde::de::Error>(self, text: &str) -> Result<Key<K>, E> {
                text.parse().map_err(E::custom)
            }

            fn visit_bytes<E>(self, bytes: &[u8]) -> Result<Key<K>, E> {
                Ok(Key::copied(bytes))
            }
        }

        let visitor = Visitor(PhantomData);
        if deserializer.is_human_readable() {
            deserializer.deserialize_str(visitor)
        } else {
            deserializer.deserialize_byte_buf(visitor)
        }
    }
}
