//! Transactions that are open at once.

use super::{
    Suite,
    model::kind,
    rows::{Id, Item, New, Old, Question, Request, Status, Version},
    session::{Session, call},
};
use crate::{ErrorKind, error::Result, space::now};
use futures_util::future::{join, join_all};
use std::{
    collections::{BTreeMap, BTreeSet},
    sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst},
    task::{Context, Poll},
};

#[derive(Clone, Copy, Debug)]
enum Call {
    Claim(u64),
    Update(u64),
    Delete(u64),
    /// Counts the rows, and then writes one elsewhere.
    CountAndWrite,
    DeleteAll,
    Migrate,
}

impl Call {
    async fn make(self, session: &mut Session<'_>) -> Result<()> {
        let claiming = |id| Old::from(Item { email: Some("wanted".into()), ..Item::of((1, id)) });
        let done = |id| Old::from(Item { status: Status::Done, ..Item::of((1, id)) });
        match self {
            Self::Claim(id) => call!(session.put(&claiming(id))).map(drop),
            Self::Update(id) => call!(session.put(&done(id))).map(drop),
            Self::Delete(id) => call!(session.delete(&Old::key((1, id)))).map(drop),
            Self::CountAndWrite => {
                let count = Old::ask(session, &Question::WithEmail(1), Request::Count).await?.count;
                call!(session.insert(&Old::from(Item::of((2, count as u64)))))
            }
            Self::DeleteAll => Old::ask(session, &Question::IdsFrom(0), Request::Delete).await.map(drop),
            Self::Migrate => call!(session.migrate::<New>()).map(drop),
        }
    }
}

/// What the clients of a race share.
#[derive(Default)]
struct Race {
    writes: AtomicUsize,
    /// Steps of the build that have been tried.
    attempts: AtomicUsize,
    is_over: AtomicBool,
    old_type_refusals: AtomicUsize,
}

impl Race {
    const WRITES_BEFORE_THE_BUILD: usize = 40;

    /// Clients that ran freely would starve the build, since each of its steps reads some of their few rows.
    fn clients_are_ahead(&self) -> bool {
        let allowed = Self::WRITES_BEFORE_THE_BUILD + 16 * self.attempts.load(SeqCst);
        self.writes.load(SeqCst) > allowed && !self.is_over.load(SeqCst)
    }
}

/// Ends a race when it is dropped, so that the clients stop even if the builder panics.
struct Ending<'r>(&'r Race);

impl Drop for Ending<'_> {
    fn drop(&mut self) {
        self.0.is_over.store(true, SeqCst);
    }
}

/// Each state that a row may be in: the last that was acknowledged, and any whose commit was left unknown since.
type Possible = BTreeMap<Id, Vec<Option<Item>>>;

const CLIENTS: u64 = 8;
const ROWS_OF_EACH: u64 = 12;

