//! The column list.

use crate::schema;
use schottky::{OrderedKey, types::*};
use schottky_schema::{Schema, TypeKind};

#[test]
fn names_of_one_type_record_the_same() {
    let synonyms: &[&[&str]] = &[
        &["bool", "BOOLEAN"],
        &["i16", "int2", "smallint"],
        &["i32", "int4", "Int", "INTEGER", "serial"],
        &["i64", "int8", "bigint"],
        &["f32", "float4", "real", "float(24)"],
        &["f64", "float8", "float", "float(25)", "double  precision"],
        &["decimal", "numeric"],
        &["decimal(10, 0)", "numeric(10)", "dec(10,0)"],
        &["varchar(20)", "character varying(20) collate \"C\""],
        &["char(3)", "character(3)", "varchar(3) collate bin nondeterministic"],
        &["text", "varchar", "character varying", "text collate \"C\"", "text COLLATE \"POSIX\""],
        &["text COLLATE \"bin\" NONDETERMINISTIC", "char", "character", "bpchar collate \"C\""],
        &["text COLLATE \"uca1400_ai_ci\"", "text collate utf8mb4_uca1400_ai_ci"],
        &["text COLLATE \"icu:sv-SE\"", "text collate 'icu:sv-se'", "text collate \"sv-SE-x-icu\""],
        &["bytes", "bytea"],
        &["time", "time(6) without time zone"],
        &["zoned_time", "timetz", "time with time zone"],
        &["timestamptz", "timestamp(6) with time zone"],
        &["timestamp(3)", "timestamp(3) without time zone"],
        &["bit_string", "bit", "varbit"],
        &["varbit(9)", "bit varying(9)"],
        &["ip_prefix", "inet"],
        &["network", "cidr"],
        &["i32[]", "int4[]", "integer[3][3]", "int array", "array(i32)"],
        &["range(timestamp)", "tsrange"],
        &["range(timestamptz)", "tstzrange"],
        &["multirange(decimal)", "nummultirange"],
        &["record(0 i32 NULLS LAST, 1 f64 NULLS LAST)", "record(int4,double precision)"],
    ];
    for names in synonyms {
        for name in *names {
            assert_eq!(schema(&format!("a {name} not null")).to_string(), format!("a {} NOT NULL", names[0]));
        }
    }
}

#[test]
fn a_list_and_a_derive_of_one_layout_have_one_fingerprint() {
    #[derive(OrderedKey)]
    #[key(prefix = b"o")]
    struct Order<'a> {
        r#type: &'a str,
        #[key(desc, nulls_first)]
        total: Option<Decimal>,
        sizes: Array<i32>,
        #[key(collate = "utf8mb4_bin", nondeterministic)]
        country: String,
        at: Timestamp,
        during: Range<Date>,
        pair: (Option<i32>, Option<String>),
        #[key(producer = "glibc", version = "2.36")]
        token: Token,
    }
    let listed = schema(
        "PREFIX 'o', type text not null, total numeric desc nulls first, sizes int4[] not null,
         country bpchar not null, at timestamptz not null, during daterange not null,
         pair record(int4, text) not null, token token(producer 'glibc' version '2.36') not null",
    );
    assert_eq!(Schema::of::<Order>().to_json().replace("  \"name\": \"Order\",\n", ""), listed.to_json());
    assert_eq!(Schema::of::<Order>().fingerprint(), listed.fingerprint());
}

#[test]
fn names_may_be_keywords_or_quoted() {
    let list = r#"compact i8 NOT NULL, recursive i8 NOT NULL, raw i8 NOT NULL, prefix text NOT NULL, enum time NOT NULL, "a ""b"", c" i8 NOT NULL, desc i8 DESC NOT NULL"#;
    assert_eq!(schema(list).to_string(), list);
    assert_eq!(schema(&format!("({list})")), schema(list));
}

