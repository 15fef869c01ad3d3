//! The public items in a file of rustdoc JSON, with `_` for each hidden name, since those are free to change.

use crate::pieces;
use std::collections::HashSet;

/// The paths of the modules, types and traits that rustdoc shows.
struct Shown(HashSet<String>);

impl Shown {
    fn among(items: &[String]) -> Self {
        let declared = |item: &String| {
            let kinds = ["pub mod ", "pub struct ", "pub enum ", "pub union ", "pub trait ", "pub type "];
            let (path, _) = pieces(kinds.iter().find_map(|kind| item.split_once(kind))?.1).next()?;
            Some(path.trim_end_matches(':').to_owned())
        };
        Self(items.iter().filter_map(declared).collect())
    }

    /// Whether the path leads to a shown item, to a member of one, or to a function or constant of a shown module.
    fn has(&self, path: &str) -> bool {
        let path = path.trim_end_matches(':');
        let parents = path.rmatch_indices("::").map(|(end, _)| &path[..end]).enumerate();
        let is_type = |path: &str| path.contains(char::is_uppercase);
        let is_value = !path.rsplit("::").next().is_some_and(|name| is_type(name) && name != name.to_uppercase());
        self.0.contains(path)
            || parents
                .into_iter()
                .any(|(up, parent)| self.0.contains(parent) && (is_type(parent) || up == 0 && is_value))
    }

    fn without_hidden(&self, text: &str) -> String {
        let hide = |(word, after): (&str, &str)| match word.find("schottky") {
            Some(start) if word.contains("::") && !self.has(&word[start..]) => format!("{}_{after}", &word[..start]),
            _ => format!("{word}{after}"),
        };
        pieces(text).map(hide).collect()
    }
}

/// The trait and the type of an impl, without its bounds.
pub fn impl_subject(item: &str) -> Option<&str> {
    let mut depth = 0;
    let after_generics = |c| {
        depth += i32::from(c == '<') - i32::from(c == '>');
        c == ' ' && depth == 0
    };
    item.strip_prefix("impl")?.split_once(after_generics)?.1.split(" where ").next()
}

/// The compiler's own impls. That a type is not `Send` or not `Sync` is kept, so that it is noticed.
fn is_noise(subject: &str) -> bool {
    let name = subject.split(' ').next().unwrap_or_default();
    let last = name.rsplit("::").next().unwrap_or_default();
    name.trim_start_matches('!').starts_with("core::")
        && match last {
            "Send" | "Sync" => !name.starts_with('!'),
            _ => ["Freeze", "Unpin", "UnsafeUnpin", "UnwindSafe", "RefUnwindSafe"].contains(&last),
        }
}

/// One line for each item, less auto traits and the impls of hidden traits.
pub fn items(json: &str) -> public_api::Result<Vec<String>> {
    let api = public_api::Builder::from_rustdoc_json(json).omit_blanket_impls(true).build()?;
    let texts: Vec<_> = api.items().map(ToString::to_string).collect();
    let shown = Shown::among(&texts);
    let is_dropped = |text| impl_subject(text).is_some_and(|it| is_noise(it) || shown.without_hidden(it) != it);
    let (dropped, kept): (Vec<_>, Vec<_>) = api.items().zip(&texts).partition(|(_, text)| is_dropped(text));
    let dropped: HashSet<_> = dropped.iter().map(|(item, _)| item.id()).collect();
    let kept = kept.iter().filter(|(item, _)| item.parent_id().is_none_or(|id| !dropped.contains(&id)));
    Ok(kept.map(|(_, text)| shown.without_hidden(text)).collect())
}

#[test]
fn only_what_rustdoc_shows_keeps_its_name() {
    let items =
        ["pub mod schottky", "pub mod schottky::query", "pub trait schottky::query::Store: core::marker::Sized"];
    let shown = Shown::among(&items.map(String::from));
    for kept in
        ["pub fn schottky::query::Store::seek(&self)", "pub fn schottky::query::scan<T>()", "schottky::MAX_LEN: u8"]
    {
        assert_eq!(shown.without_hidden(kept), kept);
    }
    let hidden = "T: schottky::query::Sealed + schottky::query::plan::Plan<schottky::field::Plain>";
    assert_eq!(shown.without_hidden(hidden), "T: _ + _<_>");
}
