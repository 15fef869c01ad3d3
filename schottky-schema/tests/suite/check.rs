//! Each kind of edit, allowed and refused.

use crate::schema;
use schottky_schema::{ChangeKind, ChangeKind::*, Schema};

type Changes = &'static [(&'static str, ChangeKind)];

fn changes(old: &Schema, new: &Schema) -> Vec<(String, ChangeKind)> {
    new.changes_since(old).iter().map(|change| (change.path().into(), change.kind())).collect()
}

/// Checks the edits, and gives for each whether `check` passes forwards and backwards.
fn verdicts(edits: &[(&str, &str, Changes)]) -> Vec<(bool, bool)> {
    let verdict = |&(old, new, expected): &(&str, &str, Changes)| {
        let (old, new) = (schema(old), schema(new));
        let expected: Vec<_> = expected.iter().map(|&(path, kind)| (path.to_owned(), kind)).collect();
        assert_eq!(changes(&old, &new), expected, "{old} -> {new}");
        assert_ne!(old.fingerprint(), new.fingerprint());
        (new.check(&old).is_ok(), old.check(&new).is_ok())
    };
    edits.iter().map(verdict).collect()
}

#[test]
fn a_rename_is_safe_both_ways() {
    let edits: [(_, _, Changes); _] = [
        ("a i64 not null, b i64 not null", "a i64 not null, c i64 not null", &[("c", Renamed)]),
        ("a record(i32, i32) not null", "a record(x i32, y i32) not null", &[("a.x", Renamed), ("a.y", Renamed)]),
        ("enum(A, B(x i8))", "enum(A, C(y i8))", &[("C", Renamed), ("C.y", Renamed)]),
    ];
    assert_eq!(verdicts(&edits), edits.map(|_| (true, true)));
}

#[test]
fn widening_passes_and_narrowing_fails() {
    let edits: [(_, _, Changes); _] = [
        ("a i32 not null", "a i32 nulls last", &[("a", Widened)]),
        ("a i32 nulls first not null", "a i32 nulls first", &[("a", Widened)]),
        ("a u32(nonzero) not null", "a u32 not null", &[("a", Widened)]),
        ("a list(i32, 3) not null", "a list(i32) not null", &[("a", Widened)]),
        ("a list(i32 not null) not null", "a list(i32) not null", &[("a[]", Widened)]),
        ("a ip_address(ipv4) not null", "a ip_address not null", &[("a", Widened)]),
        ("a ip_address(ipv6) not null", "a inet not null", &[("a", Widened)]),
        ("a cidr not null", "a inet not null", &[("a", Widened)]),
        ("a decimal(rust_decimal) not null", "a numeric not null", &[("a", Widened)]),
        ("a instant(jiff) not null", "a instant(time) not null", &[("a", Widened)]),
        ("a instant(time) not null", "a instant not null", &[("a", Widened)]),
        ("a u8(nonzero)[] not null", "a u8[] not null", &[("a[]", Widened)]),
        ("enum(A, C = 5)", "enum(A, B(x text), C = 5)", &[("B", VariantAdded)]),
        ("a enum(A) desc not null", "a enum(A, B) desc not null", &[("a.B", VariantAdded)]),
    ];
    assert_eq!(verdicts(&edits), edits.map(|_| (true, false)));
}

#[test]
fn a_narrowing_is_named_with_both_types() {
    let error = schema("a cidr not null").check(&schema("a inet not null")).unwrap_err();
    let found: Vec<_> = error.changes().iter().map(|change| (change.kind(), change.was(), change.now())).collect();
    assert_eq!(found, [(Narrowed, "ip_prefix", "network")]);
}

