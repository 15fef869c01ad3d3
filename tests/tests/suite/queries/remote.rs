//! A store that is read with `.await`, and a way to run its streams.

use futures_core::Stream;
use schottky::{
    KeyRange,
    query::{AsyncStore, Chunk, Direction, ScanError},
};
use std::{
    collections::BTreeSet,
    future::poll_fn,
    pin::Pin,
    sync::Mutex,
    task::{Context, Poll, Waker},
};

/// It makes each request wait once, and counts the requests and the rows.
pub struct Remote<'s> {
    pub keys: &'s BTreeSet<Vec<u8>>,
    pub first_limit: usize,
    pub max_ranges: usize,
    /// The most rows in each reply, in turn, whatever the limit.
    pub reply_lens: &'s [usize],
    /// Whether it says `more` of a full reply without looking, as many stores do.
    pub guesses_more: bool,
    /// The request, counted from 1, that fails.
    pub fails_at: Option<usize>,
    pub work: Mutex<Work>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Work {
    pub requests: usize,
    pub rows: usize,
}

impl<'s> Remote<'s> {
    pub fn new(keys: &'s BTreeSet<Vec<u8>>) -> Self {
        let (reply_lens, work) = (&[usize::MAX], Mutex::default());
        Self { keys, first_limit: 64, max_ranges: 1, reply_lens, guesses_more: false, fails_at: None, work }
    }

    /// What it has done since the last call.
    pub fn work(&self) -> Work {
        std::mem::take(&mut self.work.lock().unwrap())
    }

    async fn request(&self) -> Result<(), ScanError<&'static str>> {
        let mut has_waited = false;
        poll_fn(|_| if std::mem::replace(&mut has_waited, true) { Poll::Ready(()) } else { Poll::Pending }).await;
        let mut work = self.work.lock().unwrap();
        work.requests += 1;
        if self.fails_at == Some(work.requests) { Err(ScanError::Store("network")) } else { Ok(()) }
    }

    fn chunk(&self, range: &KeyRange, direction: Direction, limit: usize) -> Chunk<&'s Vec<u8>> {
        assert!(!range.is_empty() && (1..=1024).contains(&limit));
        let mut work = self.work.lock().unwrap();
        let len = limit.min(self.reply_lens[work.requests % self.reply_lens.len()]);
        let mut rest = self.keys.range::<[u8], _>(range.bounds());
        let rows = Vec::from_iter(std::iter::from_fn(|| direction.next_of(&mut rest)).take(len));
        work.rows += rows.len();
        Chunk { more: if self.guesses_more { rows.len() == len } else { rest.next().is_some() }, rows }
    }
}

impl<'s, K> AsyncStore<K> for &Remote<'s> {
    type Row = &'s Vec<u8>;
    type Error = ScanError<&'static str>;

    async fn read(
        &self,
        range: &KeyRange,
        direction: Direction,
        limit: usize,
    ) -> Result<Chunk<Self::Row>, Self::Error> {
        self.request().await.map(|()| self.chunk(range, direction, limit))
    }

    fn key(row: &Self::Row) -> &[u8] {
        row
    }

    fn first_limit(&self) -> usize {
        self.first_limit
    }

    fn max_ranges(&self) -> usize {
        self.max_ranges
    }

    async fn read_ranges(
        &self,
        ranges: &[KeyRange],
        direction: Direction,
        limit: usize,
    ) -> Result<Vec<Chunk<Self::Row>>, Self::Error> {
        assert!(ranges.len() <= self.max_ranges);
        self.request().await.map(|()| ranges.iter().map(|range| self.chunk(range, direction, limit)).collect())
    }
}

/// The items of a stream, which is polled until each is ready.
pub fn items<S: Stream + Unpin>(mut stream: S) -> impl Iterator<Item = S::Item> {
    std::iter::from_fn(move || {
        loop {
            if let Poll::Ready(item) = Pin::new(&mut stream).poll_next(&mut Context::from_waker(Waker::noop())) {
                return item;
            }
        }
    })
}
