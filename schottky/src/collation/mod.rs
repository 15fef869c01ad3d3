//! Text that sorts as people read it.

pub(crate) mod private {}
#[cfg(feature = "collation")]
pub(crate) mod public {}
