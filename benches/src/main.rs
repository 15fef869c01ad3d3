//! `cargo run --release -- [workload...]` prints median times over interleaved rounds, each on fresh seeded keys.

mod documents;
mod harness;
mod layouts;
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
    key: fn(&mut Rng) -> K,
    (keys, rounds): (usize, usize),
    contenders: &mut [fn(&mut Round<K>)],
) -> Option<Results> {
    if !is_wanted(workload) {
        return None;
    }
    let mut results = Results { workload, samples: Vec::new() };
    for seed in 0..rounds {
        let all = workloads::generate(Rng(seed as u64).u64(), keys / 4 + keys, key);
        let mut round = Round { all: &all, warm: keys / 4, every_op: workload == "mixed", samples: Vec::new() };
        contenders.rotate_left(1);
        contenders.iter().for_each(|run| run(&mut round));
        results.samples.extend(round.samples);
    }
    table::print_speeds(&results);
    Some(results)
}

fn main() {
    table::print_speed_header();
    let all = [
        bench("fixed", workloads::fixed, SHORT, &mut [ours::fixed, Peers::run]),
        bench("ids", workloads::ids, SHORT, &mut [ours::ids, Peers::run]),
        bench("mixed", workloads::mixed, SHORT, &mut [ours::mixed, Peers::run]),
        bench("path", workloads::path, SHORT, &mut [ours::path, Peers::run]),
        bench("nullable", workloads::nullable, SHORT, &mut [ours::nullable, Peers::run]),
        bench("blob", workloads::blob, LONG, &mut [ours::blob, Peers::run]),
        bench("blob-desc", workloads::blob_desc, LONG, &mut [ours::blob_desc, Peers::run]),
        bench("zeros", workloads::zeros, LONG, &mut [ours::blob, Peers::run]),
        bench("not-ascii", workloads::not_ascii, SHORT, &mut [ours::path, Peers::run]),
        bench("two-texts", workloads::two_texts, SHORT, &mut [ours::two_texts, Peers::run]),
        bench("nested", workloads::nested, SHORT, &mut [ours::nested, Peers::run]),
        bench("decimal", workloads::price, SHORT, &mut [ours::price, Peers::run]),
        bench("twelve", workloads::twelve, SHORT, &mut [ours::twelve, Peers::run]),
        bench("records", documents::record, MEDIUM, &mut [documents::ours, documents::peer]),
        bench("depth-10", documents::deep::<10>, MEDIUM, &mut [documents::ours, documents::peer]),
        bench("depth-100", documents::deep::<100>, LONG, &mut [documents::ours, documents::peer]),
    ];
    println!();
    table::print_sizes(&all.into_iter().flatten().collect::<Vec<_>>());
    println!();
    layouts::print();
}
