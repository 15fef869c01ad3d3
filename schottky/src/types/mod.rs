//! Value types that sort as in PostgreSQL.
//!
//! Each is valid once made, and its `Eq`, `Ord` and `Hash` agree with its key. `FromStr` reads what PostgreSQL prints,
//! and `Display` prints as PostgreSQL does.
//!
//! ```
//! use schottky::{OrderedKey, types::{Date, Decimal}};
//!
//! #[derive(OrderedKey)]
//! struct Sale { day: Date, #[key(desc)] price: Decimal }
//!
//! let dear = Sale { day: "2026-03-01".parse()?, price: "120".parse()? };
//! let cheap = Sale { day: "2026-03-01".parse()?, price: "7.50".parse()? };
//! assert!(dear.to_vec() < cheap.to_vec());
//! # Ok::<(), schottky::types::ValueError>(())
//! ```

#[cfg(feature = "alloc")]
mod array;
#[cfg(feature = "alloc")]
mod bits;
mod by_key;
mod clock;
mod datetime;
mod decimal;
mod error;
mod external;
mod identifier;
mod interval;
pub(crate) mod jsonb;
#[cfg(feature = "alloc")]
mod multirange;
mod network;
pub(crate) mod private;
pub(crate) mod range;
mod range_element;
#[cfg(feature = "alloc")]
mod scalar_type;
mod socket;
mod stored_as;
mod text;
#[cfg(feature = "alloc")]
mod token;

pub use clock::Clock;
pub use datetime::{Date, Time, Timestamp, ZonedTime};
pub use decimal::DecimalRef;
pub use error::ValueError;
pub use identifier::{Lsn, Mac48, Mac64, Uuid};
pub use interval::{Duration, Interval};
#[cfg(feature = "jsonb")]
pub use jsonb::value::Jsonb;
pub use network::{IpPrefix, Network};
pub use range::Range;
pub use range_element::RangeElement;
#[cfg(feature = "alloc")]
pub(crate) use text::identifier::hex_bytes;
#[cfg(feature = "alloc")]
pub use {array::Array, bits::BitString, decimal::owned::Decimal, multirange::Multirange, token::Token};
