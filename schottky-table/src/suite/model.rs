//! Random writes, queries and migrations, held to a plain map of rows.

use super::{
    Suite,
    rows::{Id, Item, New, Old, Question, Request, Status, Version},
    session::{Session, call},
};
use crate::{Error, ErrorKind, error::Result};
use schottky::OrderedKey;
use std::collections::BTreeMap;

/// Choices, from a seed or from a fuzzer's bytes.
struct Dice<'d>(Box<dyn Iterator<Item = u8> + 'd>);

impl Dice<'_> {
    fn below(&mut self, end: u8) -> u8 {
        self.0.next().unwrap_or(0) % end
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[usize::from(self.below(choices.len() as u8))]
    }

    fn flip(&mut self) -> bool {
        self.below(2) == 1
    }

    fn id(&mut self) -> Id {
        (self.pick(&[1, 300]), self.pick(&[0, 1, 2, 3, 4, 5, 6, 239, 240, 70_000, u64::MAX]))
    }

    fn email(&mut self) -> String {
        self.pick(&["", "a", "a\0", "ab", "b", "c", "d", "å"]).into()
    }

    fn labels(&mut self) -> Vec<String> {
        (0..self.below(4)).map(|_| self.pick(&["", "bug", "bugs", "ui"]).into()).collect()
    }

    fn status(&mut self) -> Status {
        self.pick(&[Status::Open, Status::Doing, Status::Done])
    }

    fn item(&mut self) -> Item {
        let id = self.id();
        let title =
            if self.below(8) == 0 { "same".into() } else { format!("{}{}", id.1, "!".repeat(self.below(3).into())) };
        let (status, created, due) =
            (self.status(), self.pick(&[i64::MIN, -1, 0, 5, 6]), self.pick(&[None, Some(-3), Some(9)]));
        Item { id, title, status, created, due, email: self.flip().then(|| self.email()), labels: self.labels() }
    }

    fn question(&mut self) -> Question {
        match self.below(10) {
            0 => Question::IdsFrom(self.id().1),
            1 | 2 => Question::InStatus(self.id().0, vec![self.status(), self.status()], self.flip()),
            3 => Question::NewestOfEachStatus,
            4 => Question::DueBeforeOrNever(self.pick(&[-3, 0, 10])),
            5 => Question::WithEmail(self.id().0),
            6 | 7 => Question::Labelled(self.flip().then(|| self.id().0), self.labels(), self.flip()),
            8 => Question::Active,
            _ => Question::TitleLongerThan(self.below(5).into()),
        }
    }
}

#[derive(Clone, Default)]
struct Model {
    rows: BTreeMap<Id, Item>,
    is_new: bool,
    is_building: bool,
}

pub(super) fn kind<T>(outcome: &Result<T>) -> Option<ErrorKind> {
    outcome.as_ref().err().map(Error::kind)
}

/// Whether two rows have the same value in a unique index.
fn are_twins<V: Version>(a: &Item, b: &Item) -> bool {
    a.id != b.id && a.id.0 == b.id.0 && (a.email.is_some() && a.email == b.email || V::IS_NEW && a.title == b.title)
}

impl Model {
    fn has_twins<V: Version>(&self) -> bool {
        self.rows.values().any(|row| self.rows.values().any(|other| are_twins::<V>(row, other)))
    }

    async fn write<V: Version>(&mut self, session: &mut Session<'_>, item: Item, may_replace: bool) -> Result<()> {
        let is_taken = !may_replace && self.rows.contains_key(&item.id);
        let has_twin = self.rows.values().any(|row| are_twins::<V>(row, &item));
        let row = V::from(item.clone());
        match if may_replace { call!(session.put(&row)) } else { call!(session.insert(&row)).map(|()| None) } {
            Err(error) if error.kind() == ErrorKind::Duplicate => assert!(is_taken || has_twin, "{error}"),
            outcome => {
                // An unfinished index may not have come to the twin.
                assert!(outcome.is_err() || !is_taken && (!has_twin || self.is_building), "{item:?} was taken");
                assert_eq!(outcome?.map(Into::into), self.rows.insert(item.id, item));
            }
        }
        Ok(())
    }

