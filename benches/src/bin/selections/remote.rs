//! The requests and the rows of streams, from a store that only counts them.

use futures_core::Stream;
use schottky::{
    Error, KeyRange, OrderedKey, Query,
    query::{AsyncStore, Chunk, Direction, Selection},
};
use std::{
    cell::Cell,
    collections::BTreeSet,
    pin::pin,
    task::{Context, Poll, Waker},
};

#[derive(OrderedKey)]
#[key(compact)]
struct Reading {
    sensor: u32,
    time: u32,
}

struct Remote {
    keys: BTreeSet<Vec<u8>>,
    requests_and_rows: Cell<(usize, usize)>,
}

impl<'s> AsyncStore<Reading> for &'s Remote {
    type Row = &'s Vec<u8>;
    type Error = Error;

    async fn read(&self, range: &KeyRange, direction: Direction, limit: usize) -> Result<Chunk<Self::Row>, Error> {
        let mut rest = self.keys.range::<[u8], _>(range.bounds());
        let rows = Vec::from_iter(std::iter::from_fn(|| direction.next_of(&mut rest)).take(limit));
        self.requests_and_rows.update(|(requests, read)| (requests + 1, read + rows.len()));
        Ok(Chunk { rows, more: rest.next().is_some() })
    }

    fn key(row: &Self::Row) -> &[u8] {
        row
    }
}

fn row(name: &str, selection: impl Selection<Key = Reading>, remote: &Remote) {
    let rows = selection.__selected();
    let count = rows.scan(&remote.keys).count();
    print!("| {name} | {count} |");
    for direction in [Direction::Forward, Direction::Backward] {
        let (mut stream, context) = (pin!(rows.stream(remote, direction)), &mut Context::from_waker(Waker::noop()));
        let given = std::iter::repeat_with(|| stream.as_mut().poll_next(context));
        assert_eq!(given.take_while(|item| matches!(item, Poll::Ready(Some(Ok(_))))).count(), count);
        let (requests, read) = remote.requests_and_rows.take();
        print!(" {requests} | {read} |");
    }
    println!();
}

pub fn print() {
    let keys = (0..200_000).map(|n| Reading { sensor: n / 2000, time: n % 2000 }.to_vec()).collect();
    let (remote, r) = (Remote { keys, requests_and_rows: Cell::default() }, Query::<Reading>::columns());
    println!(
        "\n| Streamed from 100 sensors with 2,000 readings each | Rows | Requests | Rows read | Backwards: requests | Rows read |"
    );
    println!("|---|{}", "--:|".repeat(5));
    row("all", Query::all(), &remote);
    row("all, by `order_by(time)`", Query::all().order_by(r.time), &remote);
    row("`time between 700 and 702`", r.time.within(700..=702), &remote);
    row("the first of each sensor", Query::all().distinct_on(r.sensor), &remote);
}
