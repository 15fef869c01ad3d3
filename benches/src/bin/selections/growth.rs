//! Large queries, at two sizes.

use schottky::{OrderedKey, Query};
use schottky_benches::{medians, timed};
use schottky_schema::{Coder, Schema};
use std::collections::BTreeSet;

#[derive(OrderedKey)]
#[key(compact)]
struct Row {
    a: u32,
    b: u32,
    c: u32,
    d: u32,
}

type Keys = BTreeSet<Vec<u8>>;

/// One in ten of the keys.
fn pairs(count: u32) -> impl Iterator<Item = (u32, u32)> {
    (0..count).map(move |n| n * 7919 % count * 10).map(|key| (key / 100, key % 100))
}

fn list(items: impl Iterator<Item = String>) -> String {
    Vec::from_iter(items).join(", ")
}

pub fn print() {
    let (r, coder) = (Query::<Row>::columns(), Coder::new(&Schema::of::<Row>()).unwrap());
    let typed = |count| pairs(count).map(|(a, b)| r.a.is(a).and(r.b.is(b))).reduce(Query::or).unwrap();
    let in_sql =
        |count| coder.query(&format!("(a, b) in ({})", list(pairs(count).map(|pair| format!("{pair:?}"))))).unwrap();

    let sizes = [1000, 10_000]
        .map(|size| (size, (0..10 * size).map(|n| Row { a: n / 100, b: n % 100, c: 0, d: 0 }.to_vec()).collect()));
    let row = |name: &str, work: &dyn Fn(u32, &Keys)| {
        let [small, large] = medians(11, || sizes.each_ref().map(|(size, keys)| timed(|| work(*size, keys)).0 / 1e6));
        println!("| {name} | {small:.2} | {large:.1} | {:.1} |", large / small);
    };
    println!("\n| Made and run | ms | Ten times the size, ms | Growth |\n|---|--:|--:|--:|");
    row("`(a, b) IN` 1,000 pairs, on 10,000 keys", &|size, keys| {
        assert_eq!(in_sql(size).scan(keys).count(), size as usize)
    });
    row("the same as typed `or`s", &|size, keys| assert_eq!(typed(size).scan(keys).count(), size as usize));
    row("the same through `ranges()`", &|size, _| assert_eq!(typed(size).ranges().count(), size as usize));
    row("the ranges of three lists of 100 `and d between 10 and 5`", &|size, _| {
        let values = list((0..size / 10).map(|value| value.to_string()));
        let clause = format!("a in ({values}) and b in ({values}) and c in ({values}) and d between 10 and 5");
        assert_eq!(coder.query(&clause).unwrap().ranges().count(), 0);
    });
    row("300 pages by `rest = rest.after(last)`", &|size, keys| {
        let mut rest = r.b.within(..50);
        for _ in 0..size / 10 * 3 {
            rest = rest.after(rest.scan(keys).nth(9).unwrap().unwrap());
        }
    });
}
