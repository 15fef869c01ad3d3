//! ICU tags: what is applied, what is refused, and what the order rests on.

use super::{collator, key};
use schottky::Collator;

#[test]
fn every_keyword_takes_effect() {
    for (without, with, a, b) in [
        ("de", "de-u-co-phonebk", "äf", "af"),
        ("es", "es-u-co-trad", "ch", "cz"),
        ("zh", "zh-u-co-stroke", "一", "阿"),
        ("zh", "zh-TW", "一", "阿"),
        ("fr", "fr-CA", "coté", "côte"),
        ("en-US", "en-US-posix", "a", "B"),
        ("und", "und-u-ka-shifted", "a b", "ab"),
        ("th", "th-u-ka-noignore", "a b", "ab"),
        ("und-u-ks-level1", "und-u-ks-level1-kc", "a", "A"),
        ("und", "und-u-kf-upper", "a", "A"),
        ("da", "da-u-kf-false", "a", "A"),
        ("und", "und-u-kn-true", "2", "10"),
        ("und", "und-u-ks-level2", "a", "A"),
        ("und-u-ks-level2", "und-u-ks-level1", "a", "á"),
        ("und-u-ka-shifted", "und-u-ka-shifted-ks-level4", "a b", "ab"),
        ("und", "und-u-ks-identic", "a", "a\u{1}"),
        ("und-u-ka-shifted", "und-u-ka-shifted-kv-space", "a-b", "ab"),
        ("und-u-ka-shifted", "und-u-ka-shifted-kv-symbol", "a+b", "ab"),
        ("und-u-ka-shifted-kv-symbol", "und-u-ka-shifted-kv-currency", "a$b", "ab"),
    ] {
        let [without, with] = [without, with].map(|tag| collator(&format!("icu:{tag}")));
        assert_ne!(key(without, a).cmp(&key(without, b)), key(with, a).cmp(&key(with, b)), "{with}");
    }
}

#[test]
fn what_cannot_be_applied_is_refused() {
    for (tags, cause) in [
        (&["", "sv_SE", "sv-", "-sv", "sv--SE", "sv-u", "sv-x-icu", "sv-SE-SE", "sv-é"][..], "has the form"),
        (&["xx", "se", "swedish", "x"], "for this language ("),
        (&["sv-Cyrl"], "in this script"),
        (&["fr-XY", "und-kf"], "no such region"),
        (&["fa-AF", "uz-AF"], "in this region"),
        (&["de-posix", "de-phonebk"], "only variant"),
        (
            &["fr-u-kb", "und-u-kk-true", "und-u-kr-grek-latn", "en-US-u-va-posix", "und-u-kn-true-false"],
            "only the keywords",
        ),
        (&["und-u-ks-level5", "und-u-ks"], "`ks` takes one of: level1"),
        (&["und-u-kn-kn-false"], "twice"),
        (&["sv-u-co-phonebk", "zh-u-co-standard", "sv-u-co-emoji", "de-AT-u-co-phonebk"], "this `co` type"),
    ] {
        for tag in tags {
            let message = format!("icu:{tag}").parse::<Collator>().unwrap_err().to_string();
            assert!(message.contains(cause), "{tag}: {message}");
        }
    }
    assert_eq!("icu:svv".parse::<Collator>().unwrap_err().suggestion(), Some("icu:sv"));
}

#[test]
fn a_tag_has_one_canonical_name() {
    let name = "icu:sr-Latn-RS-u-ka-shifted-kn-ks-level2";
    let spelt = collator("icu:SR-latn-rs-U-KS-Level2-kn-true-ka-shifted");
    assert_eq!(spelt.name(), name);
    assert!(std::ptr::eq(spelt.name(), collator(name).name()), "it is loaded once");
}

/// If this fails, ICU4X or its data has changed, and so have users' keys.
#[test]
fn fingerprints_are_pinned() {
    let versions =
        ["und", "sv", "zh", "und-u-kn"].map(|tag| collator(&format!("icu:{tag}")).data_version().to_string());
    let pinned = ["6914c8c75d47cb1a", "4fadce15299cc852", "70f1b39a35a8cabe", "4ab5f1d1b3d5ec77"];
    assert_eq!(
        versions,
        pinned.map(|probes| format!("icu_collator 2.3.1, icu_collator_data 2.3.0, CLDR 48, probes {probes}"))
    );
}
