use crate::Key;
use alloc::borrow::Cow;
use heed_traits::{BoxedError, BytesDecode, BytesEncode};

impl<'a, K: 'a> BytesEncode<'a> for Key<K> {
    type EItem = Self;

    fn bytes_encode(key: &'a Self) -> Result<Cow<'a, [u8]>, BoxedError> {
        Ok(Cow::Borrowed(key.as_bytes()))
    }
}

/// This never fails: a damaged key is an error of [`Key::decode`].
impl<'a, K: 'a> BytesDecode<'a> for Key<K> {
    type DItem = Self;

    fn bytes_decode(bytes: &'a [u8]) -> Result<Self, BoxedError> {
        Ok(Self::copied(bytes))
    }
}
