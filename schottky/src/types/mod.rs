//! Value types that sort as in PostgreSQL.

pub(crate) mod private {}
