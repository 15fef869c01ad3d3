//! `with`, on other crates' types.

use chrono::{DateTime, Utc};
use ordered_float::{NotNan, OrderedFloat};
use schottky::{
    Adapter, ErrorKind, OrderedKey,
    adapters::{AsBytes, AsText},
};
use schottky_tests::in_each_format;
use smol_str::SmolStr;
use std::sync::Arc;

struct Micros;

impl Adapter<DateTime<Utc>> for Micros {
    type Stored = i64;

    fn store(value: &DateTime<Utc>) -> i64 {
        value.timestamp_micros()
    }

    fn load(stored: i64) -> Option<DateTime<Utc>> {
        DateTime::from_timestamp_micros(stored)
    }
}

struct Float;

impl Adapter<OrderedFloat<f64>> for Float {
    type Stored = f64;

    fn store(value: &OrderedFloat<f64>) -> f64 {
        value.0
    }

    fn load(stored: f64) -> Option<OrderedFloat<f64>> {
        Some(stored.into())
    }
}

impl Adapter<NotNan<f64>> for Float {
    type Stored = f64;

    fn store(value: &NotNan<f64>) -> f64 {
        value.into_inner()
    }

    fn load(stored: f64) -> Option<NotNan<f64>> {
        NotNan::new(stored).ok()
    }
}

macro_rules! suite {
    ($($format:ident)?) => {
        #[derive(OrderedKey, Debug, PartialEq)]
        #[key($($format)?)]
        struct Visit<S> {
            #[key(with = Micros, desc, nulls_last, fixed)]
            at: Option<DateTime<Utc>>,
            #[key(with = AsText, nulls_first)]
            page: Option<S>,
            #[key(with = AsText, collate = "uca1400_ai_ci")]
            user: SmolStr,
            #[key(with = AsBytes, desc)]
            digest: Arc<[u8]>,
            #[key(with = Float)]
            score: OrderedFloat<f64>,
            #[key(with = Float)]
            weight: NotNan<f64>,
        }

        #[derive(OrderedKey)]
        #[key($($format)?)]
        struct Plain(
            #[key(desc, nulls_last, fixed)] Option<i64>,
            #[key(nulls_first)] Option<&'static str>,
            #[key(collate = "uca1400_ai_ci")] &'static str,
            #[key(desc)] &'static [u8],
            f64,
            f64,
        );

        fn visit() -> Visit<SmolStr> {
            let (at, weight) = (DateTime::from_timestamp_micros(-7), NotNan::new(2.0).unwrap());
            Visit { at, page: Some("a\0b".into()), user: "José".into(), digest: [0, 1].into(), score: 1.5.into(), weight }
        }

        #[test]
        fn an_adapted_field_is_what_it_stores() {
            let (visit, mut buffer) = (visit(), [0; 128]);
            let plain = |at, weight| Plain(Some(at), Some("a\0b"), "José", &[0, 1], 1.5, weight).to_vec();
            assert_eq!(allocation_counter::measure(|| _ = visit.encode(&mut buffer).unwrap()).count_total, 0);
            assert_eq!(visit.to_vec(), plain(-7, 2.0));
            assert_eq!(Visit::decode(&visit.to_vec()), Ok(visit));
            for (key, field) in [(plain(i64::MAX, 2.0), "at"), (plain(0, f64::NAN), "weight")] {
                let error = Visit::<SmolStr>::decode(&key).unwrap_err();
                assert_eq!((error.kind(), error.field_name()), (ErrorKind::ConversionFailed, Some(field)));
            }
        }

        #[test]
        fn its_steps_take_the_foreign_type() {
            let (visit, key) = (visit(), visit().to_vec());
            let (first, at) = (Visit::<SmolStr>::prefix(), visit.at.as_ref().unwrap());
            assert!(first.at_in(at..).range().contains(&key) && !first.at_in(..at).range().contains(&key));
            assert!(first.at(Some(at)).page_starts_with("a\0").range().contains(&key));
            assert!(first.at(Some(at)).page(visit.page.as_ref()).user_equivalent("JOSE").range().contains(&key));
            assert!(!first.at(None).range().contains(&key));
        }

        #[test]
        fn bounds_on_what_is_stored_reversed_are_in_its_own_order() {
            struct Newest;
            impl Adapter<u32> for Newest {
                type Stored = std::cmp::Reverse<u32>;
                fn store(value: &u32) -> Self::Stored {
                    std::cmp::Reverse(*value)
                }
                fn load(stored: Self::Stored) -> Option<u32> {
                    Some(stored.0)
                }
            }
            #[derive(OrderedKey)]
            #[key($($format)?)]
            struct Tick(#[key(with = Newest)] u32);
            let range = Tick::prefix()._0_in(&3..&9).range();
            assert!((0..12).filter(|&tick| range.contains(&Tick(tick).to_vec())).eq(3..9));
        }
    };
}
in_each_format!(suite);
