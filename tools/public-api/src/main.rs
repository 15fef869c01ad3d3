//! Prints the public items in a file of rustdoc JSON, one to a line, less the impls of hidden traits.

use std::collections::HashSet;

/// `word` with `_` for a path through a private module, as those of the items in `__private` are. Such names are free to
/// change.
fn without_hidden(word: &str) -> String {
    let Some((before, path)) = word.split_once("schottky::") else { return word.into() };
    let inner = path.strip_prefix("types::").unwrap_or(path);
    if inner.starts_with(char::is_lowercase) && inner.contains("::") {
        format!("{before}_{}", path.trim_start_matches(is_in_path))
    } else {
        word.into()
    }
}

fn is_in_path(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == ':'
}

/// The trait and the type of an impl, without its bounds.
fn impl_subject(item: &str) -> Option<&str> {
    let mut depth = 0;
    let after_generics = |c| {
        depth += i32::from(c == '<') - i32::from(c == '>');
        c == ' ' && depth == 0
    };
    item.strip_prefix("impl")?.split_once(after_generics)?.1.split(" where ").next()
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let json = std::env::args().nth(1).ok_or("give the path of a rustdoc JSON file")?;
    let api = public_api::Builder::from_rustdoc_json(json).omit_blanket_impls(true).build()?;
    let mut hidden_impls = HashSet::new();
    let mut lines = Vec::new();
    for item in api.items() {
        let text = item.to_string();
        let hide = |text: &str| text.split_inclusive(|c| !is_in_path(c)).map(without_hidden).collect::<String>();
        if impl_subject(&text).is_some_and(|subject| hide(subject) != subject) {
            hidden_impls.insert(item.id());
        } else {
            lines.push((item.parent_id(), hide(&text)));
        }
    }
    for (_, line) in lines.iter().filter(|(parent, _)| parent.is_none_or(|id| !hidden_impls.contains(&id))) {
        println!("{line}");
    }
    Ok(())
}
