//! One `Round` times every contender once on the same fresh keys.
//!
//! A branch predictor memorises a few thousand keys when they are replayed, which reverses results. So each round has
//! new keys, code is warmed on other keys, and the timed keys are only read beforehand.
use crate::workloads::Touch;
use std::{hint::black_box, time::Instant};

const BUFFER_LEN: usize = 8448;

/// What a peer's fresh vector starts with, so that it never has to grow.
const FRESH_CAPACITY: usize = 64;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub enum Op {
    Encode,
    /// Decode, allocating a String or a Vec for each field.
    Owned,
    /// Decode with no allocation per key: borrowed, in reused storage, or into columns.
    NoAlloc,
    /// Encode into a buffer of just the key's length.
    Exact,
    ToVec,
    /// The owned bounds of a scan on the first two fields.
    Range,
}

pub struct Sample {
    pub op: Op,
    /// `"name"` or `"name/variant"`; the table shows each name's best variant.
    pub who: &'static str,
    pub ns: f64,
    pub bytes: f64,
}

/// Encoded keys, back to back.
#[derive(PartialEq)]
pub struct Encoded {
    data: Vec<u8>,
    ends: Vec<usize>,
}

impl Encoded {
    fn keys(&self) -> Vec<&[u8]> {
        let mut start = 0;
        self.ends.iter().map(|&end| &self.data[std::mem::replace(&mut start, end)..end]).collect()
    }
}

pub struct Round<'a, K> {
    /// The first `warm` keys only warm the code; the rest are timed.
    pub all: &'a [K],
    pub warm: usize,
    /// Whether to time `Exact`, `ToVec` and `Range` too.
    pub every_op: bool,
    pub samples: Vec<Sample>,
}

#[inline(never)]
fn pass<T>(items: &[T], f: &mut impl FnMut(&T)) {
    for item in items {
        f(item);
    }
}

