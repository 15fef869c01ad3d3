//! Medians, and the Markdown tables of them.
use crate::{
    harness::{Op, Sample, median},
    ours::{BUILDER, DERIVE},
    peers::{BATCH, PER_KEY},
};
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
        usages.values_mut().map(|times| median(times)).reduce(f64::min)
    }

    fn of(&self, op: Op, who: &str) -> impl Iterator<Item = &Sample> {
        self.samples.iter().filter(move |sample| sample.op == op && sample.who.split('/').next() == Some(who))
    }

    fn fastest(&self, op: Op, peers: &[(&str, &'static str)]) -> Option<(&'static str, f64)> {
        peers.iter().filter_map(|&(who, name)| Some((name, self.ns(op, who)?))).min_by(|a, b| a.1.total_cmp(&b.1))
    }

    fn print_row(&self, op: Op) -> Option<()> {
        let (ours, (peer, theirs)) = (self.ns(op, DERIVE)?, self.fastest(op, &PER_KEY)?);
        let ratio = |ns: Option<f64>| ns.map_or(String::new(), |ns| format!("{:.2}", ns / ours));
        let (batch, builder) = (ratio(self.fastest(op, &BATCH).map(|peer| peer.1)), ratio(self.ns(op, BUILDER)));
        let operation = match op {
            Op::Encode => "encode",
            Op::Owned => "decode, owned",
            Op::NoAlloc => "decode, no allocation",
            Op::Exact => "encode, exact buffer",
            Op::ToVec => "to_vec",
            Op::Range => "range",
        };
        let (workload, lead) = (self.workload, ratio(Some(theirs)));
        println!("| {workload} | {operation} | {ours:.1} | {peer} | {theirs:.1} | {lead} | {batch} | {builder} |");
        Some(())
    }
}

pub fn print_speed_header() {
    println!(
        "| Workload | Operation | schottky, ns | Fastest per-key peer | Its ns | Lead | Lead over batch peers | Builder's cost |"
    );
    println!("|---|---|--:|---|--:|--:|--:|--:|");
}

pub fn print_speeds(results: &Results) {
    for op in [Op::Encode, Op::Owned, Op::NoAlloc, Op::Exact, Op::ToVec, Op::Range] {
        results.print_row(op);
    }
}

pub fn print_sizes(all: &[Results]) {
    let columns: Vec<_> = [(DERIVE, "schottky")].into_iter().chain(PER_KEY).chain(BATCH).collect();
    println!("| Bytes per key |{}", columns.iter().map(|column| format!(" {} |", column.1)).collect::<String>());
    println!("|---|{}", "--:|".repeat(columns.len()));
    for results in all {
        let size = |&(who, _): &(&str, &str)| {
            results.of(Op::Encode, who).next().map_or(" |".into(), |sample| format!(" {:.1} |", sample.bytes))
        };
        println!("| {} |{}", results.workload, columns.iter().map(size).collect::<String>());
    }
}
