//! Time and memory for one value of 1 MB and of 10 MB, all zeros, which is the worst case for escaping.

use schottky::{
    DecodeOwned, OrderedKey,
    types::{Decimal, Jsonb},
};
use std::{hint::black_box, time::Instant};

#[derive(OrderedKey)]
struct Key<T>(T);

#[derive(OrderedKey)]
#[key(transparent)]
struct Collated(#[key(collate = "uca1400_as_cs")] String);

/// Makes the value from its text, encodes it and decodes it.
fn round_trip<T>(text: &str, make: fn(&str) -> T)
where
    Key<T>: DecodeOwned,
{
    let key = Key(make(text)).to_vec();
    black_box(Key::<T>::decode(&key).unwrap());
}

fn row<T>(name: &str, text: fn(usize) -> String, make: fn(&str) -> T)
where
    Key<T>: DecodeOwned,
{
    let [(small, _), (large, peak)] = [1_000_000, 10_000_000].map(|size| {
        let text = text(size);
        let time = |_| {
            let start = Instant::now();
            round_trip(&text, make);
            start.elapsed()
        };
        let best = (0..5).map(time).min().unwrap();
        (best.as_secs_f64() * 1e3, allocation_counter::measure(|| round_trip(&text, make)).bytes_max)
    });
    println!("| {name} | {small:.1} | {large:.0} | {:.0} |", peak as f64 / 1e6);
}

fn main() {
    println!("| Value | 1 MB, ms | 10 MB, ms | Peak, MB |\n|---|--:|--:|--:|");
    row("text of U+0000", |size| "\0".repeat(size), str::to_owned);
    row("list of `0_u16`", |size| "\0".repeat(size), |text| vec![0_u16; text.len() / 2]);
    row("decimal `10..01`", |size| format!("1{}1", "0".repeat(size - 2)), |text| text.parse::<Decimal>().unwrap());
    row("collated text of U+0000", |size| "\0".repeat(size), |text| Collated(text.into()));
    row("collated text of `0`", |size| "0".repeat(size), |text| Collated(text.into()));
    row("jsonb `[0,0,..]`", |size| format!("[{}0]", "0,".repeat(size / 2 - 1)), |text| text.parse::<Jsonb>().unwrap());
}
