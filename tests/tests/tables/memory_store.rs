//! An async store in memory, which is serializable, can have limits and short replies, and counts what it is asked.

use schottky::{
    KeyRange,
    query::{Chunk, Direction},
};
use schottky_table::{
    Error, ErrorKind,
    stores::{AsyncReadStore, AsyncWriteStore, Room, Writes},
};
use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex},
    task::Poll,
};

type Map = BTreeMap<Vec<u8>, Vec<u8>>;

#[derive(Default)]
pub struct State {
    pub map: Arc<Map>,
    pub round_trips: usize,
    pub keys_written: usize,
}

#[derive(Clone)]
pub struct Memory {
    pub state: Arc<Mutex<State>>,
    pub longest_reply: usize,
    pub longest_key: usize,
    pub limit: Room,
    /// With this off it has only snapshot isolation.
    pub checks_reads: bool,
}

impl Memory {
    pub fn new() -> Self {
        Self {
            state: Arc::default(),
            longest_reply: usize::MAX,
            longest_key: 1000,
            limit: Room::UNLIMITED,
            checks_reads: true,
        }
    }

    pub fn begin(&self) -> Transaction {
        Transaction {
            store: self.clone(),
            snapshot: Arc::clone(&self.state.lock().unwrap().map),
            reads: Mutex::default(),
        }
    }

    async fn round_trip(&self) {
        self.state.lock().unwrap().round_trips += 1;
        let mut has_waited = false;
        let wait_once = |context: &mut std::task::Context<'_>| {
            context.waker().wake_by_ref();
            if std::mem::replace(&mut has_waited, true) { Poll::Ready(()) } else { Poll::Pending }
        };
        std::future::poll_fn(wait_once).await;
    }
}

pub struct Transaction {
    store: Memory,
    snapshot: Arc<Map>,
    /// Each range that was read, and how many reads it counts as.
    reads: Mutex<Vec<(KeyRange, usize)>>,
}

fn only(key: &[u8]) -> KeyRange {
    KeyRange::new(key, Some(&[key, &[0]].concat()))
}

impl Transaction {
    fn chunk(&self, range: &KeyRange, direction: Direction, limit: usize) -> Chunk<(Vec<u8>, Vec<u8>)> {
        assert!(!range.is_empty() && limit > 0 && range.start().len() <= self.max_key_len());
        let mut rest = self.snapshot.range::<[u8], _>(range.bounds()).map(|(key, value)| (key.clone(), value.clone()));
        let rows =
            std::iter::from_fn(|| direction.next_of(&mut rest)).take(limit.min(self.store.longest_reply)).collect();
        Chunk { rows, more: rest.next().is_some() }
    }
}

impl AsyncReadStore for Transaction {
    fn max_key_len(&self) -> usize {
        self.store.longest_key
    }

    async fn get(&self, keys: &[&[u8]]) -> Result<Vec<Option<Vec<u8>>>, Error> {
        self.store.round_trip().await;
        self.reads.lock().unwrap().extend(keys.iter().map(|key| (only(key), 1)));
        Ok(keys.iter().map(|&key| self.snapshot.get(key).cloned()).collect())
    }

    async fn read(
        &self,
        range: &KeyRange,
        direction: Direction,
        limit: usize,
    ) -> Result<Chunk<(Vec<u8>, Vec<u8>)>, Error> {
        self.store.round_trip().await;
        let chunk = self.chunk(range, direction, limit);
        let covered = match (chunk.rows.last().filter(|_| chunk.more), direction) {
            (None, _) => range.clone(),
            (Some((last, _)), Direction::Forward) => KeyRange::new(range.start(), only(last).end()),
            (Some((last, _)), Direction::Backward) => KeyRange::new(last, range.end()),
        };
        self.reads.lock().unwrap().push((covered, 1 + chunk.rows.len()));
        Ok(chunk)
    }

    async fn read_untracked(&self, range: &KeyRange, limit: usize) -> Result<Chunk<(Vec<u8>, Vec<u8>)>, Error> {
        self.store.round_trip().await;
        Ok(self.chunk(range, Direction::Forward, limit))
    }
}

impl AsyncWriteStore for Transaction {
    fn room(&self) -> Room {
        if self.store.limit == Room::UNLIMITED {
            return Room::UNLIMITED;
        }
        let left = self.store.limit.reads.checked_sub(self.reads.lock().unwrap().iter().map(|(_, count)| count).sum());
        left.map_or(Room { reads: 0, writes: 0, bytes: 0 }, |reads| Room { reads, ..self.store.limit })
    }

    async fn commit(self, writes: Writes) -> Result<(), Error> {
        if writes.len() > self.room().writes {
            return Err(Error::store_as(ErrorKind::TooLarge, "too many reads or writes"));
        }
        self.store.round_trip().await;
        let mut state = self.store.state.lock().unwrap();
        let mut checked: Vec<_> = writes.keys().map(|key| only(key)).collect();
        checked.extend(
            self.reads.into_inner().unwrap().into_iter().filter(|_| self.store.checks_reads).map(|(range, _)| range),
        );
        if checked
            .iter()
            .any(|range| !state.map.range::<[u8], _>(range.bounds()).eq(self.snapshot.range::<[u8], _>(range.bounds())))
        {
            return Err(Error::store_as(ErrorKind::Conflict, "what it read has changed"));
        }
        drop(self.snapshot);
        state.keys_written += writes.len();
        for (key, value) in writes {
            let map = Arc::make_mut(&mut state.map);
            match value {
                Some(value) => map.insert(key, value),
                None => map.remove(&key),
            };
        }
        Ok(())
    }
}
