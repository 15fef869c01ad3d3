//! The longest key, and more rows than one batch or one transaction holds.

use super::{
    Suite,
    model::{check_query, kind},
    rows::{Item, New, Old, Question, Request, Status, Version},
    session::{Session, call},
};
use crate::ErrorKind;

impl Suite<'_> {
    /// Stores the longest key and is refused a longer one, and then queries, migrates and deletes hundreds of rows.
    pub async fn limits(&self) {
        self.long_keys().await;
        let item = |id| Item { status: [Status::Open, Status::Done][id as usize % 2], ..Item::of((1, id)) };
        let mut rows = self.fill((0..600).map(item)).await;
        let mut steps = 0;
        while !self.transact(async |session| call!(session.migrate_some::<New>(500))).await.unwrap().is_done() {
            steps += 1;
            assert!(steps < 1000, "the migration does not end");
        }
        self.assert_holds::<New>(&rows).await;

        let labelled = Question::Labelled(Some(1), vec!["a".into(), "b".into()], true);
        for question in [Question::IdsFrom(5), Question::InStatus(1, vec![Status::Open, Status::Done], false), labelled]
        {
            self.transact(async |session| check_query::<New>(session, &question, &rows, 280).await).await.unwrap();
        }
        let delete = async |session: &mut Session<'_>| Ok(New::ask(session, &Question::Active, Request::Delete).await);
        match self.transact(delete).await.unwrap() {
            Ok(deleted) => {
                assert_eq!(deleted.count, 300);
                rows.retain(|_, row| row.status == Status::Done);
            }
            Err(error) => assert_eq!(error.kind(), ErrorKind::TooLarge, "{error}"),
        }
        self.assert_holds::<New>(&rows).await;
        self.clean().await;
    }

    async fn long_keys(&self) {
        let mut rows = self.fill([]).await;
        let (stored, max_len) = self.dump().await;
        let with_email = |id, len| Item { email: Some("x".repeat(len)), ..Item::of((1, id)) };
        let put = async |item: &Item| {
            self.transact(async |session| Ok(call!(session.put(&Old::from(item.clone()))))).await.unwrap()
        };

        // What an entry has besides its text depends on how many ids the catalog has given out.
        put(&with_email(1, 300)).await.unwrap();
        let is_new = |pair: &&(Vec<u8>, Vec<u8>)| !stored.contains(pair);
        let framing = self.dump().await.0.iter().filter(is_new).map(|(key, _)| key.len()).max().unwrap() - 300;
        let longest = with_email(1, max_len.min(70_000) - framing);
        put(&longest).await.unwrap();
        rows.insert(longest.id, longest);
        if max_len <= 70_000 {
            let refused = put(&with_email(2, max_len - framing + 1)).await;
            assert_eq!(kind(&refused), Some(ErrorKind::KeyTooLong));
            assert_eq!(refused.err().unwrap().index(), Some("ByEmail"));
        }
        let read = async |session: &mut Session<'_>| {
            assert!(Old::by_email(session, 1, "x".repeat(80_000), false).await?.is_none());
            check_query::<Old>(session, &Question::Labelled(None, vec!["a".repeat(80_000)], true), &rows, 1).await?;
            check_query::<Old>(session, &Question::WithEmail(1), &rows, 1).await
        };
        self.transact(read).await.unwrap();
        self.assert_holds::<Old>(&rows).await;
        self.clean().await;
    }
}
