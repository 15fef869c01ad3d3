//! `uuid` and `ulid`: sixteen bytes, stored as a UUID.

use crate::{
    layout::Scalar,
    types::{Uuid, stored_as::stored_as},
};

macro_rules! outside_identifier {
    ($type:ty, $to_bytes:ident) => {
        impl From<$type> for Uuid {
            #[inline]
            fn from(identifier: $type) -> Self {
                identifier.$to_bytes().into()
            }
        }

        impl From<Uuid> for $type {
            #[inline]
            fn from(uuid: Uuid) -> Self {
                Self::from_bytes(uuid.into())
            }
        }

        stored_as!(fixed $type as Uuid, Layout::Scalar(Scalar::Uuid), Uuid::from, |uuid| Some(uuid.into()));
        crate::field::sorted::ord_field!($type);
    };
}

#[cfg(feature = "uuid")]
outside_identifier!(uuid::Uuid, into_bytes);
#[cfg(feature = "ulid")]
outside_identifier!(ulid::Ulid, to_bytes);
