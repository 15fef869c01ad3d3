//! Three-level sort keys of real words: the built-in collator against ICU4X, and against itself with `_nfc`.
//!
//! `cargo run --release --bin collation [WORDS]`, where `WORDS` is a file in the form of `data/words.tsv`.

use icu_collator::{CollatorBorrowed, CollatorPreferences, options::CollatorOptions};
use schottky::Collator;
use schottky_benches::medians;
use std::{error::Error, hint::black_box, time::Instant};

const ROUNDS: usize = 101;

/// The part of a built-in name that tailors it to `language`.
fn tailoring(language: &str) -> &'static str {
    match language {
        "cs" => "_czech",
        "es" => "_spanish",
        "pl" => "_polish",
        "sv" => "_swedish",
        "tr" => "_turkish",
        "vi" => "_vietnamese",
        _ => "",
    }
}

/// Nanoseconds a word, over one pass. Both sides write to the same kind of buffer, and neither allocates one.
fn time(words: &[&str], key: impl Fn(&str, &mut [u8]) -> usize) -> f64 {
    let mut buffer = [0; 1024];
    let start = Instant::now();
    for word in words {
        black_box(key(black_box(word), black_box(&mut buffer)));
    }
    start.elapsed().as_secs_f64() * 1e9 / words.len() as f64
}

/// How many times as long the collation `plain` takes with `_nfc`. The words are in that form already.
fn cost_of_nfc(words: &[&str], plain: &str) -> Result<f64, Box<dyn Error>> {
    let (start, strengths) = plain.split_at(plain.len() - "_ai_ci".len());
    let both: [Collator; 2] = [plain.parse()?, format!("{start}_nfc{strengths}").parse()?];
    let [plain, nfc] = medians(ROUNDS, || {
        both.map(|collator| time(words, |word, buffer| collator.key(word, buffer).expect("a word fits").len()))
    });
    Ok(nfc / plain)
}

fn main() -> Result<(), Box<dyn Error>> {
    let file = std::env::args().nth(1).map(std::fs::read_to_string).transpose()?;
    println!(
        "| Language | Collation | Characters a word | Built in, ns | ICU4X, ns | Ratio | With `_nfc` | `uca1400_nfc_ai_ci` |"
    );
    println!("|---|---|--:|--:|--:|--:|--:|--:|");
    let mut rows = Vec::new();
    for line in file.as_deref().unwrap_or(include_str!("../../data/words.tsv")).lines() {
        let (language, words) = line.split_once('\t').ok_or("a line must be a language, a tab and words")?;
        let words: Vec<_> = words.split(' ').collect();
        let ours: Collator = format!("uca1400{}_nopad_as_cs", tailoring(language)).parse()?;
        let preferences = CollatorPreferences::from_locale_strict(&language.parse()?).or(Err("bad language"))?;
        let theirs = CollatorBorrowed::try_new(preferences, CollatorOptions::default()).map_err(|e| e.to_string())?;

        // The two take turns, so that a noisy moment falls on both.
        let [built_in, icu] = medians(ROUNDS, || {
            let ours = time(&words, |word, buffer| ours.key(word, buffer).expect("a word fits").len());
            [ours, time(&words, |word, buffer| theirs.write_sort_key_to(word, buffer).expect("a word fits"))]
        });
        let chars = words.iter().map(|word| word.chars().count()).sum::<usize>() as f64 / words.len() as f64;
        let (lead, nfc) = (icu / built_in, cost_of_nfc(&words, ours.name())?);
        println!(
            "| {language} | {ours} | {chars:.1} | {built_in:.1} | {icu:.1} | {lead:.1} | {nfc:.2} | {:.2} |",
            cost_of_nfc(&words, "uca1400_ai_ci")?
        );
        rows.push([built_in, lead, nfc]);
    }
    let [ns, lead, nfc] = [(0, 0), (1, 1), (2, 2)].map(|(column, places)| {
        let values = || rows.iter().map(|row| row[column]);
        format!("{:.places$} to {:.places$}", values().fold(f64::MAX, f64::min), values().fold(0.0, f64::max))
    });
    println!("\nA key takes {ns} ns, a lead of {lead} over ICU4X. With `_nfc` it takes {nfc} times as long.");
    Ok(())
}
