//! The names of the built-in collations.

use super::{collator, key};
use schottky::{Collator, Error, ErrorKind};
use std::collections::HashSet;

#[test]
fn there_are_368_uca_collations_and_the_page_lists_their_tailorings() {
    let rows = include_str!("../../../../tools/uca-tables/data/tailorings-14.tsv").lines().skip(1);
    let tailorings: HashSet<_> = rows.map(|row| row.split('\t').next().unwrap()).collect();
    assert!(tailorings.iter().all(|name| include_str!("../../../../docs/collation.md").contains(&format!("`{name}`"))));
    let mut all = HashSet::new();
    for tailoring in tailorings.iter().map(|name| format!("_{name}")).chain([String::new()]) {
        for pad in ["", "_nopad", "_nfc", "_nopad_nfc"] {
            for strength in ["ai_ci", "ai_cs", "as_ci", "as_cs"] {
                let name = format!("uca1400{tailoring}{pad}_{strength}");
                let found = collator(&format!("utf8mb4_{name}"));
                assert_eq!(found.name(), name);
                assert_eq!(key(found, "b ") == key(found, "b"), !pad.contains("nopad"));
                assert_eq!(key(found, "\u{1100}\u{1161}") == key(found, "가"), pad.contains("nfc"));
                assert_eq!(key(found, "B") == key(found, "b"), strength.ends_with("ci"));
                all.insert(found);
            }
        }
    }
    assert_eq!(all.len(), 368);
}

#[test]
fn a_wrong_name_suggests_the_nearest() {
    for (wrong, nearest) in [
        ("uca1400_sweedish_ai_ci", "uca1400_swedish_ai_ci"),
        ("utf8mb4_uca1400_german_as_cs", "uca1400_german2_as_cs"),
        ("uca1400_czech_as_cs_nopad", "uca1400_czech_as_cs"),
        ("Swedish", "uca1400_swedish_ai_ci"),
        ("utf8mb4_general_ci", "general1400_as_ci"),
        ("binary", "bin"),
        ("", "bin"),
    ] {
        let error = wrong.parse::<Collator>().unwrap_err();
        assert_eq!(error.suggestion(), Some(nearest), "{wrong}");
        assert_eq!(Error::from(error).kind(), ErrorKind::UnknownCollation);
    }
    assert!("é".repeat(100_000).parse::<Collator>().is_err());
}

#[test]
fn a_collator_is_a_constant_that_threads_share() {
    static CZECH: Collator = Collator::from_static("UCA1400_Czech_ai_ci");
    let copy = CZECH;
    assert_eq!(std::thread::spawn(move || copy).join().unwrap(), collator("uca1400_czech_ai_ci"));
    assert_eq!(CZECH.data_version().to_string(), "uca14-profile-1, Unicode 14.0.0");
}
