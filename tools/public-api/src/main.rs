//! Lists a crate's public items, and compares two such lists.

mod essence;
mod list;

use essence::essence;
use list::impl_subject;
use std::{collections::HashSet, fs};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let lines = match &arguments[..] {
        [verb, json] if verb == "list" => list::items(json)?,
        [verb, first, second] if verb == "only-in-first" => {
            only_in_first(&fs::read_to_string(first)?, &fs::read_to_string(second)?)
        }
        _ => return Err("usage: public-api-list (list RUSTDOC_JSON | only-in-first LIST LIST)".into()),
    };
    lines.iter().for_each(|line| println!("{line}"));
    Ok(())
}

/// A bound on a hidden type is one that no program could write, so of such an impl only the trait and the type count.
fn only_in_first(first: &str, second: &str) -> Vec<String> {
    let essences: HashSet<_> = second.lines().map(essence).collect();
    let subjects: HashSet<_> = second.lines().filter_map(impl_subject).collect();
    let is_in_second = |line: &str| {
        essences.contains(&essence(line))
            || line.contains(" = _") && impl_subject(line).is_some_and(|subject| subjects.contains(subject))
    };
    first.lines().filter(|line| !is_in_second(line)).map(Into::into).collect()
}

/// The text in pieces: each is a path or a word, perhaps empty, and the one character after it.
fn pieces(text: &str) -> impl Iterator<Item = (&str, &str)> {
    let is_in_path = |c: char| c.is_alphanumeric() || c == '_' || c == ':';
    text.split_inclusive(move |c| !is_in_path(c))
        .map(move |piece| piece.split_at(piece.len() - piece.trim_start_matches(is_in_path).len()))
}

#[test]
fn a_hidden_type_may_come_into_view_and_not_go_out_of_it() {
    let [hidden, shown] =
        ["_<K>", "a::Prefix<K>"].map(|to| format!("impl<K, S: Deref<Target = {to}>> From<S> for a::R"));
    assert!(only_in_first(&hidden, &shown).is_empty());
    assert_eq!(only_in_first(&shown, &hidden), [&*shown]);
    assert_eq!(only_in_first(&hidden, "impl<S> From<S> for a::Other"), [&*hidden]);
}
