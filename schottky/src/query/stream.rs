//! The driver for a store that is read with `.await`.

use super::{
    AsyncStore, Chunk, Direction,
    limit::Limit,
    machine::{Action, Costs, MOST_PATIENCE, Machine, Need},
    order::Arrangement,
    plan::Plan,
};
use crate::{Error, ErrorKind, KeyRange};
use alloc::{
    boxed::Box,
    collections::VecDeque,
    vec::{self, Vec},
};
use core::{
    marker::PhantomData,
    pin::Pin,
    task::{Context, Poll, ready},
};
use futures_core::{FusedStream, Stream};

/// How many requests may find nothing, before the stream stops asking for each range apart.
const EMPTY_REQUESTS: usize = 32;

struct Request {
    ranges: Vec<KeyRange>,
    direction: Direction,
    limit: usize,
}

/// A request's future owns the store, and gives it back with the reply. So the stream borrows nothing from itself.
type Reply<K, S> = (S, Request, Result<Vec<Chunk<<S as AsyncStore<K>>::Row>>, <S as AsyncStore<K>>::Error>);

async fn send<K, S: AsyncStore<K>>(store: S, request: Request) -> Reply<K, S> {
    let chunks = store.read_ranges(&request.ranges, request.direction, request.limit).await;
    (store, request, chunks)
}

pub(super) fn stream<K, S: AsyncStore<K>>(
    plan: &Plan,
    arrangement: &Arrangement,
    store: S,
    direction: Direction,
) -> impl FusedStream<Item = Result<S::Row, S::Error>> + Unpin + use<K, S> {
    let (limit, max_ranges) = (Limit::new(store.first_limit(), store.max_limit()), store.max_ranges().max(1));
    let costs = Costs {
        // Groups are read from their far end after twice this many rows, which is fewer than the smallest reply has.
        steps_per_seek: 3,
        is_chunked: true,
        empty_reads: EMPTY_REQUESTS.saturating_mul(max_ranges),
        first_batch: limit.rows,
        most_rows_held: store.max_limit().saturating_mul(16),
    };
    Rows {
        machine: Machine::new(plan, arrangement, &costs),
        direction,
        reading: Reading { rows: Vec::new().into_iter(), more: false, len: 0, used: 0 },
        later: VecDeque::new(),
        limit,
        max_ranges,
        store: Some(store),
        pending: None,
        send: send::<K, S>,
        key: PhantomData,
    }
}

/// The reply that is being read. To the machine it is the store's cursor.
struct Reading<R> {
    rows: vec::IntoIter<R>,
    more: bool,
    /// How many rows it came with, and how many there were up to the last that was of use.
    len: usize,
    used: usize,
}

struct Rows<K, S, R, F> {
    machine: Machine<R>,
    direction: Direction,
    reading: Reading<R>,
    /// Replies for ranges that the machine has not opened yet.
    later: VecDeque<(KeyRange, Direction, Chunk<R>)>,
    limit: Limit,
    max_ranges: usize,
    /// `None` while a request has it, and once the stream is over.
    store: Option<S>,
    pending: Option<Pin<Box<F>>>,
    send: fn(S, Request) -> F,
    key: PhantomData<fn() -> K>,
}

/// Only the future is pinned, and that is in a box.
impl<K, S, R, F> Unpin for Rows<K, S, R, F> {}

impl<K, S: AsyncStore<K>, F> Rows<K, S, S::Row, F> {
    fn end(&mut self) {
        self.machine.finish();
        self.later.clear();
        self.read(Chunk { rows: Vec::new(), more: false });
        self.store = None;
    }

    fn read(&mut self, Chunk { rows, more }: Chunk<S::Row>) {
        // The search learns that rows are wasted only when it tries to leap, so it must try several times in each reply.
        self.machine.search.most_patience = (rows.len() / 8).clamp(1, MOST_PATIENCE);
        self.reading = Reading { len: rows.len(), used: 0, rows: rows.into_iter(), more };
    }

    /// Starts to read the range that the machine needs, from an earlier reply or else with a request.
    fn open(&mut self) {
        if core::mem::take(&mut self.reading.more) {
            self.limit.learn(self.reading.used, self.reading.len);
        }
        let (range, direction) = self.machine.open();
        if let Some(chunk) = take_reply::<K, S>(&mut self.later, range, direction) {
            return self.read(chunk);
        }
        let mut ranges = alloc::vec![range.clone()];
        if self.max_ranges > 1 && self.later.is_empty() {
            ranges.extend(self.machine.search.later_ranges().take(self.max_ranges - 1));
        }
        let request = Request { ranges, direction, limit: self.limit.rows };
        self.pending = self.store.take().map(|store| Box::pin((self.send)(store, request)));
    }

