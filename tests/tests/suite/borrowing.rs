//! When decoding borrows from the key, and how much scratch it asks for when it cannot.

use schottky::{Decoder, ErrorKind, Order, OrderedKey};

#[test]
fn plain_ascending_strings_need_no_scratch_at_any_depth() {
    #[derive(OrderedKey, Debug, PartialEq)]
    struct Row<'a>(&'a [u8], (&'a str, (&'a [u8], u8)), #[key(nulls_last)] Option<&'a str>);
    let row = Row(b"bytes", ("nested", (b"deeper", 0)), Some("nullable"));
    assert_eq!(Row::decode_in(&row.to_vec(), &mut []), Ok(row));
}

#[test]
fn nullable_text_is_read_in_each_order_and_position() {
    const TEXTS: [Option<&str>; 6] = [None, Some(""), Some("a"), Some("\0"), Some("é\0\0"), Some("null")];
    macro_rules! check {
        ($($attribute:ident),*) => {{
            #[derive(OrderedKey, Debug, PartialEq)]
            struct Row<'a>(#[key($($attribute),*)] Option<&'a str>, #[key($($attribute),*)] Option<&'a str>, u16);
            for row in TEXTS.iter().flat_map(|&a| TEXTS.map(|b| Row(a, b, 0))) {
                assert_eq!(Row::decode_in(&row.to_vec(), &mut [0; 16]), Ok(row));
            }
        }};
    }
    check!(asc, nulls_first);
    check!(asc, nulls_last);
    check!(desc, nulls_first);
    check!(desc, nulls_last);
}

#[test]
fn a_view_asks_for_the_scratch_of_its_own_field_alone() {
    #[derive(OrderedKey)]
    struct Row<'a>(#[key(desc)] &'a str, #[key(desc)] &'a str, #[key(desc)] &'a str);
    let key = Row("a", "bbb", "ccccccc").to_vec();
    let view = Row::view(&key);
    let errors = [view._0_in(&mut []).err(), view._1_in(&mut []).err(), view._2_in(&mut []).err()];
    assert_eq!(errors.map(|error| error.unwrap().needed()), [Some(1), Some(3), Some(7)]);
}

#[test]
fn a_view_asks_for_enough_for_every_string_in_its_field() {
    #[derive(OrderedKey)]
    struct Row<'a>(u8, #[key(desc)] (&'a str, &'a str));
    let key = Row(1, ("a", "bbb")).to_vec();
    let needed = Row::view(&key)._1_in(&mut []).unwrap_err().needed().unwrap();
    assert_eq!(Row::view(&key)._1_in(&mut vec![0; needed]), Ok(("a", "bbb")));
}

#[test]
fn a_nested_string_cannot_end_with_a_bare_terminator() {
    // The string's own terminator should be escaped, as `00 ff 00 ff`.
    let key = [0, 0, 0xff, b'a', 0, 0, 0, 0];
    let owned = Decoder::new(&key).read::<(String,)>(Order::AscNullsLast).unwrap_err();
    let borrowed = Decoder::new(&key).read_in::<(&str,)>(Order::AscNullsLast, &mut [0; 8]).unwrap_err();
    assert_eq!([owned.kind(), borrowed.kind()], [ErrorKind::MissingTerminator; 2]);
}
