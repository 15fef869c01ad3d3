//! Fields by hand, of every kind of collation.

use super::{built, collator, field, key, nullable_field, total_key};
use proptest::{prelude::*, sample::select};
use schottky::{
    __private::{Reader, Style, check_image, read_image},
    Collator, Decoder, ErrorKind, Order,
};
use schottky_tests::{FORMATS, ORDERS, decoder, field_bytes, seeded, sql_order};

const NAMES: &[&str] = &[
    "bin",
    "nopad_bin",
    "general1400_as_ci",
    "uca1400_ai_ci",
    "uca1400_danish_nopad_as_ci",
    "uca1400_czech_ai_cs",
    "uca1400_nopad_as_cs",
    "icu:sv",
    "icu:und-u-ks-identic",
];

fn any_collator() -> impl Strategy<Value = Collator> {
    select(NAMES).prop_map(collator)
}

/// Ignorables, contractions, expansions, implicit weights, and weights with a zero or an `ff` in them.
fn text() -> impl Strategy<Value = String> {
    prop_oneof![
        "[aAáchl· \0]{0,4}",
        "[aAcHlÿßæ· \t\0\u{301}\u{fdfa}\u{fdfb}一仿가เก\u{cc6}\u{cc2}\u{cd5}😀]{0,70}",
        ".{0,8}"
    ]
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn a_field_is_its_key_as_bytes(collator in any_collator(), text in text(), order in select(&ORDERS[..])) {
        let (image, total) = (key(collator, &text), total_key(collator, &text));
        prop_assert_eq!(&total, &[&image, &field_bytes(&text, Order::AscNullsLast)[1..]].concat());
        let (whole, bare) = (field(collator, true, Some(&text), order), field(collator, false, Some(&text), order));
        prop_assert_eq!(&whole, &field_bytes(&total, order));
        prop_assert_eq!(&bare, &field_bytes(&image, order));
        prop_assert_eq!(built(|builder| { builder.push_equivalent(&text, collator, order); }), &bare[..bare.len() - 2]);

        prop_assert_eq!(Decoder::new(&whole).read_collated(collator, order), Ok(text.clone()));
        let mut scratch = vec![0; text.len()];
        prop_assert_eq!(Decoder::new(&whole).read_collated_in(collator, order, &mut scratch), Ok(&*text));
        let read: Vec<u8> = read_image(collator, &mut Reader::new(&bare), Style::new(order, 0)).unwrap();
        prop_assert_eq!(read, image);
    }

    #[test]
    fn both_formats_sort_skip_and_read_alike(collator in any_collator(), a in text(), b in text(), order in select(&ORDERS[..]), deterministic: bool) {
        let [classic, compact] = FORMATS.map(|format| [&a, &b].map(|text| nullable_field(format, collator, deterministic, Some(text), order)));
        prop_assert_eq!(classic[0].cmp(&classic[1]), compact[0].cmp(&compact[1]));
        for (format, keys) in FORMATS.into_iter().zip([classic, compact]) {
            let both = keys.concat();
            let mut decoder = decoder(format, &both);
            prop_assert!(!decoder.skip_null(order));
            if deterministic {
                prop_assert_eq!(&decoder.read_collated(collator, order)?, &a);
            } else {
                decoder.skip_nondeterministic(collator, order)?;
            }
            prop_assert_eq!(decoder.position(), keys[0].len());
        }
    }

    #[test]
    fn the_simple_collations_sort_as_defined(a in "[abAB \t\0éÉ]{0,4}", b in "[abAB \t\0éÉ]{0,4}", order in select(&ORDERS[..]), format in select(&FORMATS[..])) {
        let folds: [fn(&str) -> String; 3] =
            [|text| text.trim_end_matches(' ').into(), str::to_owned, |text| text.trim_end_matches(' ').to_uppercase()];
        for (name, fold) in NAMES.iter().zip(folds) {
            for deterministic in [false, true] {
                let bytes = |text| nullable_field(format, collator(name), deterministic, Some(text), order);
                let value = |text| Some((fold(text), deterministic.then_some(text)));
                prop_assert_eq!(bytes(&a).cmp(&bytes(&b)), sql_order(value(&a), value(&b), order, |a, b| a.cmp(&b)));
            }
        }
    }

    #[test]
    fn whatever_decodes_encodes_back(
        collator in any_collator(), text in text(), order in select(&ORDERS[..]), place: prop::sample::Index,
        byte in prop_oneof![Just(0), Just(0xff), any::<u8>()], format in select(&FORMATS[..]),
    ) {
        let field = |text: &str| nullable_field(format, collator, true, Some(text), order);
        let sound = field(&text);
        let at = place.index(sound.len());
        let (before, after) = sound.split_at(at);
        for damaged in [before.into(), [before, &[byte], after].concat(), [before, &[byte], &after[1..]].concat()] {
            let mut decoder = decoder(format, &damaged);
            if decoder.skip_null(order) {
                continue;
            }
            match decoder.read_collated(collator, order) {
                Ok(text) => prop_assert_eq!(field(&text), &damaged[..decoder.position()]),
                Err(_) => prop_assert_ne!(&damaged, &sound),
            }
        }
    }
}

