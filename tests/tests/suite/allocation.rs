//! What must not allocate, under an allocator that counts.

use allocation_counter::measure;
use schottky::{Key, KeyBatch, Order, OrderedKey};
use schottky_tests::{builder, every_type, in_each_format};

#[track_caller]
fn assert_no_allocation(what: &str, work: impl FnOnce()) {
    assert_eq!(measure(work).count_total, 0, "{what} allocates");
}

macro_rules! encoding {
    ($($name:ident: $type:ty = $values:expr;)*) => {
        #[test]
        fn no_type_allocates_to_encode() {
            let mut buffer = [0; 1024];
            $({
                let values: [$type; _] = $values;
                for value in values {
                    let key = DescLast(Some(value));
                    // This also makes an ICU collator, which allocates once.
                    let len = key.encoded_len();
                    assert_no_allocation(stringify!($name), || {
                        assert_eq!(key.encode(&mut buffer).unwrap().len(), key.encoded_len());
                        assert!(key.encode(&mut buffer[..len]).is_ok() && key.encode(&mut buffer[..len - 1]).is_err());
                        assert_eq!(builder(FORMAT, &mut buffer).push(&key.0, Order::AscNullsFirst).len(), len);
                    });
                }
            })*
        }
    };
}
macro_rules! suite {
    ($($format:ident)?) => {
        #[derive(OrderedKey)]
        #[key($($format)?)]
        struct DescLast<T>(#[key(desc, nulls_last)] Option<T>);

        every_type!(encoding);

        #[derive(OrderedKey, Debug, PartialEq)]
        #[key($($format)?)]
        struct Borrowed<'a> {
            #[key(desc)]
            text: &'a str,
            #[key(desc)]
            nested: (&'a [u8], [Option<&'a str>; 2], Inner<'a>),
            #[key(collate = "uca1400_as_cs")]
            name: &'a str,
            price: DecimalRef<'a>,
            during: Range<i32>,
        }

        #[derive(OrderedKey, Debug, PartialEq)]
        struct Inner<'a>(#[key(desc)] std::borrow::Cow<'a, str>);

        #[test]
        fn borrowed_decoding_and_ranges_do_not_allocate() {
            let (mut buffer, mut scratch) = ([0; 1024], [0; 1024]);
            let during = parse("[1,5)");
            assert_no_allocation("decode_in", || {
                let nested = (&b"\0\xff"[..], [Some("é\0"), None], Inner("b\0".into()));
                let row = Borrowed { text: "a\0", nested, name: "Åsa", price: DecimalRef::parse("-7.50").unwrap(), during };
                let key = row.encode(&mut buffer).unwrap();
                assert_eq!(Borrowed::view(key).name_in(&mut scratch), Ok("Åsa"));
                assert_eq!(Borrowed::decode_in(key, &mut scratch).unwrap(), row);
                assert!(Borrowed::decode_in(&key[..key.len() - 1], &mut scratch).is_err());
            });
            assert_no_allocation("encode_range", || {
                assert!(!Borrowed::prefix().text("a\0").encode_range(&mut buffer).unwrap().is_empty());
                assert!(!Borrowed::prefix().text_in("a".."b").encode_range(&mut buffer).unwrap().is_empty());
                assert!(!Borrowed::prefix().text_starts_with("a").encode_range(&mut buffer).unwrap().is_empty());
            });
        }
    };
}
in_each_format!(suite);

#[derive(OrderedKey)]
struct AscLast<T>(#[key(nulls_last)] Option<T>);

#[test]
fn a_short_typed_key_does_not_allocate() {
    assert_no_allocation("Key", || assert_eq!(Key::from(&AscLast(Some([7_u8; 55]))).clone().as_bytes().len(), 56));
}

#[test]
fn arrays_compare_and_hash_without_allocating() {
    use std::hash::{BuildHasher, RandomState};
    let (hasher, long) = (RandomState::new(), "x".repeat(40_000));
    let array = |last: u8| schottky::types::Array::new(vec![Some((long.clone(), last)), None], &[2], &[1]).unwrap();
    let (a, b) = (array(1), array(2));
    assert_no_allocation("Array", || {
        assert!(a < b && a != b && a.cmp(&a).is_eq() && hasher.hash_one(&a) != hasher.hash_one(&b))
    });
}

#[test]
fn parsing_jsonb_takes_under_ten_times_its_text() {
    for (open, member, close) in
        [("[", "0", "]"), ("[", "[]", "]"), ("[", "\"\"", "]"), ("[", "{\"\":0}", "]"), ("{", "\"\":0", "}")]
    {
        let text = format!("{open}{}{close}", vec![member; 50_000].join(","));
        let used = measure(|| drop(text.parse::<schottky::types::Jsonb>().unwrap())).bytes_max;
        assert!(used < 10 * text.len() as u64, "{member}: {used} bytes for {}", text.len());
    }
}

#[test]
fn a_batch_takes_24_bytes_for_each_key_and_allocates_for_none() {
    const KEYS: usize = 10_000;
    let mut batch = KeyBatch::new();
    let filling = measure(|| {
        batch = KeyBatch::with_capacity(KEYS, 9 * KEYS);
        (0..KEYS as u64).for_each(|number| batch.push(&AscLast(Some(number.wrapping_mul(0x9e37_79b9_7f4a_7c15)))));
    });
    assert_eq!((filling.count_total, filling.bytes_max), (3, (9 + 24) * KEYS as u64));
    assert!(measure(|| batch.sort()).bytes_max < 1000);
    assert!(batch.iter().is_sorted());
}

#[test]
fn a_schemas_writer_and_reader_allocate_nothing() {
    let columns = "prefix 'k', a int8 not null, b varchar(9) prefix '/' desc nulls last, c text collate uca1400_ai_ci not null, \
                   d numeric(5,2) not null, e char(3) not null, f bytes nulls first, g timestamp(3) nulls last";
    let price: schottky::types::Decimal = "1.25".parse().unwrap();
    for format in ["", "compact, "] {
        let coder = schottky_schema::Coder::new(&format!("{format}{columns}").parse().unwrap()).unwrap();
        let (mut key, mut scratch) = (Vec::with_capacity(256), [0; 16]);
        let mut round_trip = || -> Result<(), schottky_schema::Error> {
            let mut writer = coder.writer(&mut key);
            writer.push(&7_i64).and_then(|()| writer.push(&Some("Ada"))).and_then(|()| writer.push("Åsa"))?;
            writer.push(&price).and_then(|()| writer.push("SE ")).and_then(|()| writer.push(&b"\0"[..]))?;
            writer.push_null().and_then(|()| writer.finish())?;
            let mut reader = coder.reader(&key);
            assert_eq!((reader.read()?, reader.read_in(&mut scratch)?), (Some(7_i64), "Ada"));
            assert_eq!((reader.read_in(&mut scratch)?, &reader.read()?), ("Åsa", &price));
            assert_eq!(reader.read_in::<&str>(&mut scratch)?, "SE");
            reader.skip().and_then(|()| reader.skip()).and_then(|()| reader.finish())
        };
        assert_no_allocation(format, || round_trip().unwrap());
    }
}
