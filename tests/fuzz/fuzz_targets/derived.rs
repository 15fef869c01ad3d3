//! Derived decoders, over every type. The first two bytes choose the type and the shape of the key.
#![no_main]

#[path = "../../src/every_type.rs"]
#[allow(dead_code)]
mod every_type;

use schottky::{DecodeOwned, OrderedKey};

#[derive(OrderedKey)]
struct Alone<T>(T);

#[derive(OrderedKey)]
struct Followed<T>(#[key(desc, nulls_first)] Option<T>, u8);

#[derive(OrderedKey)]
struct Borrowed<'a> {
    #[key(nulls_last)]
    first: Option<&'a str>,
    #[key(desc)]
    nested: Followed<(&'a [u8], DecimalRef<'a>)>,
    #[key(desc, collate = "uca1400_as_ci")]
    name: &'a str,
    #[key(nulls_first)]
    last: Option<&'a str>,
    id: u16,
}

fn check<K: DecodeOwned>(key: &[u8]) {
    match K::decode(key) {
        Ok(value) => {
            assert_eq!(value.to_vec(), key);
            assert_eq!(K::prefix_len(key, K::DESCRIPTION.fields().len()), Ok(key.len()));
            assert!(K::MAX_LEN.is_none_or(|most| key.len() <= most));
        }
        Err(error) => assert!(error.offset().is_some_and(|offset| offset <= key.len())),
    }
}

fn check_borrowed(key: &[u8]) {
    match Borrowed::decode_in(key, &mut vec![0; key.len()]) {
        Ok(value) => assert_eq!(value.to_vec(), key),
        Err(error) => assert_eq!(error.needed(), None),
    }
    _ = Borrowed::view(key).last_in(&mut [0; 3]);
}

macro_rules! checks {
    ($($name:ident: $type:ty = $values:expr;)*) => {
        const CHECKS: &[[fn(&[u8]); 3]] = &[
            $([check::<Alone<$type>>, check::<Followed<$type>>, check::<Followed<Followed<$type>>>],)*
            [check_borrowed; 3],
        ];

        /// A valid input for each check, since nested keys are hard to come upon by chance.
        fn seeds() -> Vec<Vec<u8>> {
            let nested = Followed(Some((&b"\0"[..], DecimalRef::parse("1.5").unwrap())), 0);
            let borrowed = Borrowed { first: Some("a"), nested, name: "é", last: Some("text"), id: 1 };
            let keys = [
                $({
                    let values: [$type; _] = $values;
                    let followed = |value| Followed(Some(value), 0);
                    values.iter().map(|value| [Alone(value).to_vec(), followed(value).to_vec(), Followed(Some(followed(value)), 0).to_vec()]).collect()
                },)*
                vec![[(); 3].map(|()| borrowed.to_vec())],
            ];
            let mut seeds = Vec::new();
            for (choice, values) in (0..).zip(keys) {
                for shapes in values {
                    seeds.extend((0..).zip(shapes).map(|(shape, key)| [vec![choice, shape], key].concat()));
                }
            }
            seeds
        }
    };
}
every_type!(checks);

libfuzzer_sys::fuzz_target!(
    init: if let Some(corpus) = std::env::var_os("SEED_CORPUS") {
        for (number, seed) in seeds().into_iter().enumerate() {
            std::fs::write(std::path::Path::new(&corpus).join(format!("seed-{number}")), seed).unwrap();
        }
    },
    |input: &[u8]| {
        if let [choice, shape, key @ ..] = input {
            CHECKS[usize::from(*choice) % CHECKS.len()][usize::from(*shape) % 3](key);
        }
    }
);
