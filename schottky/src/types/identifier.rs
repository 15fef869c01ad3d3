//! Identifiers, which sort as their bytes do.

use crate::{
    ErrorKind,
    field::{
        fixed::{Fixed, fixed_field},
        sorted::ord_field,
    },
    layout::Scalar,
};

macro_rules! identifier {
    ($(#[$doc:meta])* $name:ident($inner:ty), $width:literal, $to_payload:expr, $from_payload:expr) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name($inner);

        impl From<$inner> for $name {
            #[inline]
            fn from(inner: $inner) -> Self {
                Self(inner)
            }
        }

        impl From<$name> for $inner {
            #[inline]
            fn from(identifier: $name) -> Self {
                identifier.0
            }
        }

        impl Fixed<$width> for $name {
            #[inline(always)]
            fn to_payload(self) -> [u8; $width] {
                $to_payload(self.0)
            }

            #[inline(always)]
            fn from_payload(payload: [u8; $width]) -> Result<Self, ErrorKind> {
                Ok(Self($from_payload(payload)))
            }
        }
        fixed_field!($name, Layout::Scalar(Scalar::$name));
        ord_field!($name);
    };
    ($(#[$doc:meta])* $name:ident, $width:literal) => {
        identifier!($(#[$doc])* $name([u8; $width]), $width, core::convert::identity, core::convert::identity);

        impl $name {
            /// The bytes, in the order in which they are printed.
            #[must_use]
            pub const fn as_bytes(&self) -> &[u8; $width] {
                &self.0
            }
        }
    };
}

identifier!(
    /// PostgreSQL's `uuid`.
    ///
    /// ```
    /// # use schottky::types::Uuid;
    /// assert_eq!("ABABABAB-abab-abab-abab-abababababab".parse(), Ok(Uuid::from([0xab; 16])));
    /// ```
    Uuid,
    16
);
identifier!(
    /// PostgreSQL's `macaddr`.
    ///
    /// ```
    /// # use schottky::types::Mac48;
    /// assert_eq!(Mac48::from([8, 0, 0x2b, 1, 2, 3]).to_string(), "08:00:2b:01:02:03");
    /// ```
    Mac48,
    6
);
identifier!(
    /// PostgreSQL's `macaddr8`.
    ///
    /// ```
    /// # use schottky::types::Mac64;
    /// assert_eq!("08:00:2b:01:02:03:04:05".parse(), Ok(Mac64::from([8, 0, 0x2b, 1, 2, 3, 4, 5])));
    /// ```
    Mac64,
    8
);
identifier!(
    /// PostgreSQL's `pg_lsn`: a position in the write-ahead log.
    ///
    /// ```
    /// # use schottky::types::Lsn;
    /// assert_eq!(Lsn::from(0x16_B374_D848).to_string(), "16/B374D848");
    /// ```
    Lsn(u64),
    8,
    u64::to_be_bytes,
    u64::from_be_bytes
);
