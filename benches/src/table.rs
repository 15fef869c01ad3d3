//! Medians, and the Markdown tables of them.
use crate::{
    harness::{Op, Sample},
    ours::{BUILDER, COMPACT, FORMAT_1, RAW},
    peers::{BATCH, PER_KEY, SHORTENS_INTEGERS},
};
use schottky_benches::median;
use std::collections::BTreeMap;

/// One workload's samples, from every round.
pub struct Results {
    pub workload: &'static str,
    pub samples: Vec<Sample>,
}

impl Results {
    /// The median time of the best of a contender's usages.
    fn ns(&self, op: Op, who: &str) -> Option<f64> {
        let mut usages = BTreeMap::<_, Vec<_>>::new();
        for sample in self.of(op, who) {
            usages.entry(sample.who).or_default().push(sample.ns);
        }
        usages.into_values().map(median).reduce(f64::min)
    }

    fn of(&self, op: Op, who: &str) -> impl Iterator<Item = &Sample> {
        self.samples.iter().filter(move |sample| sample.op == op && sample.who.split('/').next() == Some(who))
    }

    fn fastest(&self, op: Op, peers: &[(&str, &'static str)]) -> Option<(&'static str, f64)> {
        peers.iter().filter_map(|&(who, name)| Some((name, self.ns(op, who)?))).min_by(|a, b| a.1.total_cmp(&b.1))
    }

    fn print_row(&self, op: Op, operation: &str, peers: &[(&str, &'static str)]) {
        let Some((peer, theirs)) = self.fastest(op, peers) else { return };
        let time = |ns: Option<f64>| ns.map_or(" |".into(), |ns| format!(" {ns:.*} |", usize::from(ns < 100.0)));
        let lead = |ns: Option<f64>| ns.map_or(" |".into(), |ns| format!(" **{:.2}** |", theirs / ns));
        let [first, compact] = [FORMAT_1, COMPACT].map(|who| self.ns(op, who));
        let (builder, batch) = (self.ns(op, BUILDER), self.fastest(op, &BATCH).map(|peer| peer.1));
        let cells =
            [time(Some(theirs)), time(first), lead(first), time(compact), lead(compact), time(builder), time(batch)];
        println!("| {} | {operation} | {peer} |{}", self.workload, cells.concat());
    }
}

pub fn print_speed_header() {
    println!(
        "| Workload | Operation | Fastest per-key peer | ns | Format 1 | Lead | Compact | Lead | `Builder` | Batch peer |"
    );
    println!("|---|---|---|{}", "--:|".repeat(7));
}

pub fn print_speeds(results: &Results) {
    for (op, operation) in [
        (Op::Encode, "encode"),
        (Op::Owned, "decode, owned"),
        (Op::NoAlloc, "decode"),
        (Op::Exact, "encode, exact buffer"),
        (Op::ToVec, "to_vec"),
        (Op::Range, "range"),
    ] {
        results.print_row(op, operation, &PER_KEY);
        if results.workload == "ids" {
            results.print_row(op, &format!("{operation}, as short"), &[SHORTENS_INTEGERS]);
        }
    }
}

pub fn print_sizes(all: &[Results]) {
    let columns: Vec<_> =
        [FORMAT_1, COMPACT, RAW].map(|who| (who, who)).into_iter().chain(PER_KEY).chain(BATCH).collect();
    println!("| Bytes per key |{}", columns.iter().map(|column| format!(" {} |", column.1)).collect::<String>());
    println!("|---|{}", "--:|".repeat(columns.len()));
    for results in all {
        let size = |&(who, _): &(&str, &str)| {
            results.of(Op::Encode, who).next().map_or(" |".into(), |sample| format!(" {:.1} |", sample.bytes))
        };
        println!("| {} |{}", results.workload, columns.iter().map(size).collect::<String>());
    }
}
