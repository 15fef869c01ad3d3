//! The tests that every store of ours passes, to run on one of yours. Each panics if the store fails it.
//!
//! Give it a store that is empty. Each test leaves it with no table.
//!
//! ```
//! use schottky_table::suite::{Suite, finish};
//! use std::{collections::BTreeMap, sync::Mutex};
//!
//! let map = Mutex::new(BTreeMap::new());
//! let suite = Suite::blocking(|work| {
//!     let mut committed = map.lock().unwrap();
//!     let mut transaction = committed.clone();
//!     work.run(&mut transaction)?;
//!     *committed = transaction;
//!     Ok(())
//! });
//! finish(suite.random_calls(7, 100));
//! ```

mod faults;
mod isolation;
mod limits;
mod model;
mod rows;
mod session;

pub use session::Work;

use crate::{Error, stores::AsyncWriteStore};
use futures_util::FutureExt;
use session::{AnyTransaction, Begin};

/// A store under test.
pub struct Suite<'s>(Begin<'s>);

/// Runs a test of a blocking store, which never waits.
///
/// # Panics
/// If it does wait, as a test of an async store may. Await that.
pub fn finish(test: impl Future<Output = ()>) {
    test.now_or_never().expect("only a test of a blocking store finishes at once");
}

impl<'s> Suite<'s> {
    /// For a blocking store. `transact` begins a transaction, gives it to [`Work::run`] and commits only
    /// if that succeeds. It must report a conflict as [`ErrorKind::Conflict`](crate::ErrorKind::Conflict).
    pub fn blocking(transact: impl Fn(Work<'_>) -> Result<(), Error> + Sync + 's) -> Self {
        Self(Begin::Blocking(Box::new(transact)))
    }

    /// For an async store, of which `begin` gives a transaction.
    pub fn asynchronous<S, F>(begin: impl Fn() -> F + Sync + 's) -> Self
    where
        S: AsyncWriteStore + 'static,
        F: Future<Output = Result<S, Error>> + 's,
    {
        let erase = |store: S| Box::new(store) as Box<dyn AnyTransaction>;
        Self(Begin::Async(Box::new(move || begin().map(move |store| store.map(erase)).boxed_local())))
    }

    /// Runs each test that has one transaction open at a time.
    pub async fn one_writer(&self) {
        self.random_calls(1, 400).await;
        self.failures().await;
        self.limits().await;
    }
}

impl std::fmt::Debug for Suite<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Suite").finish_non_exhaustive()
    }
}