#[test]
fn an_image_must_be_its_texts() {
    let order = Order::DescNullsFirst;
    let swedish = field(collator("uca1400_swedish_ai_ci"), true, Some("Åsa"), order);
    let error = Decoder::new(&swedish).read_collated(collator("uca1400_ai_ci"), order).unwrap_err();
    assert_eq!((error.kind(), error.field_index()), (ErrorKind::NotCanonical, Some(0)));
}

#[test]
fn short_scratch_says_what_is_needed() {
    let (root, order) = (collator("uca1400_ai_ci"), Order::DescNullsLast);
    let bytes = field(root, true, Some("Åsa"), order);
    let error = Decoder::new(&bytes).read_collated_in(root, order, &mut [0; 3]).unwrap_err();
    assert_eq!((error.kind(), error.needed()), (ErrorKind::ScratchTooSmall, Some(4)));
}

#[test]
fn padding_ignores_trailing_spaces_alone() {
    for (padded, unpadded) in [("bin", "nopad_bin"), ("uca1400_as_cs", "uca1400_nopad_as_cs")] {
        assert_eq!(key(collator(padded), " a\t  "), key(collator(unpadded), " a\t"));
        assert!(key(collator(unpadded), "a") < key(collator(unpadded), "a "));
        assert!(key(collator(padded), "a") < key(collator(padded), "a\t"));
    }
}

#[test]
fn a_bare_image_must_have_its_collations_structure() {
    for (name, image, kind) in [
        ("bin", "61200000", ErrorKind::NotCanonical),
        ("nopad_bin", "c30000", ErrorKind::InvalidUtf8),
        ("nopad_bin", "61", ErrorKind::MissingTerminator),
        ("general1400_as_ci", "000062000000", ErrorKind::NotCanonical),
        ("general1400_as_ci", "00d801000000", ErrorKind::NotCanonical),
        ("uca1400_as_ci", "20750000", ErrorKind::Truncated),
        ("uca1400_ai_ci", "207500000000", ErrorKind::TrailingBytes),
        ("uca1400_as_cs", "20750000002000000000", ErrorKind::NotCanonical),
        ("icu:und", "2a0001", ErrorKind::TrailingBytes),
    ] {
        assert_eq!(
            check_image(collator(name), &hex::decode(image).unwrap()).unwrap_err().kind(),
            kind,
            "{name} {image}"
        );
    }
}

#[test]
fn icu_refuses_new_text_with_a_long_run_of_marks_and_stored_text_still_decodes() {
    let (icu, mut buffer) = (collator("icu:und"), vec![0; 4000]);
    for mark in ["\u{f71}", "\u{f73}", "\u{301}", "\u{ff9e}"] {
        let run = |len| format!("a{}", mark.repeat(len));
        assert!(
            icu.key(&run(128).repeat(2), &mut buffer).is_ok()
                && collator("uca1400_as_cs").check_text(&run(129)).is_ok()
        );
        let errors =
            [icu.key(&run(129), &mut buffer).unwrap_err(), icu.total_key(&run(100_000), &mut buffer).unwrap_err()];
        assert_eq!(
            errors.map(|error| (error.kind(), error.offset())),
            [(ErrorKind::TooManyMarks, Some(run(128).len())); 2]
        );
        #[derive(schottky::OrderedKey)]
        struct Stored(#[key(collate = "icu:und")] String);
        let stored = schottky::OrderedKey::to_vec(&Stored(run(200)));
        assert_eq!(Decoder::new(&stored).read_collated(icu, schottky::Order::AscNullsLast), Ok(run(200)));
    }
}

#[test]
fn nothing_can_follow_the_start_of_a_field() {
    let mut buffer = [0; 64];
    let mut builder = schottky::Builder::new(&mut buffer);
    builder.push_equivalent("a", collator("uca1400_nfc_ai_ci"), ORDERS[0]).push(&1_u8, ORDERS[0]);
    assert_eq!(builder.finish().unwrap_err().kind(), ErrorKind::MisplacedRaw);
}
