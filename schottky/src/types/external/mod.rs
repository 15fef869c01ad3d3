//! Other crates' types as fields, and ours in other crates' traits.

#[cfg(feature = "bytes")]
mod bytes;
#[cfg(any(feature = "uuid", feature = "ulid"))]
mod identifiers;
#[cfg(feature = "ipnet")]
mod ipnet;
#[cfg(feature = "jiff")]
mod jiff;
#[cfg(feature = "postgres-types")]
mod postgres;
#[cfg(feature = "rust_decimal")]
mod rust_decimal;
#[cfg(feature = "serde")]
pub(super) mod serde;
#[cfg(feature = "std")]
mod system_time;
#[cfg(feature = "time")]
mod time;
