use super::typed::{Cell, Heed, StoredKey};
use crate::Key;
use alloc::borrow::Cow;
use heed_traits::{BoxedError, BytesDecode, BytesEncode};

impl<'a, K: 'a> BytesEncode<'a> for StoredKey<K> {
    type EItem = Key<K>;

    fn bytes_encode(key: &'a Key<K>) -> Result<Cow<'a, [u8]>, BoxedError> {
        Ok(Cow::Borrowed(key.as_bytes()))
    }
}

/// This never fails: a damaged key is an error of [`Key::decode`].
impl<'a, K: 'a> BytesDecode<'a> for StoredKey<K> {
    type DItem = Key<K>;

    fn bytes_decode(bytes: &'a [u8]) -> Result<Key<K>, BoxedError> {
        Ok(Key::copied(bytes))
    }
}

#[diagnostic::do_not_recommend]
impl<T: BytesDecode<'static> + 'static> Cell<Heed> for T {
    type Stored = T;
}
