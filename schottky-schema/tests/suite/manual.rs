//! The sessions in docs/command.md are what a terminal shows.

use crate::command::{PROGRAM, finish, piped};
use std::process::Command;

#[test]
fn each_command_of_the_manual_prints_what_follows_it() {
    let blocks = include_str!("../../../docs/command.md").split("```").filter(|block| block.starts_with("sh\n$ "));
    let (mut script, mut shown) = (String::from("exec 2>&1; schottky() { \"$PROGRAM\" \"$@\"; }\n"), String::new());
    for line in blocks.flat_map(|block| block.split_inclusive('\n').skip(1)) {
        match line.strip_prefix("$ ") {
            Some(command) => script += command,
            None => shown += line,
        }
    }
    assert!(shown.contains("offset"), "no session was found");
    let (_, printed, _) = finish(piped(Command::new("sh").args(["-c", &script]).env("PROGRAM", PROGRAM)), b"");
    assert_eq!(printed, shown);
}
