//! `uuid` and `ulid`: sixteen bytes, stored as a UUID.

use crate::{
    field::layout::Scalar,
    types::{Uuid, stand_in::stand_in},
};

macro_rules! identifier {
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

        stand_in!(fixed $type as Uuid, Layout::Scalar(Scalar::Uuid), Uuid::from, |uuid| Some(uuid.into()));
    };
}

#[cfg(feature = "uuid")]
identifier!(uuid::Uuid, into_bytes);
#[cfg(feature = "ulid")]
identifier!(ulid::Ulid, to_bytes);
