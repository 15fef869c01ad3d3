//! Lists a crate's public items, and finds those of a release that have gone without a word in the changelog.

mod changelog;
mod essence;
mod list;
mod rustdoc;

use changelog::Breaks;
use essence::essence;
use list::impl_subject;
use rustdoc::Crate;
use std::{collections::HashSet, fs::read_to_string};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let lines = match &arguments[..] {
        [verb, json, others @ ..] if verb == "list" => {
            list::items(&Crate::read(json)?, &others.iter().map(|json| Crate::read(json)).collect::<Result<Vec<_>>>()?)
        }
        [verb, released, current, changelog] if verb == "unannounced" => {
            let (changelog, mut gone) =
                (read_to_string(changelog)?, gone(&read_to_string(released)?, &read_to_string(current)?));
            let breaks = Breaks::of(&changelog);
            gone.retain(|item| !breaks.name(item));
            gone
        }
        _ => {
            return Err(
                "usage: public-api-list (list JSON [JSON OF A DEPENDENCY].. | unannounced LIST LIST CHANGELOG)".into(),
            );
        }
    };
    lines.iter().for_each(|line| println!("{line}"));
    Ok(())
}

/// The trait of an `implement` line, and the items that it requires.
fn requirements(line: &str) -> Option<(&str, HashSet<&str>)> {
    let (name, items) = line.strip_prefix("implement ")?.split_once(" with")?;
    Some((name, items.split([',', ' ']).filter(|item| !item.is_empty()).collect()))
}

/// The items of `released` that a program could use, and cannot in `current`.
fn gone(released: &str, current: &str) -> Vec<String> {
    let essences: HashSet<_> = current.lines().map(essence).collect();
    let subjects: HashSet<_> = current.lines().filter_map(impl_subject).collect();
    let open_traits = Vec::from_iter(current.lines().filter_map(requirements));
    let is_kept = |line: &str| {
        essences.contains(&essence(line))
            // A bound on a hidden type is one that no program could write, so only the trait and the type count.
            || line.contains(" = _") && impl_subject(line).is_some_and(|subject| subjects.contains(subject))
            || requirements(line).is_some_and(|(name, was)| open_traits.iter().any(|(open, now)| *open == name && now.is_subset(&was)))
    };
    released.lines().filter(|line| !is_kept(line)).map(Into::into).collect()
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
    assert!(gone(&hidden, &shown).is_empty());
    assert_eq!(gone(&shown, &hidden), [&*shown]);
    assert_eq!(gone(&hidden, "impl<S> From<S> for a::Other"), [&*hidden]);
}

#[test]
fn a_trait_may_ask_less_of_its_impls_and_not_more() {
    let released = "implement a::Store with next, open";
    assert!(gone(released, "implement a::Store with open").is_empty());
    for current in ["implement a::Store with close, next, open", "implement a::Other with next, open", ""] {
        assert_eq!(gone(released, current), [released]);
    }
}
