//! Tables: the public suite on each store that builds quickly, and what it leaves out. The other stores' tests are with the
//! examples, in `large_stores`.

mod asynchronous;
mod damage;
mod derive;
mod golden;
mod growth;
mod issues;
mod kills;
mod memory_store;
mod migrations;
mod stores;

use schottky_table::{Error, ErrorKind};
use std::collections::BTreeMap;

type Map = BTreeMap<Vec<u8>, Vec<u8>>;

/// Checks an error's kind, and that its message has each of the `words`.
#[track_caller]
fn refused<T>(outcome: Result<T, Error>, kind: ErrorKind, words: &[&str]) -> Error {
    let error = outcome.err().expect("the call is refused");
    assert!(error.kind() == kind && words.iter().all(|word| error.to_string().contains(word)), "{error:?}");
    error
}

/// Declares a row type in a module of its own, so that several versions can have the same names.
macro_rules! row {
    ($module:ident: $(#[$attribute:meta])* { $($(#[$serde:meta])* $field:ident: $ty:ty),* $(,)? }) => {
        mod $module {
            #[allow(unused_imports)]
            use super::*;

            #[derive(schottky_table::Row, serde::Serialize, serde::Deserialize, Clone, Debug, PartialEq)]
            $(#[$attribute])*
            pub struct R { $($(#[$serde])* pub $field: $ty),* }
        }
    };
}
use row;
