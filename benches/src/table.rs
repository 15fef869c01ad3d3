//! Medians, and the Markdown tables of them.
use crate::{
    harness::{Op, Sample},
    ours::{BUILDER, COMPACT, FORMAT_1},
    peers::{BATCH, PER_KEY, SHORTENS_INTEGERS},
};
use schottky_benches::median;
use std::collections::BTreeMap;

/// One workload's samples, from every round.
pub struct Results {
    pub workload: &'static str,
    /// What its keys hold.
    pub about: &'static str,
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

    /// The time of the fastest of `peers` over that of our `format`.
    fn lead(&self, op: Op, format: &str, peers: &[(&str, &str)]) -> Option<f64> {
        let theirs = peers.iter().filter_map(|(who, _)| self.ns(op, who)).reduce(f64::min)?;
        Some(theirs / self.ns(op, format)?)
    }

    fn bytes(&self, who: &str) -> Option<f64> {
        self.of(Op::Encode, who).next().map(|sample| sample.bytes)
    }
}

/// The operations that have a column, and their names.
const COLUMNS: [(Op, &str); 3] = [(Op::Encode, "encode"), (Op::NoAlloc, "decode"), (Op::Owned, "owned")];

fn show_lead(lead: f64) -> String {
    format!("{lead:.*}", if lead < 2.0 { 2 } else { 1 })
}

fn cell(text: Option<String>) -> String {
    text.map_or(" |".into(), |text| format!(" {text} |"))
}

pub fn print_sizes(all: &[Results]) {
    println!("| Workload | Key | Compact, bytes | Format 1 | Smallest peer |\n|---|---|--:|--:|--:|");
    for results in all {
        let smallest = PER_KEY.iter().chain(&BATCH).filter_map(|(who, _)| results.bytes(who)).reduce(f64::min);
        let sizes = [results.bytes(COMPACT), results.bytes(FORMAT_1), smallest];
        let cells = sizes.map(|bytes| cell(bytes.map(|bytes| format!("{bytes:.1}"))));
        println!("| {} | {} |{}", results.workload, results.about, cells.concat());
    }
}

pub fn print_speeds(all: &[Results]) {
    println!("| ns, **lead** | Compact: encode | decode | owned | Format 1: encode | decode | owned |");
    println!("|---|{}", "--:|".repeat(2 * COLUMNS.len()));
    for results in all {
        let time = |format, op| {
            let (ns, lead) = (results.ns(op, format)?, results.lead(op, format, &PER_KEY)?);
            Some(format!("{ns:.*} **{}**", usize::from(ns < 100.0), show_lead(lead)))
        };
        let cells = [COMPACT, FORMAT_1].map(|format| COLUMNS.map(|(op, _)| cell(time(format, op))));
        println!("| {} |{}", results.workload, cells.as_flattened().concat());
    }
}

/// The comparisons that only some workloads have.
pub fn print_notes(all: &[Results]) {
    let named = |name: &str| all.iter().find(|results| results.workload == name);
    let lead = |name, op, peers: &[_]| named(name)?.lead(op, COMPACT, peers).map(show_lead);
    if let [Some(encode), Some(decode)] = [Op::Encode, Op::NoAlloc].map(|op| lead("ids", op, &[SHORTENS_INTEGERS])) {
        let peer = SHORTENS_INTEGERS.1;
        println!("- Over {peer}, the one peer that shortens integers, compact ids lead by {encode} and {decode}.");
    }
    if let [Some(exact), Some(vec), Some(range)] =
        [Op::Exact, Op::ToVec, Op::Range].map(|op| lead("mixed", op, &PER_KEY))
    {
        println!(
            "- A compact mixed key leads by {exact} in a buffer of just its length, {vec} with `to_vec`, and {range} as a \
             prefix's range."
        );
    }
    let builder =
        all.iter().filter_map(|results| Some(results.ns(Op::Encode, BUILDER)? / results.ns(Op::Encode, FORMAT_1)?));
    if let Some(worst) = builder.reduce(f64::max) {
        println!("- `Builder` takes at most {worst:.2} times as long as the derive.");
    }
    let mut losses = Vec::new();
    for results in all {
        let loss = |&(op, name)| {
            let lead = results.lead(op, COMPACT, &BATCH).filter(|&lead| lead < 1.0)?;
            Some(format!("{} {name} {}", results.workload, show_lead(lead)))
        };
        losses.extend(COLUMNS.iter().filter_map(loss));
    }
    if !losses.is_empty() {
        println!("- Compact keys lead the batch peers, except at: {}.", losses.join(", "));
    }
}