    fn receive(&mut self, Request { ranges, direction, .. }: Request, chunks: Vec<Chunk<S::Row>>) -> Result<(), Error> {
        ranges.iter().zip(&chunks).try_for_each(|(range, chunk)| check::<K, S>(range, direction, chunk))?;
        let mut replies = ranges.into_iter().zip(chunks);
        self.read(replies.next().ok_or(Error::new(ErrorKind::EmptyReply))?.1);
        self.later.extend(replies.map(|(range, chunk)| (range, direction, chunk)));
        Ok(())
    }

    /// Shows the machine the next row, and gives the stream's next item if that is one.
    fn step(&mut self) -> Option<Result<S::Row, Error>> {
        let Self { machine, reading, .. } = self;
        let Some(row) = reading.rows.next() else {
            machine.end_of_range();
            return None;
        };
        let (key, was_wasting) = (S::key(&row), machine.is_wasting());
        let action = machine.see(key);
        if !was_wasting || !machine.is_wasting() || action == Action::Give {
            reading.used = reading.len - reading.rows.len();
        }
        if reading.more && reading.rows.len() == 0 {
            machine.pause(key);
        }
        match action {
            Action::Give => return Some(Ok(row)),
            Action::Damaged => return Some(Err(machine.damage(key))),
            Action::Keep => machine.keep(row),
            Action::Skip | Action::Stop => {}
        }
        None
    }
}

/// Refuses a reply that ignores the range or the direction, which would give wrong rows, or a stream that never ends.
fn check<K, S: AsyncStore<K>>(range: &KeyRange, direction: Direction, chunk: &Chunk<S::Row>) -> Result<(), Error> {
    let Chunk { rows, more } = chunk;
    let is_in_order = |a: &S::Row, b: &S::Row| match direction {
        Direction::Forward => S::key(a) < S::key(b),
        Direction::Backward => S::key(a) > S::key(b),
    };
    if rows.is_empty() && *more {
        return Err(Error::new(ErrorKind::EmptyReply));
    }
    let is_inside = rows.first().into_iter().chain(rows.last()).all(|row| range.contains(S::key(row)));
    if is_inside && rows.is_sorted_by(is_in_order) { Ok(()) } else { Err(Error::new(ErrorKind::OutOfOrder)) }
}

/// The first rows of `range`, if an earlier reply has them. Replies that the scan has gone beyond are dropped.
fn take_reply<K, S: AsyncStore<K>>(
    later: &mut VecDeque<(KeyRange, Direction, Chunk<S::Row>)>,
    range: &KeyRange,
    direction: Direction,
) -> Option<Chunk<S::Row>> {
    let is_below = |low: &KeyRange, high: &KeyRange| low.end().is_some_and(|end| end <= high.start());
    loop {
        let (asked, ..) = later.front().filter(|(_, facing, _)| *facing == direction)?;
        if if direction == Direction::Forward { is_below(range, asked) } else { is_below(asked, range) } {
            return None;
        }
        let (asked, _, mut chunk) = later.pop_front()?;
        let has_same_far_end =
            if direction == Direction::Forward { asked.end() == range.end() } else { asked.start() == range.start() };
        chunk.rows.retain(|row| range.contains(S::key(row)));
        if has_same_far_end && asked.intersection(range) == *range && !(chunk.rows.is_empty() && chunk.more) {
            return Some(chunk);
        }
    }
}

impl<K, S: AsyncStore<K>, F: Future<Output = Reply<K, S>>> Stream for Rows<K, S, S::Row, F> {
    type Item = Result<S::Row, S::Error>;

    fn poll_next(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Option<Self::Item>> {
        let this = self.get_mut();
        loop {
            if let Some(pending) = &mut this.pending {
                let (store, request, chunks) = ready!(pending.as_mut().poll(context));
                (this.pending, this.store) = (None, Some(store));
                if let Err(error) = chunks.and_then(|chunks| Ok(this.receive(request, chunks)?)) {
                    this.end();
                    return Poll::Ready(Some(Err(error)));
                }
            }
            let item = match this.machine.need(this.direction) {
                Need::Open => {
                    this.open();
                    None
                }
                Need::Key => this.step(),
                Need::Item => this.machine.take(),
                Need::Nothing => {
                    this.end();
                    return Poll::Ready(None);
                }
            };
            if let Some(item) = item {
                return Poll::Ready(Some(item.map_err(S::Error::from)));
            }
        }
    }
}

impl<K, S: AsyncStore<K>, F: Future<Output = Reply<K, S>>> FusedStream for Rows<K, S, S::Row, F> {
    fn is_terminated(&self) -> bool {
        self.store.is_none() && self.pending.is_none()
    }
}
