//! Each kind of edit, allowed and refused.

use crate::{FORMATS, schema};
use schottky::OrderedKey;
use schottky_schema::{ChangeKind, ChangeKind::*, Schema};

pub type Changes = &'static [(&'static str, ChangeKind)];

fn changes(old: &Schema, new: &Schema) -> Vec<(String, ChangeKind)> {
    new.changes_since(old).iter().map(|change| (change.path().into(), change.kind())).collect()
}

/// Checks the edits, and gives for each whether `check` passes forwards and backwards.
pub fn verdicts(format: &str, edits: &[(&str, &str, Changes)]) -> Vec<(bool, bool)> {
    let verdict = |&(old, new, expected): &(&str, &str, Changes)| {
        let (old, new) = (schema(&format!("{format}{old}")), schema(&format!("{format}{new}")));
        let expected: Vec<_> = expected.iter().map(|&(path, kind)| (path.to_owned(), kind)).collect();
        assert_eq!(changes(&old, &new), expected, "{old} -> {new}");
        assert_ne!(old.fingerprint(), new.fingerprint());
        (new.check(&old).is_ok(), old.check(&new).is_ok())
    };
    edits.iter().map(verdict).collect()
}

#[test]
fn a_new_name_in_an_old_place_is_refused() {
    let edits: [(_, _, Changes); _] = [
        ("enum(Active, Deleted = 2)", "enum(Active, Admin = 2)", &[("Admin", Replaced)]),
        (
            "from u8 not null, to u8 not null",
            "to_id u8 not null, from_id u8 not null",
            &[("to_id", Replaced), ("from_id", Replaced)],
        ),
        ("a record(i32) not null", "a record(x i32) not null", &[("a.x", Replaced)]),
        ("a u8 not null", "b u8 not null was c", &[("b", Replaced)]),
        ("enum(A, B)", "enum(A, C = 2 was B)", &[("C", Rank), ("C", Renamed)]),
        (
            "from u8 not null, to u8 not null",
            "to_id u8 was to not null, from_id u8 was from not null",
            &[("to_id", FieldMoved), ("to_id", Renamed), ("from_id", FieldMoved), ("from_id", Renamed)],
        ),
    ];
    FORMATS.iter().for_each(|format| assert_eq!(verdicts(format, &edits), edits.map(|_| (false, false))));
    assert_eq!(
        schema("enum(Admin)").check(&schema("enum(Deleted)")).unwrap_err().to_string(),
        "`Admin`: was named `Deleted`, now named `Admin`; if this is a rename, add `#[key(was = \"Deleted\")]` or \
         `WAS \"Deleted\"`; otherwise rebuild the index"
    );
}

#[test]
fn a_declared_rename_is_safe() {
    let edits: [(_, _, Changes); _] = [
        ("a i64 not null, b i64 not null", "a i64 not null, c i64 was z not null WAS b", &[("c", Renamed)]),
        (
            "a record(i32, y i32) not null",
            "a record(x i32 was 0, i32 was y) not null",
            &[("a.x", Renamed), ("a.1", Renamed)],
        ),
        ("enum(A, B(x i8))", "enum(A, C was B (y i8 was \"x\"))", &[("C", Renamed), ("C.y", Renamed)]),
        ("enum(A = 4 (i8))", "enum(B = 4 (i8) was A)", &[("B", Renamed)]),
        ("enum(A)", "enum(B was A, A)", &[("B", Renamed), ("A", VariantAdded)]),
    ];
    FORMATS.iter().for_each(|format| assert_eq!(verdicts(format, &edits), edits.map(|_| (true, false))));
}

#[test]
fn was_is_no_part_of_the_record() {
    #[derive(OrderedKey)]
    enum State {
        Active {
            #[key(was = "r#type")]
            kind: u8,
        },
        #[key(was = "Deleted", was = "Gone")]
        Removed,
    }
    let (current, plain) = (Schema::of::<State>(), schema("enum(Active(kind u8 not null), Removed)"));
    for name in ["Deleted", "Gone", "Removed"] {
        current.check(&schema(&format!("enum(Active(type u8 not null), {name})"))).unwrap();
    }
    assert_eq!(
        (&current, current.fingerprint(), current.to_string()),
        (&plain, plain.fingerprint(), plain.to_string())
    );
    assert!(!current.to_json().contains("Gone"));
}

