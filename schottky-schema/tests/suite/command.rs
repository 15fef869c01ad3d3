//! The real binary.

use crate::{FORMATS, schema};
use schottky_tests::{ORDERS, sql_order, vectors};
use serde_json::{Value, json};
use std::{
    fs,
    io::{BufRead, BufReader, Write},
    process::{Child, Command, Stdio},
    thread,
};

const FLIGHT: &str = "origin text not null, delay int4 desc nulls last";
const KEY: &str = "004a464b0000007ffffff3";
const ROW: &str = "{\"origin\":\"JFK\",\"delay\":12}\n";

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_schottky");

pub fn piped(command: &mut Command) -> Child {
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

fn spawn(arguments: &[&str]) -> Child {
    piped(Command::new(PROGRAM).args(arguments))
}

/// Writes `input`, and gives the exit status, standard output and standard error.
pub fn finish(mut child: Child, input: &[u8]) -> (i32, String, String) {
    let mut stdin = child.stdin.take().unwrap();
    let output = thread::scope(|scope| {
        // The command may stop before it has read everything.
        scope.spawn(move || stdin.write_all(input).is_ok());
        child.wait_with_output().unwrap()
    });
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    (output.status.code().unwrap(), stdout, stderr)
}

pub fn run(arguments: &[&str], input: impl AsRef<[u8]>) -> (i32, String, String) {
    finish(spawn(arguments), input.as_ref())
}

#[track_caller]
pub fn succeed(verb: &str, schema: &str, input: &str) -> String {
    let (status, stdout, stderr) = run(&[verb, "--schema", schema], input);
    assert_eq!((status, stderr.as_str()), (0, ""), "{schema}");
    stdout
}

#[test]
fn keys_sort_as_postgresql_ranks_their_values() {
    let cases: Vec<Value> = serde_json::from_str(include_str!("../../../tests/vectors/postgres/index.json")).unwrap();
    assert_eq!(cases.len(), 54);
    for ((case, order), format) in
        cases.iter().zip(ORDERS.into_iter().cycle()).flat_map(|pair| FORMATS.map(|format| (pair, format)))
    {
        let collation = match case["collation"].as_str() {
            None => String::new(),
            Some("C") => "collate \"C\"".into(),
            Some(tag) if case["deterministic"] == true => format!("collate \"icu:{tag}\""),
            Some(tag) => format!("collate \"icu:{tag}\" nondeterministic"),
        };
        let columns = format!("{format}v {} {collation} {order}", case["sql_type"].as_str().unwrap());
        let lines = vectors(&format!("postgres/{}.jsonl", case["case"].as_str().unwrap()));
        let rows: String = lines.iter().map(|line| format!("{}\n", json!([line["value"]]))).collect();
        let keys = succeed("encode", &columns, &rows);
        assert_eq!(succeed("encode", &columns, &succeed("decode", &columns, &keys)), keys, "{columns}");

        let ranks = lines.iter().map(|line| line["rank"].as_u64().filter(|_| !line["value"].is_null()));
        let mut ranked: Vec<_> = keys.lines().zip(ranks).collect();
        assert_eq!(ranked.len(), lines.len());
        ranked.sort();
        for pair in ranked.windows(2) {
            let expected = sql_order(pair[0].1, pair[1].1, order, |a, b| a.cmp(&b));
            assert_eq!(pair[0].0.cmp(pair[1].0), expected, "{columns}: {pair:?}");
        }
    }
}

#[test]
fn rows_come_as_arguments_or_as_untidy_lines() {
    let twice = format!("{KEY}\n{KEY}\n");
    assert_eq!(run(&["--schema", FLIGHT, "encode", r#"["JFK", 12]"#, ROW], "").1, twice);
    assert_eq!(
        succeed("encode", FLIGHT, "\u{feff}[\"JFK\",\"12\"]\r\n\r\n \n {\"delay\":12,\"origin\":\"JFK\"}"),
        twice
    );
    assert_eq!(succeed("encode", FLIGHT, ""), "");
}

#[test]
fn hex_is_taken_as_it_is_pasted() {
    let spaced = "00 4a 46 4b 00 00\t00 7FFFFFF3";
    let pasted = format!(
        "\u{feff}{KEY}\r\n\r\n0x{}\n \\x{KEY} \n{spaced}\n0x00 0x4a \\x46\\x4b 0X0000007ffffff3",
        KEY.to_uppercase()
    );
    assert_eq!(succeed("decode", FLIGHT, &pasted), ROW.repeat(5));
    assert_eq!(run(&["decode", "--schema", FLIGHT, "004a464b0000\r\n007ffffff3\r"], "").1, ROW);
}

#[test]
fn keys_are_taken_as_other_tools_print_them() {
    let forms = [
        r"b'\x00JFK\x00\x00\x00\x7f\xff\xff\xf3'",
        r#"b"\0JFK\0\0\0\x7f\xff\xff\xf3""#,
        r"\x00\x4a\x46\x4b\x00\x00\x00\x7f\xff\xff\xf3",
        r"\x00 \x4a \x46 \x4b \x00 \x00 \x00 \x7f \xff \xff \xf3",
        "0x004A464B0000007FFFFFF3 : 0x01",
        "0x004A464B0000007FFFFFF3 ==> 0x\nKeys in range: 1",
        "[0, 74, 70, 75, 0, 0, 0, 127, 255, 255, 243]",
        "[0 74 70 75 0 0 0 127 255 255 243]",
        "0,74,70,75,0,0,0,127,255,255,243",
        "[0x00, 0x4a, 0x46, 0x4b, 0x0, 0x0, 0x0, 0x7f, 0xff, 0xff, 0xf3]",
        "Key([00, 4a, 46, 4b, 00, 00, 00, 7f, ff, ff, f3])",
    ];
    assert_eq!(succeed("decode", FLIGHT, &forms.join("\n")), ROW.repeat(forms.len()));
    assert_eq!(succeed("decode", FLIGHT, r"b'\x002024\x00\x00\x01'"), "{\"origin\":\"2024\",\"delay\":null}\n");
    assert_eq!(run(&["decode", "--base64", "-s", FLIGHT], "AEpGSwAAAH////M=\n\"AEpGSwAAAH////M=\"").1, ROW.repeat(2));

    #[derive(schottky::OrderedKey)]
    struct Flight(String, #[key(desc, nulls_last)] Option<i32>);
    let typed = schottky::Key::from(&Flight("JFK".into(), Some(12)));
    assert_eq!(succeed("decode", FLIGHT, &format!("{typed:?}\n{typed}")), ROW.repeat(2));
}

#[test]
fn what_could_be_read_two_ways_is_refused_with_the_forms() {
    for text in [
        r"\x002024\x00\x00\x01",
        r"\x00 20\x00\x00\x01",
        r"\x00 \x00\x00\x01",
        r"0020\x00\x00\x01",
        "[00, 20, 00, 00, 01]",
        "[0, 256]",
        "AEpGSwAAAH////M=",
        r"b'\x00\040\x00\x00\x01'",
    ] {
        let (status, stdout, stderr) = run(&["decode", "--schema", FLIGHT, text], "");
        assert_eq!((status, &*stdout, stderr.contains("--base64")), (1, "", true), "{text}: {stderr}");
    }
}

#[test]
fn a_reply_of_etcdctl_gives_each_of_its_keys() {
    let decode = |input: &str| run(&["decode", "--base64", "--keep-going", "-s", FLIGHT], input);
    let header = r#""header":{"cluster_id":14841639068965178418,"revision":4,"raft_term":2}"#;
    let rows = ["AEpGSwAAAH////M=", "Zm9v", "AEpGSwAAAH////M="]
        .map(|key| format!(r#"{{"key":"{key}","create_revision":2,"version":1,"value":"YmFy"}}"#));
    let (status, stdout, stderr) = decode(&format!(r#"{{{header},"kvs":[{}],"count":3}}"#, rows.join(",")));
    assert_eq!((status, stdout), (1, ROW.repeat(2)));
    assert!(stderr.starts_with("schottky: line 1, key 2: field `origin`") && stderr.lines().count() == 1, "{stderr}");
    assert_eq!(decode(&format!("{{{header}}}")), (0, String::new(), String::new()));
    for other in ["{", &rows[0], &format!(r#"{{{header},"kvs":[{{}}]}}"#)] {
        assert!(decode(other).2.contains("not a whole reply of `etcdctl get -w json`"), "{other}");
    }
}

#[test]
fn a_blank_line_is_the_empty_key_where_there_is_one() {
    let (columns, rows) = ("compact, path text not null raw", "{\"path\":\"\"}\n{\"path\":\"a\"}\n");
    assert_eq!(succeed("encode", columns, rows), "\n61\n");
    assert_eq!(succeed("decode", columns, "\n61\n"), rows);
    assert_eq!(succeed("decode", columns, "0x : 0x01\n[]\nb''\n\\x\n0x"), "{\"path\":\"\"}\n".repeat(5));
}

#[test]
fn it_can_report_bad_lines_and_go_on() {
    let input = format!("{KEY}\nff\n{}\n{KEY}\n", "0".repeat(17 << 20));
    let (status, stdout, stderr) = run(&["decode", "--keep-going", "--schema", FLIGHT], input);
    assert_eq!((status, stdout), (1, ROW.repeat(2)));
    assert!(stderr.lines().map(|line| &line[..17]).eq(["schottky: line 2:", "schottky: line 3:"]), "{stderr}");
}

#[test]
fn a_newline_in_an_argument_is_escaped() {
    assert_eq!(run(&["check", "a\nb.json", FLIGHT], "").2.lines().count(), 1);
    assert!(run(&["a\nb"], "").2.contains(r"a\nb"));
}

#[test]
fn a_bad_line_is_named_after_the_good_ones_are_out() {
    let long = "0".repeat((16 << 20) + 1);
    for (verb, bad, message) in [
        ("encode", &b"[\"JFK\", 1.5]"[..], "field `delay`: "),
        ("encode", b"[\"JFK\", 12", "not JSON: "),
        ("encode", b"[\"\xff\", 12]", "the input must be UTF-8"),
        (
            "decode",
            b"004a464b000002",
            "field `delay`, at byte 6: the tag is neither that of a value nor this field's tag for NULL",
        ),
        ("decode", b"004", "an odd number of hex digits"),
        ("decode", b"0 04a", "an odd number of hex digits"),
        ("decode", b"004a464b0000\r01", "a carriage return stands inside the key"),
        ("decode", b"00\x1b[2J", "'\\u{1b}' is not a hex digit"),
        ("decode", long.as_bytes(), "the line is longer than 16777216 bytes"),
    ] {
        let key = format!("{KEY}\n");
        let (good, answer) = if verb == "encode" { (ROW, &*key) } else { (&*key, ROW) };
        let input = [good.as_bytes(), b"\n", bad, b"\n", good.as_bytes()].concat();
        let (status, stdout, stderr) = run(&[verb, "--schema", FLIGHT], input);
        assert_eq!((status, stdout.as_str()), (1, answer));
        assert!(stderr.starts_with(&format!("schottky: line 3: {message}")), "{stderr}");
    }
}

#[test]
fn control_characters_never_come_out_raw() {
    let nasty = "\u{1b}[2J\u{7f}\u{9b}\u{202e}\u{2066}\r\u{7}";
    let (columns, row) = (format!("\"{nasty}\" text not null"), json!([nasty]).to_string());
    let key = succeed("encode", &columns, &row);
    for arguments in [
        &["decode", "--schema", &columns, &key][..],
        &["explain", "--schema", &columns, &key],
        &["explain", "--schema", &columns, "02"],
        &["encode", "--schema", "a date not null", &row],
        &["encode", "--schema", &columns, &json!({ nasty.repeat(2): 1 }).to_string()],
        &["check", &columns, "a token(producer '\u{1b}') not null"],
        &["check", "\u{1b}.json", FLIGHT],
        &[nasty],
    ] {
        let (_, stdout, stderr) = run(arguments, "");
        let printed = stdout + &stderr;
        assert!(!printed.is_empty() && printed.bytes().all(|byte| matches!(byte, b'\n' | b' '..=b'~')), "{printed:?}");
    }
}

#[test]
fn explain_shows_a_damaged_key_and_fails() {
    let (status, stdout, stderr) = run(&["explain", "--schema", FLIGHT, "004a464b0000027f"], "");
    assert_eq!(stdout, crate::coder(FLIGHT).explain(b"\0JFK\0\0\x02\x7f").to_string());
    assert_eq!((status, stderr.contains("argument 1: field `delay`, at byte 6")), (1, true));
}

#[test]
fn explain_takes_a_prefix_and_a_bound() {
    let tables = succeed("explain", FLIGHT, "004a464b0000\n004a464b0001");
    assert!(tables.contains("delay   end ") && tables.contains("origin  bound "), "{tables}");
}

#[test]
fn check_exits_by_its_verdict() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("my flight");
    fs::write(&path, schema(FLIGHT).to_json()).unwrap();
    let check = |new: &str| run(&["check", path.to_str().unwrap(), new], "");
    let verdict = |status, stdout: &str| (status, format!("{stdout}\n"), String::new());

    assert_eq!(check(FLIGHT), verdict(0, "no changes; stored keys stay valid"));
    let (status, stdout, _) = check(&FLIGHT.replace("delay", "late"));
    assert_eq!((status, stdout.contains("if this is a rename, add") && stdout.contains("--renamed")), (1, true));
    let renamed = |old, new, rename| run(&["check", old, new, "--renamed", rename], "").0;
    let (old, new) = ("enum(A(x list(record(a u8))), B(a u8))", "enum(A(x list(record(b u8))), B(b u8))");
    assert_eq!(["a=b", "B.a=B.b", "c=b", "a=c", "a"].map(|rename| renamed(old, new, rename)), [0, 1, 1, 2, 2]);
    assert_eq!(run(&["check", old, new, "--renamed", "a=B.b", "--renamed", "A.x[].a=A.x[].b"], "").0, 0);
    assert_eq!(check(&FLIGHT.replace("desc", "asc")), verdict(1, "`delay`: was DESC, now ASC; rebuild the index"));
    for (broken, message) in [
        ("no such.json", "schema file `no such.json`: "),
        ("a money", "unknown type `money`"),
        ("", "the schema is empty"),
    ] {
        let (status, stdout, stderr) = check(broken);
        assert_eq!((status, stdout.as_str(), stderr.contains(message)), (2, "", true), "{stderr}");
    }
    assert_eq!(run(&["decode", KEY], "").0, 2);
}

#[test]
fn it_answers_each_line_at_once_and_ends_quietly_on_a_closed_pipe() {
    let mut child = spawn(&["encode", "--schema", FLIGHT]);
    child.stdin.as_mut().unwrap().write_all(ROW.as_bytes()).unwrap();
    let answer = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    assert_eq!(answer, KEY);
    assert_eq!(finish(child, ROW.repeat(10_000).as_bytes()), (0, String::new(), String::new()));
}