#[test]
fn other_edits_need_a_rebuild_both_ways() {
    let edits: [(_, _, Changes); _] = [
        ("a i32 not null", "a i32 desc not null", &[("a", Direction)]),
        ("a i32 nulls last", "a i32 nulls first", &[("a", NullPlacement)]),
        ("a i32 not null", "a i32 nulls first", &[("a", NullPlacement), ("a", Widened)]),
        ("a i32 not null", "a i64 not null", &[("a", Type)]),
        ("a i32 not null", "a u32 not null", &[("a", Type)]),
        ("a i64 not null", "a timestamp not null", &[("a", Type)]),
        ("a text not null", "a bytea not null", &[("a", Type)]),
        ("a bytes(4) not null", "a bytes not null", &[("a", Type)]),
        ("a list(i8, 2) not null", "a list(i8, 3) not null", &[("a", Type)]),
        ("a list(i8) not null", "a i8[] not null", &[("a", Type)]),
        ("a int4range not null", "a int8range not null", &[("a[]", Type)]),
        ("a ip_address(ipv4) not null", "a ip_address(ipv6) not null", &[("a", Type)]),
        ("a i8 not null", "a i8 not null, b i8 nulls last", &[("b", FieldAdded)]),
        ("a i8 not null, b i8 not null", "a i8 not null", &[("b", FieldRemoved)]),
        ("a i64 not null, b i64 not null", "b i64 not null, a i64 not null", &[("b", FieldMoved), ("a", FieldMoved)]),
        (
            "a i8 not null, b i8 not null",
            "b i8 not null, c i8 not null",
            &[("b", FieldMoved), ("c", FieldAdded), ("a", FieldRemoved)],
        ),
        ("prefix 'f', a i8 not null", "prefix 'g', a i8 not null", &[("", Prefix)]),
        ("a i8 not null", "a i8 prefix '/' not null", &[("a", Prefix)]),
        ("enum(A)", "enum(prefix 'e', A)", &[("", Prefix)]),
        ("enum(A)", "a enum(A) not null", &[("", Type)]),
        ("enum(A, B)", "enum(B, A)", &[("B", Rank), ("A", Rank)]),
        ("enum(A)", "enum(New, A)", &[("New", VariantAdded), ("A", Rank)]),
        ("enum(A, B)", "enum(A, C = 2)", &[("C", VariantAdded), ("B", VariantRemoved)]),
        ("enum(A)", "enum(A(x i8))", &[("A.x", FieldAdded)]),
        ("a list(record(x i8)) not null", "a list(record(x i8 desc)) not null", &[("a[].x", Direction)]),
        ("a text not null", "a text collate nopad_bin not null", &[("a", Collation)]),
        ("a text collate uca1400_ai_ci not null", "a text collate uca1400_as_ci not null", &[("a", Collation)]),
        ("a text collate bin not null", "a char(3) not null", &[("a", Collation)]),
        ("a token not null", "a token(producer 'glibc') not null", &[("a", TokenProducer)]),
        ("a token(version '1') not null", "a token(version '2') not null", &[("a", TokenProducer)]),
    ];
    assert_eq!(verdicts(&edits), edits.map(|_| (false, false)));
}

#[test]
fn what_only_a_file_records_counts_too() {
    let current = schema("a text collate 'icu:sv' not null");
    let edited = current.to_json().replace(r#""key_format": 1"#, r#""key_format": 2"#);
    let stored = Schema::from_json(&edited.replace(r#""collation_data": ""#, r#""collation_data": "old "#)).unwrap();
    assert_eq!(changes(&stored, &current), [(String::new(), KeyFormat), ("a".into(), CollationData)]);
    assert_eq!(current.check(&stored).unwrap_err().changes().len(), 2);
}

#[test]
fn the_error_lists_every_break_and_nothing_else() {
    let stored = schema("from text not null, delay i32 desc nulls last, number u32 not null");
    let current = schema("origin text not null, delay i32 nulls last, number u32(nonzero) not null, leg u8 not null");
    let error: Box<dyn std::error::Error + Send + Sync> = current.check(&stored).unwrap_err().into();
    assert_eq!(
        error.to_string(),
        "`delay`: was DESC, now ASC; rebuild the index\n\
         `number`: was u32, now u32(nonzero); rebuild the index\n\
         `leg`: was absent, now at position 4; rebuild the index"
    );
}
