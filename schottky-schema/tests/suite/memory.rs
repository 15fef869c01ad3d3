//! The command answers or refuses the longest lines in 256 MB.

use crate::{
    FORMATS,
    command::{PROGRAM, finish, piped},
};
use std::process::Command;

const LINE_LEN: usize = (16 << 20) - 64;

/// The address space is what is capped, which is more than the memory in use.
fn encode_capped(format: &str, ty: &str, row: &str) -> (i32, String, String) {
    let columns = format!("{format}x {ty} not null");
    let capped = ["-c", "ulimit -v 250000 && exec \"$@\"", "sh", PROGRAM, "encode", "--schema", &columns];
    finish(piped(Command::new("sh").args(capped)), row.as_bytes())
}

#[track_caller]
fn assert_refused(format: &str, ty: &str, row: &str, cause: &str) {
    let (status, _, stderr) = encode_capped(format, ty, row);
    assert_eq!((status, stderr.contains(cause)), (1, true), "{format}{ty}: {stderr}");
}

fn repeated(item: &str, count: usize) -> String {
    vec![item; count].join(",")
}

#[test]
fn a_line_of_zeros_is_refused_as_too_long_a_key() {
    let (zeros, cause) = (repeated("0", LINE_LEN / 2), "longer than the limit of 4194304");
    for format in FORMATS {
        assert_refused(format, "list(i8)", &format!("[[{zeros}]]"), cause);
        assert_refused(format, "list(i8)", &format!("[\"{{{zeros}}}\"]"), cause);
    }
}

#[test]
fn a_multirange_is_held_whole_so_its_ranges_are_counted() {
    let row = |range, count| format!("[\"{{{}}}\"]", repeated(range, count));
    let (format, most) = ("compact, ", 1 << 19);
    assert_eq!(encode_capped(format, "int4multirange", &row("empty", most)), (0, "00\n".into(), String::new()));
    for range in ["EMPTY", "(,)"] {
        assert_refused(format, "int4multirange", &row(range, most + 1), "at most 524288 ranges");
    }
}

#[test]
fn text_inside_text_is_not_copied_without_end() {
    let innermost = format!("{{{}}}", " ".repeat(12 << 20));
    let text = (0..2).fold(innermost, |text, _| format!("{{{text:?}}}"));
    assert_refused("", "list(list(list(i8)))", &format!("[{text:?}]"), "write them as JSON");
}
