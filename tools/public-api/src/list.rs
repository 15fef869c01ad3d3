//! The public items in a file of rustdoc JSON, with `_` for each hidden name, since those are free to change.

use crate::{essence::essence, pieces, rustdoc::Crate};
use public_api::PublicItem;
use std::collections::{HashMap, HashSet};

/// The paths of the modules, types and traits that rustdoc shows.
struct Shown(HashSet<String>);

/// The path of a module, a type or a trait.
fn declared(item: &str) -> Option<&str> {
    let kinds = ["pub mod ", "pub struct ", "pub enum ", "pub union ", "pub trait ", "pub type "];
    let (path, _) = pieces(kinds.iter().find_map(|kind| item.split_once(kind))?.1).next()?;
    Some(path.trim_end_matches(':'))
}

impl Shown {
    fn among(items: &[String]) -> Self {
        Self(items.iter().filter_map(|item| declared(item)).map(Into::into).collect())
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
    item.strip_prefix("impl")
        .filter(|rest| rest.starts_with([' ', '<']))?
        .split_once(after_generics)?
        .1
        .split(" where ")
        .next()?
        .split(" { ")
        .next()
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

/// For each type and trait of `crates`, its public path by the path at which it is defined.
fn public_paths(crates: &[Crate]) -> HashMap<String, String> {
    let paths =
        |from: &Crate, item: &PublicItem| Some((from.defining_path(item)?, declared(&item.to_string())?.into()));
    crates.iter().flat_map(|from| from.api.items().filter_map(move |item| paths(from, item))).collect()
}

/// One line for each item of `listed`, less auto traits and the impls of hidden traits; and one for each trait that users
/// can implement. Its signatures may name the types of the `others`.
pub fn items(listed: &Crate, others: &[Crate]) -> Vec<String> {
    let foreign = public_paths(others);
    let in_public = |(word, after): (&str, &str)| {
        let path = &word[word.find("schottky").unwrap_or(0)..];
        foreign.get(path).map_or(word.to_owned(), |public| word.replace(path, public)) + after
    };
    let texts: Vec<String> =
        listed.api.items().map(|item| pieces(&item.to_string()).map(in_public).collect()).collect();
    let mut shown = Shown::among(&texts);
    shown.0.extend(foreign.into_values());

    let impls: HashMap<_, _> = listed
        .api
        .items()
        .zip(&texts)
        .filter(|(_, text)| impl_subject(text).is_some())
        .map(|(item, text)| (item.id(), text))
        .collect();
    let is_dropped = |text| impl_subject(text).is_some_and(|it| is_noise(it) || shown.without_hidden(it) != it);
    let mut lines = Vec::new();
    for (item, text) in listed.api.items().zip(&texts).filter(|(_, text)| !is_dropped(text)) {
        let line = shown.without_hidden(text);
        match item.parent_id().and_then(|id| impls.get(&id)) {
            Some(parent) if is_dropped(parent) => continue,
            // The trait has said what its functions are.
            Some(parent) if impl_subject(parent).is_some_and(|subject| subject.contains(" for ")) => {
                if let Some(member) = line.strip_prefix("pub ").filter(|member| member.starts_with("type ")) {
                    lines.push(format!("{} {{ {member} }}", shown.without_hidden(parent)));
                }
                continue;
            }
            _ => {}
        }
        // A hidden supertrait seals a trait, and so does a hidden item that it requires.
        if let (Some(mut required), Some(path)) = (listed.required_items(item), declared(&line))
            && essence(&line) == line
        {
            required.sort_unstable();
            lines.push(format!("implement {path} with {}", required.join(", ")).trim_end().into());
        }
        lines.push(line);
    }
    lines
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