#[test]
fn mistakes_are_named() {
    for (list, message) in [
        (" ", "the column list is empty"),
        ("a int4", "field `a`: a nullable column must say NULLS FIRST or NULLS LAST"),
        ("a", "field `a`: expected a type, found the end"),
        ("a usize not null", "field `a`: unknown type `usize`"),
        ("a record(b money) not null", "field `a.b`: unknown type `money`"),
        ("a i8 not null,", "expected a column's name, found the end"),
        ("a i8 not null)", "expected the end, found `)`"),
        ("a i8 not null b i8", "found `b`"),
        ("a i8 not null, a i8 not null", "two fields are named `a`"),
        ("a i8 asc desc not null", "the direction is stated twice"),
        ("a i8 collate bin not null", "COLLATE is for text, not for `i8`"),
        ("a text nondeterministic not null", "NONDETERMINISTIC needs a COLLATE"),
        ("a text collate uca1400_swedsh_ai_ci not null", "uca1400_swedish_ai_ci"),
        ("a char(2) collate uca1400_ai_ci not null", "not on `char(n)`"),
        ("a text(nonzero) not null", "`text` has no domain `nonzero`"),
        ("a numeric(0) not null", "field `a`: no such modifier"),
        ("a time(7) not null", "no such modifier"),
        ("a varchar(1, 2) not null", "`varchar` does not take these numbers"),
        ("a list(i8 nulls first) not null", "an element has no null placement"),
        ("a range(i8 desc) not null", "a range's bound has no direction"),
        ("a set(i8 null) not null", "a set's element cannot be NULL"),
        ("a map(i8 null, i8) not null", "a map's key cannot be NULL"),
        ("a i8 not null, compact", "COMPACT must be the first item"),
        ("compact, a i8 not null fixed", "field `a`: FIXED is for"),
        ("compact, a int4range not null fixed", "field `a`: FIXED is for"),
        ("a text not null raw", "RAW is for a compact key"),
        ("compact, a text not null raw, b i8 not null", "field `a`: RAW is for a last column"),
        ("compact, a text desc not null raw", "field `a`: RAW is for"),
        ("compact, a text nulls last raw", "field `a`: RAW is for"),
        ("compact, a token not null raw", "field `a`: RAW is for"),
        ("compact, a char(2) not null raw", "field `a`: RAW is for"),
        ("compact, enum(A(x text not null raw))", "field `A.x`: RAW is for"),
        ("recursive(T), recursive T as enum(A)", "a recursive type needs a compact key"),
        ("compact, a recursive(T) not null", "the recursive type `T` is not defined"),
        ("compact, a i8 not null, recursive T as enum(A)", "the key never holds it"),
        ("compact, recursive(T), recursive T as recursive(T)", "must be a record or an enum"),
        ("compact, recursive(T), recursive T as enum(A), recursive T as enum(A)", "two recursive types are named `T`"),
        ("enum(A = 1, B = 1)", "two variants have the rank 1"),
        ("\"a i8", "never closed"),
        ("a i8 \u{1b}[2J", "found `\\u001b`"),
    ] {
        let error = list.parse::<Schema>().unwrap_err().to_string();
        assert!(error.contains(message), "{list}: {error}");
    }
}

#[test]
fn a_program_can_read_the_fields() {
    let schema = schema(
        "compact, prefix 'k', at date prefix '/' desc nulls first fixed, tags list(bytes(2) desc, 3) not null,
         name text collate uca1400_ai_ci not null, path text not null raw",
    );
    let [at, tags, name, path] = schema.fields().collect::<Vec<_>>()[..] else { panic!("there are four fields") };
    assert_eq!((schema.key_type().kind(), schema.key_type().prefix()), (TypeKind::Record, &b"k"[..]));
    assert_eq!((at.name(), at.prefix(), at.order()), ("at", &b"/"[..], schottky::Order::DescNullsFirst));
    assert_eq!(
        [at, path].map(|field| [field.is_nullable(), field.is_fixed(), field.is_raw()]),
        [[true, true, false], [false, false, true]]
    );
    assert_eq!((tags.ty().to_string(), tags.ty().length()), ("list(bytes(2) DESC, 3)".into(), Some(3)));
    let tag = tags.ty().element().unwrap();
    assert_eq!(
        (&*tag.ty().kind().to_string(), tag.ty().length(), tag.order().is_descending()),
        ("bytes", Some(2), true)
    );
    assert_eq!(name.ty().collator().unwrap().name(), "uca1400_ai_ci");
}

#[test]
fn control_characters_print_escaped_and_read_back() {
    let original = schema("\"a\n\"\"\" token(producer '\u{14}\\''' version '\\n') not null");
    let printed = original.to_string();
    assert_eq!(printed, r#"E"a\n\""" token(PRODUCER E'\u0014\\''' VERSION '\n') NOT NULL"#);
    assert_eq!(schema(&printed), original);
}
