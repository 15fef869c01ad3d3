use crate::Key;
use alloc::borrow::Cow;
use core::cmp::Ordering;

/// The type name that redb records is `schottky::Key` for every `K`, so renaming `K` or making a safe edit to it leaves
/// a table readable. To notice the other edits, store the schema too.
impl<K> redb::Value for Key<K> {
    type SelfType<'a>
        = Self
    where
        Self: 'a;

    type AsBytes<'a>
        = &'a [u8]
    where
        Self: 'a;

    // Even where every key has one length, the bounds of a range do not.
    fn fixed_width() -> Option<usize> {
        None
    }

    fn from_bytes<'a>(data: &'a [u8]) -> Self
    where
        Self: 'a,
    {
        Self::copied(data)
    }

    fn as_bytes<'a, 'b: 'a>(value: &'a Self) -> &'a [u8]
    where
        Self: 'b,
    {
        value.as_ref()
    }

    fn type_name() -> redb::TypeName {
        redb::TypeName::new("schottky::Key")
    }
}

impl<K> redb::Key for Key<K> {
    #[inline]
    fn compare(left: &[u8], right: &[u8]) -> Ordering {
        left.cmp(right)
    }

    fn separator<'a>(left: &'a [u8], right: &'a [u8]) -> Cow<'a, [u8]> {
        <&[u8]>::separator(left, right)
    }

    fn min_encoded_key() -> Option<Cow<'static, [u8]>> {
        <&[u8]>::min_encoded_key()
    }
}
