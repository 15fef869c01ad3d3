//! Lists a crate's public items, and compares two such lists.

mod essence;
mod list;

use essence::essence;
use std::{collections::HashSet, fs};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let lines = match &arguments[..] {
        [verb, json] if verb == "list" => list::items(json)?,
        [verb, first, second] if verb == "only-in-first" => {
            let others: HashSet<_> = fs::read_to_string(second)?.lines().map(essence).collect();
            fs::read_to_string(first)?.lines().filter(|line| !others.contains(&essence(line))).map(Into::into).collect()
        }
        _ => return Err("usage: public-api-list (list RUSTDOC_JSON | only-in-first LIST LIST)".into()),
    };
    lines.iter().for_each(|line| println!("{line}"));
    Ok(())
}

/// The text in pieces: each is a path or a word, perhaps empty, and the one character after it.
fn pieces(text: &str) -> impl Iterator<Item = (&str, &str)> {
    let is_in_path = |c: char| c.is_alphanumeric() || c == '_' || c == ':';
    text.split_inclusive(move |c| !is_in_path(c))
        .map(move |piece| piece.split_at(piece.len() - piece.trim_start_matches(is_in_path).len()))
}
