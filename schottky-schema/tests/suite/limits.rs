//! Whatever the derive can write fits the limits, and whatever passes them is refused.

use crate::{FORMATS, coder, coder_of, decode, encode, properties::assert_refused_or_kept, schema};
use schottky::OrderedKey;
use schottky_schema::{ErrorKind, Schema, Value};
use std::thread;

/// Runs `test` on the stack that a thread has unless it asks for more.
pub fn on_a_small_stack(test: impl FnOnce() + Send) {
    thread::scope(|scope| {
        thread::Builder::new().stack_size(2 << 20).spawn_scoped(scope, test).unwrap().join().unwrap()
    });
}

#[test]
fn small_inputs_that_would_grow_huge_are_refused() {
    let nested = coder(&format!("v {}bytes{} not null", "record(".repeat(23), " desc)".repeat(23)));
    let row = |zeros| format!(r#"{}"\\x{}"{}"#, "[".repeat(24), "00".repeat(zeros), "]".repeat(24));
    assert_eq!(encode(&nested, &row(1000)).unwrap_err().kind(), ErrorKind::TooLarge);

    let decimals = coder("v list(numeric) not null");
    let key = encode(&decimals, &format!("[[{}0]]", "1e131071,".repeat(130))).unwrap();
    assert_eq!(decimals.decode(&key).unwrap_err().kind(), ErrorKind::TooLarge);

    let deep = format!("{}{}", "[".repeat(10_000), "]".repeat(10_000));
    assert_eq!(Value::from_json(&deep).unwrap_err().kind(), ErrorKind::TooLarge);
    assert_eq!(coder("v bytes(4000000000) not null").decode(&[0, 1]).unwrap_err().offset(), Some(2));
}

#[test]
fn values_with_no_bytes_cannot_make_an_endless_row() {
    let few = coder("compact, v list(record() not null, 3) not null");
    assert_eq!(
        (encode(&few, "[[[], [], {}]]").unwrap(), &*decode(&few, &[]).unwrap()),
        (vec![], r#"{"v":[{},{},{}]}"#)
    );
    let endless = coder("compact, v list(list(bytes(0) not null, 4000000000) not null, 4000000000) not null");
    assert_eq!(endless.decode_json(&[], &mut String::new()).unwrap_err().kind(), ErrorKind::TooLarge);
}

#[test]
fn a_deep_derived_key_is_saved_loaded_and_coded() {
    type Eight<T> = Vec<Vec<Vec<Vec<Vec<Vec<Vec<Vec<T>>>>>>>>;
    #[derive(OrderedKey)]
    struct Deep(Eight<Eight<Eight<Eight<i8>>>>);
    let key = encode(&coder_of::<Deep>(), "[[[[]], []]]").unwrap();
    assert_eq!(key, Deep(vec![vec![vec![]], vec![]]).to_vec());
}

#[test]
fn the_deepest_schemas_work_and_deeper_ones_are_refused() {
    // How each level opens and closes as a type and as a value, and how many fit inside the key.
    let shapes = [
        ("", ["list(", ")", "[", "]"], 125),
        ("", ["enum(A(x ", "))", r#"{"A":{"x":"#, "}}"], 255),
        ("compact, ", ["record(x ", ")", r#"{"x":"#, "}"], 255),
        ("compact, ", ["array(", ")", "[", "]"], 255),
        ("compact, ", ["map(text, ", ")", r#"{"k":"#, "}"], 127),
    ];
    on_a_small_stack(|| {
        for (format, [open, close, value_open, value_close], most) in shapes {
            let list = |depth, leaf| format!("{format}v {}{leaf}{} not null", open.repeat(depth), close.repeat(depth));
            let deepest = schema(&list(most, "text"));
            assert_eq!(Schema::from_json(&deepest.to_json()).unwrap().fingerprint(), deepest.fingerprint());
            assert_eq!(schema(&deepest.to_string()), deepest.clone());
            assert_eq!(schema(&list(most, "bytes")).changes_since(&deepest).len(), 1);

            let coder = coder(&list(most, "text"));
            let row = format!(r#"{{"v":{}"a"{}}}"#, value_open.repeat(most), value_close.repeat(most));
            assert_refused_or_kept(&coder, &encode(&coder, &row).unwrap());
            assert!(decode(&coder, &encode(&coder, &row).unwrap()).is_ok());

            for deeper in [list(most + 1, "text"), list(most, "numrange[]"), list(100_000, "text")] {
                assert_eq!(deeper.parse::<Schema>().unwrap_err().kind(), ErrorKind::TooLarge);
            }
            let inner = r#""array", "element": {"type": "array", "element": {"type": "text"}}"#;
            let deeper = deepest.to_json().replace(r#""text""#, inner);
            assert_eq!(Schema::from_json(&deeper).unwrap_err().kind(), ErrorKind::TooLarge);
        }
    });
}

#[test]
fn long_names_many_fields_and_many_collations_are_kept() {
    let strengths = ["ai_ci", "ai_cs", "as_ci", "as_cs", "nopad_ai_ci", "nopad_ai_cs", "nopad_as_ci", "nopad_as_cs"];
    let collated = ["", "czech_", "danish_", "polish_", "swedish_"].map(|language| {
        strengths.map(|rest| format!("{language}{rest} text collate uca1400_{language}{rest} not null"))
    });
    let many: Vec<_> = (0..15_000).map(|index| format!("c{index} i8 not null")).collect();
    for format in FORMATS {
        for columns in [format!("{} i8 not null", "é".repeat(5000)), collated.as_flattened().join(","), many.join(",")]
        {
            let original = schema(&format!("{format}{columns}"));
            assert_eq!(Schema::from_json(&original.to_json()).unwrap(), original);
        }
    }
    let padded = format!("a i8 not null{}", " ".repeat(Schema::MAX_TEXT_LEN));
    assert_eq!(padded.parse::<Schema>().unwrap_err().kind(), ErrorKind::TooLarge);
}
