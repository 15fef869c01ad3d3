//! The lists of locales against ICU4X's data, and the sort keys against its comparison.

use super::{locales::*, *};
use std::{format, string::String, vec::Vec};

fn source(locale: &str, variety: &str) -> DataLocale {
    data_source(&locale.parse().unwrap(), variety).unwrap()
}

fn languages() -> impl Iterator<Item = &'static str> {
    TAILORED.iter().chain(UNTAILORED).map(|name| &name["icu:".len()..])
}

#[test]
fn the_tailored_languages_are_those_with_data() {
    let longer =
        |words: &[String]| words.iter().flat_map(|word| ('a'..='z').map(move |c| format!("{word}{c}"))).collect();
    let one: Vec<String> = longer(&[String::new()]);
    let two: Vec<String> = longer(&one);
    let three: Vec<String> = longer(&two);
    let tailored: std::collections::BTreeSet<_> = languages().take(TAILORED.len()).collect();
    let listed = |language: &str| tailored.contains(language);
    let wrong = two.iter().chain(&three).filter(|language| source(language, "").is_unknown() == listed(language));
    assert_eq!(wrong.collect::<Vec<_>>(), [""; 0]);
}

/// So a name that compiles in a derive cannot fail at run time.
#[test]
fn every_tag_that_parses_loads() {
    let locales = || languages().chain(SCRIPTS.split(' ')).chain(["en-US-posix", "fr-CA", "zh-TW", "sr-ME"]);
    // A region matters only if it leads to the root's data, which is much quicker to ask than to load them all.
    let regional = languages()
        .chain(SCRIPTS.split(' '))
        .filter(|locale| Tag::parse(locale).is_ok_and(|tag| tag.is_tailored()))
        .flat_map(|locale| REGIONS.split(' ').map(move |region| format!("{locale}-{region}")))
        .filter(|locale| source(locale, "").is_unknown());
    let varieties = "standard compat dict emoji eor phonebk pinyin stroke trad unihan zhuyin";
    let varied = locales().flat_map(|locale| varieties.split(' ').map(move |co| format!("{locale}-u-co-{co}")));
    let in_regions = VARIETIES.split(' ').flat_map(|pair| {
        let (language, co) = pair.split_once('-').unwrap();
        ["CN", "TW", "HK", "US", "001"].map(|region| format!("{language}-{region}-u-co-{co}"))
    });
    let tags = locales().map(String::from).chain(regional).chain(varied).chain(in_regions);
    let wrong = tags.filter(|tag| Tag::parse(tag).is_ok_and(|tag| Icu::load(&tag).is_none()));
    assert_eq!(wrong.collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn images_sort_as_icu_compares() {
    let long = "Ärger, ".repeat(70);
    let texts: Vec<_> =
        PROBES.split('|').chain(["", "\0", "a\0", "A", "a", "á", "\u{fffe}", &long, &long[..490]]).collect();
    let options = "ks-level1 ks-level2-kc ks-level1-kc-kf-upper ks-level4-ka-shifted-kv-symbol ks-identic kn kf-upper";
    for tag in ["und", "fr-CA", "ja", "th", "lt"]
        .map(|locale| options.split(' ').map(move |o| format!("{locale}-u-{o}")))
        .into_iter()
        .flatten()
    {
        let icu = Icu::load(&Tag::parse(&tag).unwrap()).unwrap();
        let image = |text: &&str| {
            let mut image = Vec::<u8>::new();
            icu.image(text, &mut |piece| image.extend(piece));
            assert_eq!(image.iter().position(|&byte| byte == 0), Some(image.len() - 1));
            assert_ne!(icu.short_image(text, |short| short == image), Some(false));
            image
        };
        let images: Vec<_> = texts.iter().map(image).collect();
        for (a, a_image) in texts.iter().zip(&images) {
            for (b, b_image) in texts.iter().zip(&images) {
                assert_eq!(a_image.cmp(b_image), icu.0.compare(a, b), "{tag}: {a:?} and {b:?}");
            }
        }
    }
}

#[test]
fn the_recorded_versions_are_the_pinned_ones() {
    let manifest = include_str!("../../../Cargo.toml");
    for (name, version) in VERSIONS.split(", ").take(2).filter_map(|pin| pin.split_once(' ')) {
        assert!(manifest.contains(&format!("{name} = {{ version = \"={version}\"")), "{name}");
    }
}
