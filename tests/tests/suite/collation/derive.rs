//! `collate` in the derive.

use super::{collator, field};
use schottky::{KeyRange, Order, OrderedKey};
use std::{
    borrow::Cow,
    ops::{Bound, RangeBounds},
};

#[derive(OrderedKey, Debug, PartialEq, Clone)]
#[key(transparent)]
struct Name<T>(T);

#[derive(OrderedKey, Debug, PartialEq, Clone)]
struct Forms<'a> {
    #[key(collate = "uca1400_swedish_ai_ci")]
    owned: String,
    #[key(collate = "utf8mb4_bin", desc)]
    borrowed: &'a str,
    #[key(collate = "general1400_as_ci", nulls_first)]
    boxed: Option<Box<str>>,
    #[key(collate = "icu:de-u-co-phonebk", desc, nulls_first)]
    cow: Option<Cow<'a, str>>,
    #[key(collate = "uca1400_as_cs")]
    newtype: Name<String>,
}

#[derive(OrderedKey, Debug, PartialEq)]
struct Outer<'a>(#[key(desc)] Forms<'a>, u8);

#[test]
fn every_form_of_text_is_written_as_by_hand_and_read_back() {
    for (text, present) in [("Åsa\0ÿ ", true), ("", true), ("x", false)] {
        let some = present.then_some(text);
        let (boxed, cow) = (some.map(Box::from), some.map(Cow::from));
        let forms = Forms { owned: text.into(), borrowed: text, boxed, cow, newtype: Name(text.into()) };
        let by_hand = [
            ("uca1400_swedish_ai_ci", Some(text), Order::AscNullsLast),
            ("bin", Some(text), Order::DescNullsLast),
            ("general1400_as_ci", some, Order::AscNullsFirst),
            ("icu:de-u-co-phonebk", some, Order::DescNullsFirst),
            ("uca1400_as_cs", Some(text), Order::AscNullsLast),
        ];
        let bytes = forms.to_vec();
        assert_eq!(bytes, by_hand.map(|(name, text, order)| field(collator(name), true, text, order)).concat());
        assert_eq!(Forms::decode_in(&bytes, &mut vec![0; bytes.len()]).unwrap(), forms);

        let outer = Outer(forms, 7);
        let bytes = super::written(|buffer| outer.encode(buffer).map(<[u8]>::len));
        assert_eq!(Outer::decode_in(&bytes, &mut vec![0; bytes.len()]).unwrap(), outer);
    }
}

#[derive(OrderedKey)]
struct Login {
    #[key(collate = "uca1400_ai_ci", nondeterministic)]
    user: String,
    at: u32,
}

#[test]
fn a_nondeterministic_field_leaves_the_others_readable() {
    let bytes = Login { user: "José".into(), at: 9 }.to_vec();
    assert_eq!(bytes, Login { user: "JOSE ".into(), at: 9 }.to_vec());
    assert_eq!(Login::view(&bytes).at(), Ok(9));
}

/// Each text with its place in Swedish, where case does not count.
const SWEDISH: [(&str, u8); 10] =
    [("", 0), ("a", 1), ("A", 1), ("ab", 2), ("c", 3), ("C", 3), ("z", 4), ("Åsa", 5), ("åsa", 5), ("Åsar", 6)];

fn bounds<T: Copy>(value: T) -> [Bound<T>; 3] {
    [Bound::Included(value), Bound::Excluded(value), Bound::Unbounded]
}

macro_rules! scans {
    ($format:meta; $($test:ident: $deterministic:literal, $($attribute:meta),*;)*) => {$(
        #[test]
        fn $test() {
            #[derive(OrderedKey)]
            #[$format]
            struct Person<'a>(#[key($($attribute),*)] Option<&'a str>, u8);

            let key = Person(Some("Åsa"), 9).to_vec();
            assert_eq!(Person::view(&key)._1(), Ok(9));
            let rows = || SWEDISH.into_iter().map(Some).chain([None]);
            let check = |range: KeyRange, wanted: &dyn Fn(Option<(&str, u8)>) -> bool| {
                for (row, id) in rows().flat_map(|row| [(row, 0), (row, 255)]) {
                    assert_eq!(range.contains(&Person(row.map(|row| row.0), id).to_vec()), wanted(row), "{row:?}");
                }
            };
            for probe in rows() {
                let equivalent = |row: Option<(&str, u8)>| row.map(|row| row.1) == probe.map(|probe| probe.1);
                let text = probe.map(|probe| probe.0);
                check(Person::prefix()._0_equivalent(text).range(), &equivalent);
                if let Some(bare) = text {
                    check(Person::prefix()._0_equivalent(bare).range(), &equivalent);
                }
                check(Person::prefix()._0(text).range(), &|row| if $deterministic { row == probe } else { equivalent(row) });
            }
            for low in SWEDISH.into_iter().flat_map(bounds) {
                for high in [SWEDISH[1], SWEDISH[5], SWEDISH[7]].into_iter().flat_map(bounds) {
                    let places = (low.map(|low| low.1), high.map(|high| high.1));
                    let range = Person::prefix()._0_in((low.map(|low| low.0), high.map(|high| high.0))).range();
                    check(range, &|row| row.is_some_and(|row| places.contains(&row.1)));
                }
            }
        }
    )*};
}

macro_rules! suite {
    ($($format:ident)?) => {
        scans! {
            key($($format)?);
            scans_ascending: true, collate = "uca1400_swedish_ai_ci", nulls_last;
            scans_descending: true, collate = "uca1400_swedish_as_ci", desc, nulls_first;
            scans_nondeterministic: false, collate = "uca1400_swedish_ai_ci", nondeterministic, desc, nulls_last;
            scans_icu: true, collate = "icu:sv-u-ks-level2", desc, nulls_last;
            scans_icu_nondeterministic: false, collate = "icu:sv-u-ks-level1", nondeterministic, nulls_first;
        }
    };
}
schottky_tests::in_each_format!(suite);
