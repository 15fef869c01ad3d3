//! The `documents` example.

use super::programs::{assert_refuses, example, output};
use std::{fs, process::Command};
use tempfile::NamedTempFile;

/// In the order that the example promises.
const VALUES: [&str; 22] = [
    "null",
    "false",
    "true",
    "-3",
    "-2.5",
    "1",
    "1152921504606846976.0",
    "1152921504606846977",
    "100000000000000000000000000000",
    "100000000000000000000000000001",
    r#""""#,
    r#""a""#,
    "[]",
    "[1]",
    "[1.0, null]",
    "[1, [2]]",
    "[10]",
    r#"["a", 1]"#,
    r#"["ab"]"#,
    "[[1]]",
    "{}",
    r#"{"a": [1]}"#,
];

fn lines<'a>(values: impl IntoIterator<Item = &'a &'a str>) -> String {
    values.into_iter().map(|value| format!("{{\"place\": {value}}}\n")).collect()
}

fn documents_in(file: &NamedTempFile, contents: &str) -> Command {
    fs::write(file, contents).unwrap();
    let mut command = example("documents");
    command.arg(file.path());
    command
}

#[test]
fn values_of_every_kind_are_in_one_order_and_arrays_are_found_by_their_start() {
    let file = NamedTempFile::new().unwrap();
    let untidy = format!("\u{feff}{{}}\n\n{}", lines(VALUES.iter().rev())).replace('\n', "\r\n");
    assert_eq!(output(&mut documents_in(&file, &untidy)), lines(&VALUES));
    for (start, found) in [("[]", 12..20), ("[1]", 13..16), ("[1, [2]]", 15..16), (r#"["a"]"#, 17..18), ("[[]]", 0..0)]
    {
        assert_eq!(output(documents_in(&file, &untidy).args(["--starts-with", start])), lines(&VALUES[found]));
    }
}

#[test]
fn the_sample_has_four_places_in_europe() {
    let printed = output(example("documents").args(["--starts-with", r#"["europe"]"#]));
    let names: Vec<_> = printed.lines().map(|line| line.split('"').nth(3).unwrap()).collect();
    assert_eq!(names, ["region", "route", "bridge", "harbour"]);
}

#[test]
fn bad_input_is_named() {
    let file = NamedTempFile::new().unwrap();
    assert_refuses(&mut documents_in(&file, "{}\n{\"place\": }"), "cannot read line 2");
    assert_refuses(&mut documents_in(&file, "[1]"), "line 1 is not a JSON object");
    assert_refuses(&mut documents_in(&file, &"[".repeat(100_000)), "recursion limit");
    assert_refuses(example("documents").args(["--field", "plaec"]), "no document has the field");
    assert_refuses(example("documents").args(["--starts-with", "1"]), "takes an array");
}
