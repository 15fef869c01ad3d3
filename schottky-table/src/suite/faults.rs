//! A store that fails, at each of its calls in turn.

use super::{
    Suite,
    rows::{Item, New, Old, Question, Request, Status, Version},
    session::{Fault, Session, call},
};
use crate::{Error, ErrorKind, error::Result};
use std::{future::poll_fn, pin::pin, task::Poll};

const CALLS: usize = 9;

async fn make_call(session: &mut Session<'_>, number: usize) -> Result<()> {
    let changed =
        Item { status: Status::Done, email: Some("new".into()), labels: vec!["c".into()], ..Item::of((1, 1)) };
    let labelled = Question::Labelled(None, vec!["a".into(), "b".into()], true);
    match number {
        0 => call!(session.insert(&Old::from(Item::of((1, 9))))),
        1 => call!(session.put(&Old::from(changed))).map(drop),
        2 => call!(session.delete(&Old::key((1, 1)))).map(drop),
        3 => Old::ask(session, &labelled, Request::Delete).await.map(drop),
        4 => Old::ask(session, &labelled, Request::Page(None, 2)).await.map(drop),
        5 => Old::ask(session, &labelled, Request::Count).await.map(drop),
        6 => call!(session.migrate::<New>()).map(drop),
        7 => call!(session.migrate_some::<New>(4)).map(drop),
        _ => call!(session.rebuild::<Old>()).map(drop),
    }
}

impl Suite<'_> {
    /// Fails the store at every call of a write, a query and a migration. Each must report that, and leave no trace. On an
    /// async store it also drops the future at every call, and commits after both.
    pub async fn failures(&self) {
        self.fill((1..4).map(|id| Item::of((1, id)))).await;
        let before = self.dump().await.0;
        for (number, hangs) in (0..CALLS).flat_map(|number| [(number, false), (number, true)]) {
            for calls in (0..).take_while(|_| self.is_async() || !hangs) {
                let fault = Fault::after(calls, hangs);
                let work = async |session: &mut Session<'_>| {
                    let mut made = pin!(make_call(session, number));
                    let or_dropped = |context: &mut std::task::Context<'_>| match made.as_mut().poll(context) {
                        Poll::Pending if fault.hangs && fault.has_struck() => Poll::Ready(Err(Error::store("dropped"))),
                        other => other,
                    };
                    match poll_fn(or_dropped).await {
                        Ok(()) => assert!(!fault.has_struck(), "call {number} hid a failure of the store"),
                        Err(error) if fault.has_struck() && error.kind() == ErrorKind::Store && self.is_async() => {
                            return Ok(());
                        }
                        Err(error) => assert!(fault.has_struck() && error.kind() == ErrorKind::Store, "{error}"),
                    }
                    Err(Error::new(ErrorKind::BadArgument, "the suite rolls this back"))
                };
                if let Err(error) = self.transact_with(&fault, work).await {
                    assert_eq!(error.kind(), ErrorKind::BadArgument, "{error}");
                }
                assert!(
                    self.dump().await.0 == before,
                    "call {number} left a trace when the store failed after {calls} calls"
                );
                if !fault.has_struck() {
                    assert!(calls > 0, "call {number} did not use the store");
                    break;
                }
            }
        }
        self.clean().await;
    }
}
