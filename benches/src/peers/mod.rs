//! Every peer in its fastest honest usage. Where several usages exist (`name/variant`), all are timed and the best
//! counts. `[u8; 16]` goes in as a u128 or a Uuid where that is the peer's quick way.
//!
//! memcomparable, arrow-row and polars-row can descend; the others encode ascending, which is in their favour.
pub mod arrow;
mod fdb;
mod memcmp;
mod ordcode;
#[cfg(feature = "polars")]
mod polars;
mod storekey;

use crate::{harness::*, workloads::*};

/// Each peer's name in samples, and its crate.
pub const PER_KEY: [(&str, &str); 4] =
    [("storekey", "storekey"), ("memcmp", "memcomparable"), SHORTENS_INTEGERS, ("ordcode", "ordcode")];
pub const SHORTENS_INTEGERS: (&str, &str) = ("fdb", "foundationdb-tuple");
pub const BATCH: [(&str, &str); 2] = [("arrow", "arrow-row"), ("polars", "polars-row")];

pub struct Peers;

fn batch_peers<K>(r: &mut Round<K>)
where
    K: arrow::Columns + PolarsColumns,
{
    arrow::run(r);
    #[cfg(feature = "polars")]
    polars::run(r);
}

#[cfg(not(feature = "polars"))]
use Touch as PolarsColumns;
#[cfg(feature = "polars")]
use polars::Columns as PolarsColumns;

macro_rules! peers {
    ($($($key:ty),*: $peers:tt $(and $batch:ident)?;)*) => {$(
        peers!(@each [$($key),*] $peers [$($batch)?]);
    )*};
    (@each [$($key:ty),*] $peers:tt $batch:tt) => {$(
        peers!(@one $key $peers $batch);
    )*};
    (@one $key:ty [$($peer:ident),*] [$($batch:ident)?]) => {
        impl Contender<$key> for Peers {
            fn run(r: &mut Round<$key>) {
                $($peer::Peer::run(r);)*
                $($batch(r);)?
            }
        }
    };
}
peers! {
    Fixed: [storekey, memcmp, fdb, ordcode] and batch_peers;
    Mixed, Path, Nullable, Blob, BlobDesc: [storekey, memcmp, fdb] and batch_peers;
    TwoTexts, Nested, Twelve: [storekey, memcmp, fdb];
    Price: [memcmp];
}
