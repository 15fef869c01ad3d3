//! Derived decoders, over every type. The first two bytes choose the type, and the format and the shape of the key.
#![no_main]

#[path = "../../src/every_type.rs"]
#[allow(dead_code)]
mod every_type;

use schottky::{DecodeOwned, OrderedKey};

fn check<K: DecodeOwned>(key: &[u8]) {
    match K::decode(key) {
        Ok(value) => {
            assert_eq!(value.to_vec(), key);
            assert_eq!(K::prefix_len(key, K::DESCRIPTION.fields().len()), Ok(key.len()));
            assert!(K::MAX_LEN.is_none_or(|most| key.len() <= most));
        }
        Err(error) => {
            assert!(error.offset().is_some_and(|offset| offset <= key.len()));
            _ = K::prefix_len(key, 1);
        }
    }
}

/// A check, and valid inputs for it, since nested keys are hard to come upon by chance.
type Case = (fn(&[u8]), Vec<Vec<u8>>);

macro_rules! shapes {
    ($module:ident $(, $format:ident)?) => {
        mod $module {
            use super::*;

            #[derive(OrderedKey)]
            #[key($($format)?)]
            struct Alone<T>(T);

            #[derive(OrderedKey)]
            #[key(fixed, $($format)?)]
            struct Followed<T>(#[key(desc, nulls_first)] Option<T>, u8);

            #[derive(OrderedKey)]
            #[key($($format)?)]
            struct Borrowed<'a> {
                #[key(nulls_last)]
                first: Option<&'a str>,
                #[key(desc)]
                nested: Followed<(&'a [u8], DecimalRef<'a>)>,
                #[key(desc, collate = "uca1400_as_ci")]
                name: &'a str,
                #[key(nulls_first)]
                last: Option<&'a str>,
                #[key(fixed)]
                id: u16,
            }

            pub fn cases<T: schottky::NotNullField + schottky::OwnedField>(values: &[T]) -> [Case; 3] {
                let followed = |value| Followed(Some(value), 0);
                [
                    (check::<Alone<T>>, values.iter().map(|value| Alone(value).to_vec()).collect()),
                    (check::<Followed<T>>, values.iter().map(|value| followed(value).to_vec()).collect()),
                    (check::<Followed<Followed<T>>>, values.iter().map(|value| Followed(Some(followed(value)), 0).to_vec()).collect()),
                ]
            }

            pub fn borrowed() -> Case {
                fn check(key: &[u8]) {
                    match Borrowed::decode_in(key, &mut vec![0; key.len()]) {
                        Ok(value) => assert_eq!(value.to_vec(), key),
                        Err(error) => assert_eq!(error.needed(), None),
                    }
                    _ = Borrowed::view(key).last_in(&mut [0; 3]);
                }
                let nested = Followed(Some((&b"\0"[..], DecimalRef::parse("1.5").unwrap())), 0);
                (check, vec![Borrowed { first: Some("a"), nested, name: "é", last: Some("text"), id: 1 }.to_vec()])
            }
        }
    };
}
shapes!(classic);
shapes!(compact, compact);

macro_rules! cases {
    ($($name:ident: $type:ty = $values:expr;)*) => {
        static CASES: std::sync::LazyLock<Vec<Vec<Case>>> = std::sync::LazyLock::new(|| {
            vec![
                $({
                    let values: [$type; _] = $values;
                    [classic::cases(&values), compact::cases(&values)].concat()
                },)*
                vec![classic::borrowed(), compact::borrowed()],
            ]
        });
    };
}
every_type!(cases);

libfuzzer_sys::fuzz_target!(
    init: if let Some(corpus) = std::env::var_os("SEED_CORPUS") {
        for (choice, shapes) in (0..).zip(&*CASES) {
            for (shape, (_, keys)) in (0..).zip(shapes) {
                for (number, key) in keys.iter().enumerate() {
                    let path = std::path::Path::new(&corpus).join(format!("seed-{choice}-{shape}-{number}"));
                    std::fs::write(path, [&[choice, shape], &key[..]].concat()).unwrap();
                }
            }
        }
    },
    |input: &[u8]| {
        if let [choice, shape, key @ ..] = input {
            let shapes = &CASES[usize::from(*choice) % CASES.len()];
            shapes[usize::from(*shape) % shapes.len()].0(key);
        }
    }
);