    async fn call<V: Version>(&mut self, session: &mut Session<'_>, dice: &mut Dice<'_>) -> Result<()> {
        match dice.below(16) {
            0..3 => self.write::<V>(session, dice.item(), false).await?,
            3..9 => self.write::<V>(session, dice.item(), true).await?,
            9 => {
                let id = dice.id();
                assert_eq!(call!(session.get(&V::key(id)))?.map(Into::into).as_ref(), self.rows.get(&id));
                assert_eq!(call!(session.delete(&V::key(id)))?.map(Into::into), self.rows.remove(&id));
            }
            10 => {
                let (tenant, email, deletes) = (dice.id().0, dice.email(), dice.flip());
                let row =
                    self.rows.values().find(|row| row.id.0 == tenant && row.email.as_ref() == Some(&email)).cloned();
                assert_eq!(V::by_email(session, tenant, email, deletes).await?.map(Into::into), row);
                row.filter(|_| deletes).and_then(|row| self.rows.remove(&row.id));
            }
            11 if dice.below(3) == 0 => {
                let question = dice.question();
                let expected = question.expected(&self.rows, V::IS_NEW);
                assert_eq!(V::ask(session, &question, Request::Delete).await?.count, expected.len(), "{question:?}");
                self.rows.retain(|_, row| !expected.contains(row));
            }
            _ => check_query::<V>(session, &dice.question(), &self.rows, usize::from(dice.below(5)) + 1).await?,
        }
        Ok(())
    }
}

/// Finds both ways, counts, and pages to the end and back.
pub(super) async fn check_query<V: Version>(
    session: &mut Session<'_>,
    question: &Question,
    rows: &BTreeMap<Id, Item>,
    limit: usize,
) -> Result<()> {
    let expected = question.expected(rows, V::IS_NEW);
    let mut ask = async |request: Request<'_>| V::ask(session, question, request).await;
    assert_eq!(ask(Request::Find { backward: false }).await?.rows, expected, "{question:?}");
    assert!(ask(Request::Find { backward: true }).await?.rows.iter().rev().eq(&expected), "{question:?} backward");
    assert_eq!(ask(Request::Count).await?.count, expected.len(), "{question:?}");

    let last = expected.len().saturating_sub(1) / limit;
    let mut cursor = None;
    for (number, goes_on) in
        (0..last).map(|number| (number, true)).chain((0..=last).rev().map(|number| (number, false)))
    {
        let page = ask(Request::Page(cursor.as_deref(), limit)).await?;
        assert_eq!(page.rows, expected.chunks(limit).nth(number).unwrap_or_default(), "{question:?}, page {number}");
        assert_eq!(
            (page.previous.is_some(), page.next.is_some()),
            (number > 0, number < last),
            "{question:?}, page {number}"
        );
        cursor = if goes_on { page.next } else { page.previous };
    }
    Ok(())
}

