//! Whether the changelog announces that an item has gone or changed.

use crate::{list::impl_subject, pieces};
use std::collections::HashSet;

/// For each entry under "Breaks" in the newest release, the words of its `code`.
pub struct Breaks<'t>(Vec<HashSet<&'t str>>);

impl<'t> Breaks<'t> {
    pub fn of(changelog: &'t str) -> Self {
        let newest = changelog.split("\n## ").nth(1).unwrap_or_default();
        let breaks = newest.split("\n### ").filter(|section| section.starts_with("Breaks"));
        let words = |entry: &'t str| {
            let code = entry.split('`').skip(1).step_by(2);
            code.flat_map(|code| code.split(|c: char| !c.is_alphanumeric() && !"_-".contains(c))).collect()
        };
        Self(breaks.flat_map(|section| section.split("\n- ")).map(words).collect())
    }

    /// Whether one entry has all the names of `item`.
    pub fn name(&self, item: &str) -> bool {
        let names = names(item);
        !names.is_empty() && self.0.iter().any(|words| names.iter().all(|name| words.contains(name)))
    }
}

/// `text` without what lies between angle brackets.
fn without_generics(text: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0;
    pieces(text).filter_map(move |(word, after)| {
        let is_outside = depth == 0;
        depth += i32::from(after == "<") - i32::from(after == ">" && depth > 0);
        is_outside.then_some(word)
    })
}

/// A feature's name; an impl's trait and type; or an item's name, with the type or trait that it belongs to.
fn names(item: &str) -> Vec<&str> {
    fn last(path: &str) -> &str {
        path.trim_end_matches(':').rsplit("::").next().unwrap_or(path)
    }
    if let Some(feature) = item.strip_prefix("feature ") {
        return vec![feature];
    }
    if let Some(subject) = impl_subject(item) {
        return without_generics(subject).filter(|word| word.contains("::")).map(last).collect();
    }
    // Generics split a member's path, as in `schottky::Key<K>::decode`.
    let mut words = without_generics(item).skip_while(|word| !word.contains("::"));
    let parts = words.next().into_iter().chain(words.next().filter(|word| word.starts_with("::")));
    let parts = Vec::from_iter(parts.flat_map(|path| path.trim_matches(':').split("::")));
    let first = parts.iter().position(|part| part.starts_with(char::is_uppercase));
    parts[first.unwrap_or(parts.len().saturating_sub(1))..].to_vec()
}

#[test]
fn one_entry_among_the_newest_breaks_must_have_all_of_an_items_names() {
    let breaks = Breaks::of(
        "# Changes\n\n## 2\n\n### Breaks\n\n- `Query::after` takes a key.\n- `Key<K>` is no `redb::Value`, nor Borrow.\n\
         - `heed-scan`, `scan` and `Store` go.\n\n### Additions\n\n- `Query::before`\n\n## 1\n\n### Breaks\n\n- `Query::or`\n",
    );
    for (item, is_named) in [
        ("pub fn a::query::Query<K>::after(&self, &[u8]) -> Self", true),
        ("pub fn a::query::Query<K>::before(&self, &[u8]) -> Self", false),
        ("pub fn a::query::Query<K>::or(self, Self) -> Self", false),
        ("pub fn a::KeyRange::after(&self, &[u8]) -> Self", false),
        ("pub fn a::Query<K>::scan<S: a::Store<K>>(&self, S)", false),
        ("pub fn a::query::scan<S: a::Other<K>>(S)", true),
        ("impl<K: a::B> redb::types::Value for a::Key<K> where K: a::C", true),
        ("impl<K> redb::types::Value for a::Key<K> { type a::Key<K>::SelfType<'a> = a::Other }", true),
        ("impl<K> core::borrow::Borrow<[u8]> for a::Key<K>", false),
        ("implement a::query::Store with next, open", true),
        ("feature heed-scan", true),
        ("feature heed", false),
    ] {
        assert_eq!(breaks.name(item), is_named, "{item}");
    }
}
