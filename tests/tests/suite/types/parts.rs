//! Values made from their parts, and taken apart again.

use super::parse;
use schottky::types::*;
use std::ops::Bound;

#[test]
fn a_bit_string_is_its_bytes_and_its_length() {
    let bits = BitString::from_bytes(vec![0xff, 0b1000_0000], 10).unwrap();
    assert_eq!((bits.to_string(), bits.len(), bits.is_empty()), ("1111111110".into(), 10, false));
    assert!(BitString::from_bytes(vec![], 0).unwrap().is_empty());
}

#[test]
fn accessors_give_back_what_went_in() {
    assert_eq!(Duration::from_micros(-7).micros(), -7);
    assert_eq!(parse::<Network>("10.0.0.0/9").prefix_len(), 9);
    assert_eq!(parse::<Range<i32>>("(1,5]").bounds(), Some((Bound::Included(&2), Bound::Excluded(&6))));
    assert_eq!(["NaN", "Infinity", "0"].map(|text| DecimalRef::parse(text).unwrap().is_nan()), [true, false, false]);
    let token = Token::from([0, 7]);
    assert_eq!(token.as_ref(), [0, 7]);
    assert_eq!(Vec::from(token), [0, 7]);
}
