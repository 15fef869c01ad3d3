//! Decimals from floats and from wide integers.

use super::drawn;
use proptest::prelude::any;
use schottky::{Order, types::Decimal};
use schottky_tests::{FORMATS, field_in};

#[test]
fn integers_and_floats_share_one_order() {
    let big = 1_i64 << 60;
    let ascending: [Decimal; _] = [
        f64::NEG_INFINITY.into(),
        f64::MIN.into(),
        i128::MIN.into(),
        (-3).into(),
        (-2.5).into(),
        0.into(),
        5e-324.into(),
        "0.1".parse().unwrap(),
        0.1_f64.into(),
        0.1_f32.into(),
        1.into(),
        (big as f64).into(),
        (big + 1).into(),
        u128::MAX.into(),
        (u128::MAX as f64).into(),
        f32::INFINITY.into(),
        f64::NAN.into(),
    ];
    for format in FORMATS {
        let key = |number: &Decimal| field_in(format, number, Order::AscNullsLast);
        assert!(ascending.iter().map(key).is_sorted_by(|a, b| a < b));
        assert_eq!((key(&(big as f64).into()), key(&(-0.0).into())), (key(&big.into()), key(&0.into())));
    }
}

#[test]
fn a_floats_decimal_has_every_digit() {
    assert_eq!(Decimal::from(0.1).to_string(), "0.1000000000000000055511151231257827021181583404541015625");
    assert_eq!(Decimal::from(1e23).to_string(), "99999999999999991611392");
    for float in drawn(500, any::<u64>())
        .into_iter()
        .map(f64::from_bits)
        .chain([5e-324, f64::MIN_POSITIVE, f64::MAX])
        .filter(|float| float.is_finite())
    {
        // No float has more than 1,074 places.
        assert_eq!(Decimal::from(float), format!("{float:.1100}").parse().unwrap(), "{float:e}");
    }
}
