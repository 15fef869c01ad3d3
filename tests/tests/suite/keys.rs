//! `Key`: its bytes at each length, its text, and decoding it.

use schottky::{ErrorKind, Key, OrderedKey};
use std::borrow::Cow;

#[derive(OrderedKey, Debug, PartialEq)]
#[key(compact)]
struct Blob<'a>(#[key(raw)] &'a [u8]);

#[test]
fn a_key_is_its_bytes_whether_it_holds_them_inline_or_not() {
    let keys: Vec<_> = (0..130).map(|len| Vec::from_iter(0..len)).collect();
    for (bytes, longer) in keys.iter().zip(&keys[1..]) {
        let key: Key<Blob<'static>> = Key::from(&Blob(bytes));
        assert_eq!((key.as_bytes(), &key, &Vec::from(key.clone())), (&bytes[..], &Key::from_bytes(&bytes[..]), bytes));
        assert_eq!(key.decode_in(&mut []), Ok(Blob(bytes)));
        assert_eq!((key.to_string(), hex::encode_upper(bytes).parse()), (hex::encode(bytes), Ok(key.clone())));
        assert!(key < Key::from(&Blob(longer)));
    }
}

#[test]
fn text_that_is_not_hex_is_refused_at_its_place() {
    for (text, offset) in [("0", 1), ("0g", 1), ("0x00", 1), ("00 ", 2), ("+1", 0), ("00é", 2)] {
        let error = text.parse::<Key<Blob>>().unwrap_err();
        assert_eq!((error.kind(), error.offset()), (ErrorKind::InvalidHex, Some(offset)), "{text}");
    }
}

#[test]
fn serde_has_the_text() {
    let key = Key::from(&Blob(&[0, 0xab]));
    assert_eq!(serde_json::to_string(&key).unwrap(), r#""00ab""#);
    assert_eq!(serde_json::from_str::<Key<Blob>>(r#""00ab""#).unwrap(), key);
    assert!(
        serde_json::from_str::<Key<Blob>>(r#""00a""#).unwrap_err().to_string().contains("pairs of hexadecimal digits")
    );
    assert!(serde_json::from_str::<Key<Blob>>("7").unwrap_err().to_string().contains("expected a key"));
}

#[test]
fn a_key_with_bounded_lifetimes_decodes_with_shorter_ones() {
    trait Marked<'m> {}
    impl Marked<'_> for u8 {}
    #[derive(OrderedKey, Debug, PartialEq)]
    struct Bounded<'a, 'b: 'a, T: Copy + 'b>(&'a str, Cow<'b, str>, T);
    #[derive(OrderedKey, Debug, PartialEq)]
    struct Tied<'a, T: Marked<'a>>(&'a str, T);

    let key: Key<Bounded<'static, 'static, u8>> = Key::from(&Bounded("a\0", "b".into(), 1));
    assert_eq!(key.decode_in(&mut [0; 2]), Ok(Bounded("a\0", "b".into(), 1)));
    assert_eq!(Key::from(&Tied("a", 1)).decode_in(&mut []), Ok(Tied("a", 1)));
}