impl Suite<'_> {
    /// Makes so many random transactions of writes, queries and migrations, and holds each to a plain map of rows.
    pub async fn random_calls(&self, seed: u64, transactions: usize) {
        let mut random = fastrand::Rng::with_seed(seed);
        self.play(Dice(Box::new(std::iter::repeat_with(move || random.u8(..)))), transactions).await;
    }

    /// As [`random_calls`](Self::random_calls), with a fuzzer's bytes for the choices.
    pub async fn chosen_calls(&self, choices: &[u8]) {
        self.play(Dice(Box::new(choices.iter().copied())), choices.len() / 16).await;
    }

    async fn play(&self, mut dice: Dice<'_>, transactions: usize) {
        let mut model = Model::default();
        self.transact(async |session| call!(session.migrate::<Old>())).await.unwrap();
        for _ in 0..transactions {
            match model.is_new {
                true => self.step::<New, Old>(&mut model, &mut dice).await,
                false => self.step::<Old, New>(&mut model, &mut dice).await,
            }
        }
        match model.is_new {
            true => self.assert_holds::<New>(&model.rows).await,
            false => self.assert_holds::<Old>(&model.rows).await,
        }
        self.clean().await;
    }

    async fn step<V: Version, Other: Version>(&self, model: &mut Model, dice: &mut Dice<'_>) {
        match dice.below(32) {
            0 | 1 => self.migrate::<Other>(model, dice).await,
            2 => self.migrate::<V>(model, dice).await,
            3..12 if model.is_building => self.migrate::<V>(model, dice).await,
            12 => self.assert_holds::<V>(&model.rows).await,
            13 => {
                let row = Other::from(dice.item());
                assert_eq!(
                    kind(&self.transact(async |session| call!(session.put(&row))).await),
                    Some(ErrorKind::NotMigrated)
                );
            }
            choice => {
                let mut after = model.clone();
                let calls = async |session: &mut Session<'_>| {
                    for _ in 0..=dice.below(3) {
                        match after.call::<V>(session, dice).await {
                            Err(error) if error.kind() == ErrorKind::Unfinished && after.is_building => {}
                            called => called?,
                        }
                    }
                    if choice == 14 {
                        Err(Error::new(ErrorKind::BadArgument, "the suite rolls this back"))
                    } else {
                        Ok(())
                    }
                };
                match self.transact(calls).await {
                    Ok(()) => *model = after,
                    Err(error) => assert!(matches!(error.kind(), ErrorKind::TooLarge) || choice == 14, "{error}"),
                }
            }
        }
    }

    async fn migrate<V: Version>(&self, model: &mut Model, dice: &mut Dice<'_>) {
        let (before, choice, rows) = (self.dump().await.0, dice.below(8), dice.below(12).into());
        let migrate = async |session: &mut Session<'_>| {
            Ok(match choice {
                0 => call!(session.rebuild::<V>()),
                1 => call!(session.start_rebuild::<V>()),
                2 | 3 => call!(session.migrate::<V>()),
                _ => call!(session.migrate_some::<V>(rows)),
            })
        };
        let (outcome, is_whole) = (self.transact(migrate).await.unwrap(), matches!(choice, 0 | 2 | 3));
        let is_idle = V::IS_NEW == model.is_new && !model.is_building && choice > 1;
        match outcome {
            Ok(migration) => {
                assert!(migration.is_done() || !is_whole && !is_idle);
                assert!(!is_idle || migration.changes().is_empty() && self.dump().await.0 == before);
                (model.is_new, model.is_building) = (V::IS_NEW, !migration.is_done());
                assert!(!(migration.is_done() && model.has_twins::<V>()), "a unique index was built over duplicates");
            }
            Err(error) if error.kind() == ErrorKind::Duplicate => {
                let named: Vec<_> =
                    model.rows.values().filter(|row| error.row_keys().contains(&V::key(row.id).to_vec())).collect();
                assert!(matches!(named[..], [a, b] if are_twins::<V>(a, b)), "{error}");
                if !is_whole {
                    (model.is_new, model.is_building) = (V::IS_NEW, true);
                } else if !model.is_building {
                    assert!(self.dump().await.0 == before, "a refused migration has changed the store");
                } else if self.transact(async |session| call!(session.verify::<V>())).await.is_ok() {
                    // It went on with an unfinished one, and came to write rows again.
                    model.is_new = V::IS_NEW;
                }
            }
            // The unfinished migration has yet to strip the field that this type brings back.
            Err(error) if error.kind() == ErrorKind::Incompatible => {
                assert!(model.is_building && V::IS_NEW != model.is_new && self.dump().await.0 == before, "{error}")
            }
            Err(error) => {
                assert!(error.kind() == ErrorKind::TooLarge && is_whole && self.dump().await.0 == before, "{error}")
            }
        }
    }

    pub(super) async fn assert_holds<V: Version>(&self, rows: &BTreeMap<Id, Item>) {
        let check = async |session: &mut Session<'_>| {
            let report = call!(session.verify::<V>())?;
            assert!(report.is_sound(), "{report}");
            Ok(V::ask(session, &Question::IdsFrom(0), Request::Find { backward: false }).await?.rows)
        };
        assert!(self.transact(check).await.unwrap().iter().eq(rows.values()));
    }

    /// Makes the table, of the old type, with these rows.
    pub(super) async fn fill(&self, items: impl IntoIterator<Item = Item>) -> BTreeMap<Id, Item> {
        self.transact(async |session| call!(session.migrate::<Old>())).await.unwrap();
        let items = Vec::from_iter(items);
        for few in items.chunks(12) {
            let insert = async |session: &mut Session<'_>| {
                for item in few {
                    call!(session.insert(&Old::from(item.clone())))?;
                }
                Ok(())
            };
            self.transact(insert).await.unwrap();
        }
        items.into_iter().map(|item| (item.id, item)).collect()
    }
}