impl<'a, K: Touch> Round<'a, K> {
    pub fn timed(&self) -> &'a [K] {
        &self.all[self.warm..]
    }

    /// Runs `contender` on copies of the keys, of another type.
    pub fn converted<C: From<K>>(&mut self, contender: impl FnOnce(&mut Round<C>))
    where
        K: Clone,
    {
        let all: Vec<_> = self.all.iter().cloned().map(C::from).collect();
        let mut round = Round { all: &all, warm: self.warm, every_op: self.every_op, samples: Vec::new() };
        contender(&mut round);
        self.samples.extend(round.samples);
    }

    fn time<T>(&mut self, op: Op, who: &'static str, items: &[T], touch: impl Fn(&T) -> u8, mut f: impl FnMut(&T)) {
        let (warm, timed) = black_box(items).split_at(self.warm);
        pass(warm, &mut f);
        black_box(timed.iter().fold(0, |a, k| a ^ touch(k)));
        let start = Instant::now();
        pass(timed, &mut f);
        self.samples.push(Sample { op, who, ns: start.elapsed().as_nanos() as f64 / timed.len() as f64, bytes: 0.0 });
    }

    /// Times `f`, which makes something new from each key, if this round has every op.
    pub fn make<T>(&mut self, op: Op, who: &'static str, f: impl Fn(&K) -> T) {
        if self.every_op {
            self.time(op, who, self.all, K::touch, |k| _ = black_box(&f(k)));
        }
    }

    fn encode<B: AsRef<[u8]>>(&mut self, who: &'static str, mut buf: B, f: impl Fn(&K, &mut B) -> usize) -> Encoded {
        self.time(Op::Encode, who, self.all, K::touch, |k| _ = black_box(f(k, &mut buf)));
        let mut out = Encoded { data: vec![], ends: vec![] };
        for k in self.all {
            let n = f(k, &mut buf);
            out.data.extend_from_slice(&buf.as_ref()[..n]);
            out.ends.push(out.data.len());
        }
        self.samples.last_mut().unwrap().bytes = out.data.len() as f64 / self.all.len() as f64;
        out
    }

    /// Times `f` writing into a reused slice; `f` returns the key's length.
    pub fn encode_slice(&mut self, who: &'static str, f: impl Fn(&K, &mut [u8]) -> usize) -> Encoded {
        let mut buf = vec![0; BUFFER_LEN];
        let encoded = self.encode(
            who,
            black_box(&mut buf[..]),
            #[inline(always)]
            |k, buf| f(k, buf),
        );
        if self.every_op {
            let sized: Vec<_> = self.all.iter().zip(encoded.keys()).map(|(k, key)| (k, key.len())).collect();
            self.time(Op::Exact, who, &sized, |(k, _)| k.touch(), |&(k, len)| _ = black_box(f(k, &mut buf[..len])));
        }
        encoded
    }

    /// Times `f` appending to a cleared, reused Vec, and to a fresh one.
    pub fn encode_vec(&mut self, who: &'static str, f: impl Fn(&K, &mut Vec<u8>)) -> Encoded {
        self.make(Op::ToVec, who, |k| fresh(k, &f));
        self.encode(
            who,
            black_box(Vec::with_capacity(BUFFER_LEN)),
            #[inline(always)]
            |k, buf| {
                buf.clear();
                f(k, buf);
                buf.len()
            },
        )
    }

    /// Times the range of the prefix that `f` encodes, made as a peer's users make it.
    pub fn range_by_hand(&mut self, who: &'static str, f: impl Fn(&K, &mut Vec<u8>)) {
        self.make(Op::Range, who, |k| {
            let start = fresh(k, &f);
            let end = start.iter().rposition(|&byte| byte != 0xff).map(|last| {
                let mut end = start[..=last].to_vec();
                end[last] += 1;
                end
            });
            (start, end)
        });
    }

    /// Prefer the `decode!` macro, which builds `run` and `check` from one expression.
    pub fn decode(
        &mut self,
        op: Op,
        who: &'static str,
        encoded: &Encoded,
        run: impl Fn(&[u8], &mut Vec<u8>),
        check: impl Fn(&[u8], &mut Vec<u8>, &K) -> bool,
    ) {
        let (keys, mut scratch) = (encoded.keys(), vec![0; BUFFER_LEN]);
        self.time(op, who, &keys, |k| k.touch(), |k| run(k, &mut scratch));
        assert!(keys.iter().zip(self.all).all(|(e, k)| check(e, &mut scratch, k)), "{who}: round trip failed");
    }

    /// Times a batch job over the timed keys. Its warm-up is one replay, which favours it.
    pub fn batch(&mut self, op: Op, who: &'static str, total_bytes: usize, mut f: impl FnMut()) {
        f();
        let start = Instant::now();
        f();
        let (ns, n) = (start.elapsed().as_nanos() as f64, self.timed().len() as f64);
        self.samples.push(Sample { op, who, ns: ns / n, bytes: total_bytes as f64 / n });
    }
}

#[inline(always)]
fn fresh<K>(key: &K, append: &impl Fn(&K, &mut Vec<u8>)) -> Vec<u8> {
    let mut buf = Vec::with_capacity(FRESH_CAPACITY);
    append(key, &mut buf);
    buf
}

/// `decode!(round, Owned, "who", &encoded, |bytes, scratch| value)`: times it and checks the round trip. A last argument
/// names a type that both sides are converted to for the check.
#[macro_export]
macro_rules! decode {
    ($r:expr, $op:ident, $who:expr, $enc:expr, |$b:ident, $s:pat_param| $value:expr $(, $common:ident)?) => {
        $r.decode(
            $crate::harness::Op::$op,
            $who,
            $enc,
            #[inline(always)]
            |$b, $s| _ = std::hint::black_box(&$value),
            |$b, $s, key| {
                let value = $value;
                $(let (value, key) = ($common::from(value), &$common::from(key.clone()));)?
                $crate::workloads::Same::same(&value, key)
            },
        )
    };
}

/// Implemented once per contender and key type.
pub trait Contender<K> {
    fn run(round: &mut Round<K>);
}
