//! `cargo run --release -- [workload...]` prints median times over interleaved rounds, each on fresh seeded keys.

mod documents;
mod harness;
mod ours;
mod peers;
mod table;
mod workloads;

use harness::{Contender, Round};
use peers::Peers;
use table::Results;
use workloads::{Rng, Touch};

/// Keys in a round, and rounds.
const SHORT: (usize, usize) = (4096, 151);
const MEDIUM: (usize, usize) = (1024, 61);
const LONG: (usize, usize) = (128, 61);

fn is_wanted(name: &str) -> bool {
    std::env::args().len() == 1 || std::env::args().any(|wanted| wanted == name)
}

fn bench<K: Touch>(
    workload: &'static str,
    about: &'static str,
    key: fn(&mut Rng) -> K,
    (keys, rounds): (usize, usize),
    contenders: &mut [fn(&mut Round<K>)],
) -> Option<Results> {
    if !is_wanted(workload) {
        return None;
    }
    let mut results = Results { workload, about, samples: Vec::new() };
    for seed in 0..rounds {
        let all = workloads::generate(Rng(seed as u64).u64(), keys / 4 + keys, key);
        let mut round = Round { all: &all, warm: keys / 4, every_op: workload == "mixed", samples: Vec::new() };
        contenders.rotate_left(1);
        contenders.iter().for_each(|run| run(&mut round));
        results.samples.extend(round.samples);
    }
    Some(results)
}

fn main() {
    let all = [
        bench(
            "fixed",
            "random `u32`, `i64` descending, `u64`",
            workloads::fixed,
            SHORT,
            &mut [ours::fixed, Peers::run],
        ),
        bench(
            "ids",
            "a tenant, milliseconds since 1970, a counter",
            workloads::ids,
            SHORT,
            &mut [ours::ids, Peers::run],
        ),
        bench(
            "mixed",
            "`i64`, short text descending, `u64` descending",
            workloads::mixed,
            SHORT,
            &mut [ours::mixed, Peers::run],
        ),
        bench("path", "`u64`, 40 to 120 bytes of text", workloads::path, SHORT, &mut [ours::path, Peers::run]),
        bench(
            "nullable",
            "`i32`, `f64`, short text, each 20% NULL; 16 bytes",
            workloads::nullable,
            SHORT,
            &mut [ours::nullable, Peers::run],
        ),
        bench("blob", "4 KiB of random bytes", workloads::blob, LONG, &mut [ours::blob, Peers::run]),
        bench("blob-desc", "the same, descending", workloads::blob_desc, LONG, &mut [ours::blob_desc, Peers::run]),
        bench("zeros", "4 KiB, half zeros", workloads::zeros, LONG, &mut [ours::blob, Peers::run]),
        bench(
            "not-ascii",
            "`u64`, short Greek, Cyrillic or Han",
            workloads::not_ascii,
            SHORT,
            &mut [ours::path, Peers::run],
        ),
        bench("two-texts", "two short texts, `u32`", workloads::two_texts, SHORT, &mut [ours::two_texts, Peers::run]),
        bench("nested", "(small `u64`, short text), `u64`", workloads::nested, SHORT, &mut [ours::nested, Peers::run]),
        bench("decimal", "`u32`, up to nine digits", workloads::price, SHORT, &mut [ours::price, Peers::run]),
        bench("twelve", "twelve fields, three of them text", workloads::twelve, SHORT, &mut [ours::twelve, Peers::run]),
        bench(
            "records",
            "SurrealDB's record key, of nested arrays and objects",
            documents::record,
            MEDIUM,
            &mut [documents::ours, documents::peer],
        ),
        bench(
            "depth-10",
            "the same, 10 arrays deep",
            documents::deep::<10>,
            MEDIUM,
            &mut [documents::ours, documents::peer],
        ),
        bench("depth-100", "100 deep", documents::deep::<100>, LONG, &mut [documents::ours, documents::peer]),
    ];
    let all: Vec<_> = all.into_iter().flatten().collect();
    for print in [table::print_sizes, table::print_speeds, table::print_notes] {
        print(&all);
        println!();
    }
}
