//! Prints the peers' times, and their ratios to those of the baseline, as a Markdown table.

use table_bench::{Entrant, OPERATIONS, Result, race};

const ROUNDS: usize = 9;

fn main() -> Result {
    let entrants = [
        Entrant::of::<table_bench::ByHand>(),
        Entrant::of::<table_bench::Ours>(),
        #[cfg(feature = "native_db")]
        Entrant::of::<table_bench::NativeDb>(),
        #[cfg(feature = "sqlite")]
        Entrant::of::<table_bench::Sqlite>(),
    ];
    println!("| | {} |\n|---|{}", OPERATIONS.join(" | "), "--:|".repeat(OPERATIONS.len()));
    for standing in race(&entrants, ROUNDS)? {
        let cell = |(ratio, seconds): (&f64, f64)| format!("{ratio:.2} ({:.0} ms)", seconds * 1e3);
        let cells: Vec<_> = standing.ratios.iter().zip(standing.seconds).map(cell).collect();
        println!("| {} | {} |", standing.name, cells.join(" | "));
    }
    Ok(())
}