#[test]
fn some_edits_are_safe_in_one_format_only() {
    let in_format_1: [(_, _, Changes); _] = [
        ("a i32 not null", "a i32 nulls last", &[("a", Widened)]),
        ("a list(i8 not null, 3) not null", "a list(i8, 3) not null", &[("a[]", Widened)]),
        ("a map(i8, i8 not null) not null", "a map(i8, i8) not null", &[("a[].1", Widened)]),
        ("a list(i32, 3) not null", "a list(i32) not null", &[("a", Widened)]),
    ];
    let in_compact: [(_, _, Changes); _] = [
        ("a i16 not null", "a i128 not null", &[("a", Widened)]),
        ("a u32(nonzero) desc nulls first", "a u64 desc nulls first", &[("a", Widened)]),
        ("a int4range[] not null", "a int8range[] not null", &[("a[][]", Widened)]),
        ("a set(u16) not null", "a set(u32) not null", &[("a[]", Widened)]),
    ];
    for (edits, [safe_in, unsafe_in]) in [(in_format_1, FORMATS), (in_compact, [FORMATS[1], FORMATS[0]])] {
        assert_eq!(verdicts(safe_in, &edits), edits.map(|_| (true, false)));
        for (old, new, _) in edits {
            assert!(
                schema(&format!("{unsafe_in}{new}")).check(&schema(&format!("{unsafe_in}{old}"))).is_err(),
                "{new}"
            );
        }
    }
}

#[test]
fn each_format_has_edits_of_its_own_that_need_a_rebuild() {
    let in_format_1: [(_, _, Changes); _] = [
        ("a i32 not null", "a i32 nulls first not null", &[("a", NullPlacement)]),
        ("a i32 nulls first not null", "compact, a i32 nulls first not null", &[("", KeyFormat)]),
    ];
    assert_eq!(verdicts("", &in_format_1), in_format_1.map(|_| (false, false)));
    let in_compact: [(_, _, Changes); _] = [
        ("a i32 not null", "a i32 nulls last", &[("a", Nullability)]),
        ("a i32 nulls first not null", "a i32 nulls first", &[("a", Nullability)]),
        ("a i32 not null", "a i32 not null fixed", &[("a", Fixed)]),
        ("a i32 not null fixed", "a i64 not null fixed", &[("a", Type)]),
        ("a u8 not null", "a u16 not null", &[("a", Type)]),
        ("a u32 not null", "a i64 not null", &[("a", Type)]),
        ("a u32 not null", "a u64(nonzero) not null", &[("a", Type)]),
        ("a text not null", "a text not null raw", &[("a", Raw)]),
    ];
    assert_eq!(verdicts("compact, ", &in_compact), in_compact.map(|_| (false, false)));
}

#[test]
fn widening_passes_and_narrowing_fails() {
    let edits: [(_, _, Changes); _] = [
        ("a set(i32) not null", "a list(i32 not null) not null", &[("a", Widened)]),
        ("a map(i8, i8) not null", "a list(record(i8 not null, i8) not null) not null", &[("a", Widened)]),
        ("a u32(nonzero) not null", "a u32 not null", &[("a", Widened)]),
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
    FORMATS.iter().for_each(|format| assert_eq!(verdicts(format, &edits), edits.map(|_| (true, false))));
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
        ("a list(i8) not null", "a list(i8 desc) not null", &[("a[]", Direction)]),
        ("a set(record(i8 not null, i8)) not null", "a map(i8, i8) not null", &[("a", Type)]),
        ("a i32 not null", "a u32 not null", &[("a", Type)]),
        ("a i64 not null", "a timestamp not null", &[("a", Type)]),
        ("a text not null", "a bytea not null", &[("a", Type)]),
        ("a bytes(4) not null", "a bytes not null", &[("a", Type)]),
        ("a list(i8, 2) not null", "a list(i8, 3) not null", &[("a", Type)]),
        ("a list(i8) not null", "a i8[] not null", &[("a", Type)]),
        ("a int4range not null", "a daterange not null", &[("a[]", Type)]),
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
    FORMATS.iter().for_each(|format| assert_eq!(verdicts(format, &edits), edits.map(|_| (false, false))));
}

#[test]
fn what_only_a_file_records_counts_too() {
    let current = schema("a text collate 'icu:sv' not null");
    let edited = current.to_json().replace(r#""key_format": 1"#, r#""key_format": 3"#);
    let stored = Schema::from_json(&edited.replace(r#""collation_data": ""#, r#""collation_data": "old "#)).unwrap();
    assert_eq!(changes(&stored, &current), [(String::new(), KeyFormat), ("a".into(), CollationData)]);
    assert_eq!(current.check(&stored).unwrap_err().changes().len(), 2);
}

#[test]
fn the_error_lists_every_break_and_nothing_else() {
    let stored = schema("from text not null, delay i32 desc nulls last, number u32 not null");
    let current =
        schema("origin text not null was from, delay i32 nulls last, number u32(nonzero) not null, leg u8 not null");
    let error: Box<dyn std::error::Error + Send + Sync> = current.check(&stored).unwrap_err().into();
    assert_eq!(
        error.to_string(),
        "`delay`: was DESC, now ASC; rebuild the index\n\
         `number`: was u32, now u32(nonzero); rebuild the index\n\
         `leg`: was absent, now at position 4; rebuild the index"
    );
}
