//! `cargo run --release -- [workload...]` prints median times over interleaved rounds, each on fresh seeded keys.

mod bulk;
mod harness;
mod ours;
mod peers;
mod table;
mod workloads;

use harness::{Contender, Round};
use ours::Ours;
use peers::Peers;
use table::Results;
use workloads::{Rng, Touch};

/// Keys in a round, and rounds.
const SHORT: (usize, usize) = (4096, 151);
const LONG: (usize, usize) = (128, 61);

fn is_wanted(name: &str) -> bool {
    std::env::args().len() == 1 || std::env::args().any(|wanted| wanted == name)
}

fn bench<K: Touch>(workload: &'static str, key: fn(&mut Rng) -> K, (keys, rounds): (usize, usize)) -> Option<Results>
where
    Ours: Contender<K>,
    Peers: Contender<K>,
{
    if !is_wanted(workload) {
        return None;
    }
    let mut contenders: [fn(&mut Round<K>); 2] = [Ours::run, Peers::run];
    let mut results = Results { workload, samples: Vec::new() };
    for seed in 0..rounds {
        let all = workloads::generate(Rng(seed as u64).u64(), keys / 4 + keys, key);
        let mut round = Round { all: &all, warm: keys / 4, every_op: workload == "mixed", samples: Vec::new() };
        contenders.reverse();
        contenders.iter().for_each(|run| run(&mut round));
        results.samples.extend(round.samples);
    }
    table::print_speeds(&results);
    Some(results)
}

fn main() {
    table::print_speed_header();
    let all = [
        bench("fixed", workloads::fixed, SHORT),
        bench("mixed", workloads::mixed, SHORT),
        bench("path", workloads::path, SHORT),
        bench("nullable", workloads::nullable, SHORT),
        bench("blob", workloads::blob, LONG),
        bench("blob-desc", workloads::blob_desc, LONG),
        bench("zeros", workloads::zeros, LONG),
        bench("not-ascii", workloads::not_ascii, SHORT),
        bench("two-texts", workloads::two_texts, SHORT),
        bench("nested", workloads::nested, SHORT),
        bench("decimal", workloads::price, SHORT),
        bench("twelve", workloads::twelve, SHORT),
    ];
    println!();
    table::print_sizes(&all.into_iter().flatten().collect::<Vec<_>>());
    if is_wanted("bulk") {
        println!();
        bulk::print();
    }
}
