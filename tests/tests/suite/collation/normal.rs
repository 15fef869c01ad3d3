//! The `_nfc` collations, beside the others on text that was normalised first.

use super::{collator, key};
use proptest::prelude::*;
use schottky::{OrderedKey, Query};
use std::collections::BTreeSet;
use unicode_normalization::UnicodeNormalization;

/// Some `_nfc` collations, each with its plain twin.
fn twins() -> [[schottky::Collator; 2]; 5] {
    let names = [
        "uca1400_nfc_as_cs",
        "uca1400_croatian_nopad_nfc_as_cs",
        "uca1400_swedish_nfc_ai_ci",
        "uca1400_vietnamese_nfc_as_ci",
        "general1400_nfc_as_ci",
    ];
    names.map(|name| [name, &name.replace("_nfc", "")].map(collator))
}

#[test]
fn a_name_is_found_however_it_was_typed() {
    #[derive(OrderedKey)]
    #[key(compact)]
    struct Person(#[key(collate = "uca1400_swedish_nfc_ai_ci")] String);

    let names = ["Åsa", "A\u{30a}sa", "\u{212b}sa", "Asa", "한글", "\u{1112}\u{1161}\u{11ab}\u{1100}\u{1173}\u{11af}"];
    let store = BTreeSet::from(names.map(|name| Person(name.into()).to_vec()));
    for spellings in [&names[..3], &names[4..]] {
        for name in spellings {
            let found = Query::<Person>::columns()._0.equivalent(name).scan(&store);
            let found = BTreeSet::from_iter(found.map(|key| Person::decode(key.unwrap()).unwrap().0));
            assert!(found.iter().eq(BTreeSet::from_iter(spellings)), "{name}");
        }
    }
}

#[test]
fn characters_after_unicode_14_are_left_as_they_are() {
    // Unicode 15 and 16 compose the first two, reorder the third, and compose across the mark of the fourth.
    for text in ["\u{105d2}\u{307}", "\u{11382}\u{113c9}", "x\u{1e4ec}\u{316}", "a\u{1e4ee}\u{30a}"] {
        assert!(!text.nfc().eq(text.chars()), "{text:?}");
        for [nfc, plain] in twins() {
            assert_eq!(key(nfc, text), key(plain, text), "{text:?}");
            assert_eq!(key(nfc, &format!("e\u{301}{text}e\u{301}")), key(plain, &format!("é{text}é")), "{text:?}");
        }
    }
}

#[test]
fn each_character_weighs_the_same_decomposed() {
    let [nfc, plain] = twins()[0];
    let (mut a, mut b) = ([0; 256], [0; 256]);
    let old_blocks = ('\u{c0}'..'\u{ad00}').chain('\u{f900}'..'\u{fb50}').chain('\u{1d15e}'..'\u{1d1c1}');
    for c in old_blocks.chain('\u{2f800}'..'\u{2fa1e}').filter(|&c| !c.nfd().eq([c])) {
        let expected = plain.key(&String::from_iter(c.nfc()), &mut a).unwrap();
        for text in [c.to_string(), c.nfd().collect()] {
            assert_eq!(nfc.key(&text, &mut b).unwrap(), expected, "{text:?}");
        }
    }
}

#[test]
fn a_mark_counts_wherever_a_long_text_is_cut() {
    for len in 25..90 {
        for end in ["dz\u{30c}", "dz\u{316}\u{30c}", "a\u{302}\u{323}", "\u{1100}\u{1161}\u{11a8}"] {
            let text = "x".repeat(len) + end;
            for [nfc, plain] in twins() {
                assert_eq!(key(nfc, &text), key(plain, &String::from_iter(text.nfc())), "{nfc} {text:?}");
            }
        }
    }
}

#[test]
fn random_text_has_the_image_of_its_normal_form() {
    let letters = "adzuAl· åǖΐᾂıИйक्नகொெ\u{bbe}\u{93c}\u{958}ปุ่\u{f71}\u{f73}\u{f74}가\u{1100}\u{1161}\u{11a8}か\u{3099}中\u{f900}\
                   \u{300}\u{301}\u{306}\u{308}\u{30a}\u{30c}\u{316}\u{323}\u{334}\u{344}\u{345}\u{34f}\u{1d160}\u{2000}";
    let piece = (prop::sample::select(Vec::from_iter(letters.chars())), prop_oneof![9 => Just(1), 1 => 1..70_usize]);
    proptest!(schottky_tests::seeded(400), |(pieces in prop::collection::vec(piece, 0..9))| {
        let text = String::from_iter(pieces.into_iter().flat_map(|(c, count)| std::iter::repeat_n(c, count)));
        for [nfc, plain] in twins() {
            assert_eq!(key(nfc, &text), key(plain, &String::from_iter(text.nfc())), "{nfc}");
        }
    });
}
