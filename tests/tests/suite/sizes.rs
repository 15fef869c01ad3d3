//! What is worked out from a layout alone: lengths, depth, and the words of a fixed-width key.

use schottky::{
    Builder, Decoder, ErrorKind, Field, Order, OrderedKey,
    types::{Array, Multirange, Range},
};
use schottky_tests::{builder, in_each_format};

/// Every buffer gets the whole key, or the size that it needs and no byte.
#[track_caller]
pub fn check_every_room(key: &impl OrderedKey) {
    let whole = key.to_vec();
    for room in 0..3 * whole.len() {
        let mut buffer = vec![0x5a; room];
        let result = key.encode(&mut buffer).map(<[u8]>::len).map_err(|error| error.needed());
        let mut expected = vec![0x5a; room];
        if room < whole.len() {
            assert_eq!(result, Err(Some(whole.len())));
        } else {
            assert_eq!(result, Ok(whole.len()));
            expected[..whole.len()].copy_from_slice(&whole);
        }
        assert_eq!(buffer, expected);
    }
}

macro_rules! suite {
    ($($format:ident)?) => {
        #[test]
        fn each_part_counts_towards_the_room_that_a_key_needs() {
            #[derive(OrderedKey)]
            #[key(prefix = b"literal", $($format)?)]
            struct One<T>(#[key(nulls_last)] T);
            check_every_room(&One((u64::MAX, 7_u64, None::<i128>, Some(i128::MIN))));
            check_every_room(&One(1_u8));
            check_every_room(&One([7_u8; 20]));
            check_every_room(&One(Some("\0\0\0\0\0\0\0\0")));
            check_every_room(&One(None::<String>));
            check_every_room(&One((Some("\0\0"), None::<&str>, [0_u8; 20])));
            check_every_room(&One(rust_decimal::Decimal::MAX));
        }

        #[test]
        fn small_fields_are_packed_at_every_offset_in_a_word() {
            #[derive(OrderedKey)]
            #[key(fixed, $($format)?)]
            struct Packed<const N: usize, T>([u8; N], #[key(desc)] T, u32);
            fn check<const N: usize, T: Field + Copy>(middle: T)
            where
                Packed<N, T>: OrderedKey,
            {
                let key = Packed([0xa5; N], middle, 0x0102_0304);
                let mut buffer = [0; 32];
                let mut builder = builder(FORMAT, &mut buffer);
                builder.push(&key.0, Order::AscNullsLast).push_fixed(&middle, Order::DescNullsLast).push_fixed(&key.2, Order::AscNullsLast);
                assert_eq!(key.to_vec(), builder.finish().unwrap());
                check_every_room(&key);
            }
            each_offset!(check: 0 1 2 3 4 5 6 7 8);
        }
    };
}

macro_rules! each_offset {
    ($check:ident: $($len:literal)*) => {$(
        $check::<$len, u16>(0x1122);
        $check::<$len, u64>(0x1122_3344_5566_7788);
    )*};
}
in_each_format!(suite);

#[test]
fn an_enums_max_len_is_that_of_its_longest_variant() {
    #[derive(OrderedKey)]
    enum Widths {
        Short(u8),
        Long(u64),
        Middling(u32),
    }
    let lens = [Widths::Short(0), Widths::Long(0), Widths::Middling(0)].map(|key| key.encoded_len());
    assert_eq!((lens, Widths::MAX_LEN), ([7, 14, 10], Some(14)));
}

#[test]
fn a_ranges_max_len_takes_every_nested_byte_for_a_zero() {
    #[derive(OrderedKey)]
    struct During(Range<i32>);
    // A wrapped value is 1 + 2 * 5 + 2 = 13 bytes, a bound 1 + 2 * 17 + 2 = 37, and a range 1 + 2 * 76 + 2.
    assert_eq!(During::MAX_LEN, Some(155));
}

#[test]
fn depth_counts_each_escaped_level() {
    use schottky::__private::escape_depth;
    fn above_a_leaf<T: Field>() -> u32 {
        escape_depth(&T::LAYOUT) - escape_depth(&<u16 as Field>::LAYOUT)
    }
    #[derive(OrderedKey)]
    enum Depths {
        Shallow(u16),
        Deep(u16, Vec<Vec<u16>>, Vec<u16>),
        Middling(Vec<u16>),
    }
    assert_eq!([above_a_leaf::<Vec<u16>>(), above_a_leaf::<(u16, (u16,), u16)>(), above_a_leaf::<Depths>()], [1, 2, 2]);
    assert_eq!(
        [above_a_leaf::<Array<String>>(), above_a_leaf::<Range<i32>>(), above_a_leaf::<Multirange<i32>>()],
        [2, 3, 4]
    );
}

#[test]
fn a_generic_key_as_deep_as_format_1_allows_decodes_and_a_deeper_field_is_refused() {
    #[derive(OrderedKey, Debug, PartialEq, Default)]
    struct Holder<T>(T);
    type Four<T> = Vec<Vec<Vec<Vec<T>>>>;
    type Twenty<T> = Four<Four<Four<Four<Four<T>>>>>;
    // Each range is three levels to format 1, and one type to the compiler.
    type Deep = Twenty<Twenty<Twenty<Four<Four<Range<i32>>>>>>;
    let key = Holder::<Deep>(vec![vec![]]);
    assert_eq!(Holder::decode(&key.to_vec()), Ok(key));

    type Deeper = Twenty<Twenty<Twenty<Deep>>>;
    let mut key = b"kept".to_vec();
    let mut builder = Builder::growing(&mut key, schottky::KeyFormat::Classic);
    builder.push(&1_u8, Order::AscNullsLast).push(&Deeper::new(), Order::AscNullsLast);
    assert_eq!((builder.finish().unwrap_err().kind(), &key[..]), (ErrorKind::TooDeep, &b"kept"[..]));
}

#[test]
fn an_array_of_the_wrong_length_is_refused_where_it_parts_from_its_type() {
    let read = |list: Vec<u16>| {
        let key = schottky_tests::field_bytes(&list, Order::AscNullsLast);
        Decoder::new(&key).read::<[u16; 2]>(Order::AscNullsLast).map_err(|error| (error.kind(), error.offset()))
    };
    assert_eq!(read(vec![257, 258]), Ok([257, 258]));
    assert_eq!(read(vec![257]), Err((ErrorKind::WrongLength, Some(5))));
    assert_eq!(read(vec![257; 3]), Err((ErrorKind::WrongLength, Some(9))));
}
