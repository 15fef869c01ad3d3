//! The bytes that docs/format.md draws are those that we write.

use schottky::{
    Builder, Field, KeyFormat, Order,
    types::{Decimal, IpPrefix, Range},
};

#[track_caller]
fn assert_drawn<T: Field + ?Sized>(format: KeyFormat, value: &T, order: Order, skips_tag: bool, drawn: &str) {
    let mut key = Vec::new();
    Builder::growing(&mut key, format).push(value, order);
    assert_eq!(hex::encode(&key[usize::from(skips_tag)..]), drawn.replace(' ', ""));
    assert!(include_str!("../../../docs/format.md").contains(drawn), "the page does not have `{drawn}`");
}

#[test]
fn each_diagram_has_the_bytes_of_its_value() {
    use {KeyFormat::*, Order::*};
    let decimal = |text: &str| text.parse::<Decimal>().unwrap();
    let (address, range) = ("10.200.0.1/9".parse::<IpPrefix>().unwrap(), "[1,2)".parse::<Range<i32>>().unwrap());

    assert_drawn(Classic, &42_i64, AscNullsLast, false, "00  80 00 00 00 00 00 00 2a");
    assert_drawn(Classic, "Ada", DescNullsFirst, false, "01  be 9b 9e  ff ff");
    assert_drawn(Classic, "k\0", AscNullsLast, true, "6b 00 ff  00 00");
    assert_drawn(Classic, &decimal("120.5"), AscNullsLast, true, "03  80 00 00 02  02 03 01 06  00");
    assert_drawn(Classic, &decimal("-120.5"), AscNullsLast, true, "01  7f ff ff fd  fd fc fe f9  ff");
    assert_drawn(Classic, &address, AscNullsLast, true, "04  0a 80 00 00  09  0a c8 00 01");
    assert_drawn(Classic, &(2_u8, None::<u8>), AscNullsLast, true, "00 ff 02  01  00 00");

    assert_drawn(Compact, &42_i64, AscNullsLast, false, "aa");
    assert_drawn(Compact, "Ada", DescNullsFirst, false, "be 9b 9e  ff");
    assert_drawn(Compact, &Some(300_u32), AscNullsLast, false, "03  f1  01 2c");
    assert_drawn(Compact, &vec![Some(1_u16), None], AscNullsLast, false, "03 01  04  00");
    assert_drawn(Compact, &range, AscNullsLast, false, "01  01 81 00  00 82 00");
    assert_drawn(Compact, &address, AscNullsLast, false, "04  0a 80 00 00  09  c8 00 01");
    assert_drawn(Compact, &decimal("123.45"), AscNullsLast, false, "c0  03 2f 5a");
}
