//! What must not allocate, under an allocator that counts.

use allocation_counter::measure;
use schottky::{Builder, KeyBatch, Order, OrderedKey, types::DecimalRef};
use schottky_tests::{every_type, keys_in_each_order};

keys_in_each_order!();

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
                        assert_eq!(Builder::new(&mut buffer).push(&key.0, Order::AscNullsFirst).len(), len);
                    });
                }
            })*
        }
    };
}
every_type!(encoding);

#[derive(OrderedKey, Debug, PartialEq)]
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