impl Suite<'_> {
    /// Opens pairs of transactions of which only one may commit, and pairs of which both must. Leave it out for a store with
    /// one writer at a time, where the second would wait for ever.
    pub async fn overlapping_transactions(&self) {
        use Call::{Claim, CountAndWrite, Delete, DeleteAll, Migrate, Update};
        let clashing = [
            (Claim(8), Claim(9)),
            (Update(1), Delete(1)),
            (Claim(9), Migrate),
            (Migrate, Claim(9)),
            (Migrate, Delete(2)),
            (DeleteAll, Claim(9)),
            (CountAndWrite, Claim(9)),
            (CountAndWrite, Delete(2)),
        ];
        for (pair @ (first, second), commits) in
            clashing.map(|pair| (pair, 1)).into_iter().chain([((Update(1), Claim(9)), 2)])
        {
            self.fill((1..4).map(|id| Item::of((1, id)))).await;
            let mut inner = Ok(());
            let outer = self.transact(async |session| {
                first.make(session).await?;
                inner = self.transact(async |session| second.make(session).await).await;
                Ok(())
            });
            let kinds = [kind(&outer.await), kind(&inner)];
            assert!(kinds.iter().flatten().all(|&kind| kind == ErrorKind::Conflict), "{pair:?}: {kinds:?}");
            assert_eq!(kinds.iter().filter(|kind| kind.is_none()).count(), commits, "{pair:?}");
            let verify = async |session: &mut Session<'_>| match call!(session.verify::<Old>()) {
                Err(_) => call!(session.verify::<New>()),
                report => report,
            };
            let report = self.transact(verify).await.unwrap();
            assert!(report.is_sound(), "{pair:?}: {report}");
            self.clean().await;
        }
    }

    /// Eight clients insert, update, delete and claim the same unique values, while a ninth builds new indexes.
    /// `disturb` is called once in the middle of the build, to kill a server.
    pub async fn race(&self, disturb: impl FnOnce() + Send) {
        let rows = self.fill((0..CLIENTS * ROWS_OF_EACH).step_by(3).map(|id| Item::of((1, id)))).await;
        let race = &Race::default();
        let client = |number| self.client(number, race, &rows);
        let outcomes = if self.is_async() {
            join(join_all((0..CLIENTS).map(client)), self.builder(race, disturb)).await.0
        } else {
            std::thread::scope(|scope| {
                let clients: Vec<_> = (0..CLIENTS).map(|number| scope.spawn(move || now(client(number)))).collect();
                now(self.builder(race, disturb));
                clients.into_iter().map(|client| client.join().unwrap()).collect()
            })
        };
        let all = async |session: &mut Session<'_>| {
            New::ask(session, &Question::IdsFrom(0), Request::Find { backward: false }).await
        };
        let stored: BTreeMap<_, _> =
            self.transact(all).await.unwrap().rows.into_iter().map(|row| (row.id, row)).collect();
        for (id, possible) in outcomes.into_iter().flatten() {
            assert!(possible.contains(&stored.get(&id).cloned()), "an acknowledged write of {id:?} is lost");
        }
        let emails: Vec<_> = stored.values().filter_map(|row| row.email.as_ref()).collect();
        assert_eq!(BTreeSet::from_iter(&emails).len(), emails.len(), "a unique value has two owners");
        assert_eq!(race.old_type_refusals.load(SeqCst), CLIENTS as usize, "each client's old type is refused");
        self.assert_holds::<New>(&stored).await;
        self.clean().await;
    }

    async fn builder(&self, race: &Race, disturb: impl FnOnce()) {
        let (mut disturb, _ending) = (Some(disturb), Ending(race));
        while race.writes.load(SeqCst) < Race::WRITES_BEFORE_THE_BUILD {
            self.let_others_run().await;
        }
        loop {
            assert!(race.attempts.fetch_add(1, SeqCst) < 10_000, "the build starves");
            match self.transact(async |session| call!(session.migrate_some::<New>(5))).await {
                Ok(migration) if migration.is_done() => break,
                Ok(migration) => {
                    disturb.take_if(|_| migration.rows_done() >= 10).into_iter().for_each(|disturb| disturb())
                }
                Err(error) => {
                    assert!(matches!(error.kind(), ErrorKind::Conflict | ErrorKind::CommitUnknown), "{error}")
                }
            }
        }
        assert!(disturb.is_none(), "the build was too short to disturb");
    }

    async fn let_others_run(&self) {
        if self.is_async() {
            let mut has_yielded = false;
            let yield_once = |context: &mut Context<'_>| {
                context.waker().wake_by_ref();
                if std::mem::replace(&mut has_yielded, true) { Poll::Ready(()) } else { Poll::Pending }
            };
            std::future::poll_fn(yield_once).await;
        } else {
            std::thread::sleep(std::time::Duration::from_micros(100));
        }
    }

    /// Writes its own rows until the build is done. Each client has every eighth id, so all are among the build's rows.
    async fn client(&self, number: u64, race: &Race, rows: &BTreeMap<Id, Item>) -> Possible {
        let id = |nth| (1, nth * CLIENTS + number);
        let mut possible: Possible =
            (0..ROWS_OF_EACH).map(|nth| (id(nth), vec![rows.get(&id(nth)).cloned()])).collect();
        let (mut random, mut is_new) = (fastrand::Rng::with_seed(number), false);
        for created in (0..).take_while(|_| !race.is_over.load(SeqCst)).chain(0..5) {
            while race.clients_are_ahead() {
                self.let_others_run().await;
            }
            let id = id(random.u64(..ROWS_OF_EACH));
            let email = random.bool().then(|| format!("shared {}", random.u8(..6)));
            let item = (random.u8(..5) > 0).then(|| Item { email, created, due: Some(created), ..Item::of(id) });
            let outcome = match is_new {
                true => self.transact(async |session| set::<New>(session, id, &item).await).await,
                false => self.transact(async |session| set::<Old>(session, id, &item).await).await,
            };
            match kind(&outcome) {
                None => *possible.entry(id).or_default() = vec![item],
                Some(ErrorKind::CommitUnknown) => possible.entry(id).or_default().push(item),
                Some(ErrorKind::NotMigrated) if !is_new => {
                    is_new = true;
                    race.old_type_refusals.fetch_add(1, SeqCst);
                }
                Some(ErrorKind::Conflict | ErrorKind::Duplicate) => {}
                Some(_) => outcome.unwrap(),
            }
            race.writes.fetch_add(1, SeqCst);
        }
        possible
    }
}

async fn set<V: Version>(session: &mut Session<'_>, id: Id, item: &Option<Item>) -> Result<()> {
    match item {
        Some(item) => call!(session.put(&V::from(item.clone()))).map(drop),
        None => call!(session.delete(&V::key(id))).map(drop),
    }
}
