//! Prints the public items in a file of rustdoc JSON, one to a line, less the impls of hidden traits.

use std::collections::HashSet;

/// Whether a path goes through a private module, as those of the items in `__private` do.
fn is_hidden(path: &str) -> bool {
    let inner = path.strip_prefix("schottky::types::").or(path.strip_prefix("schottky::"));
    inner.is_some_and(|inner| inner.starts_with(char::is_lowercase) && inner.contains("::"))
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let json = std::env::args().nth(1).ok_or("give the path of a rustdoc JSON file")?;
    let api = public_api::Builder::from_rustdoc_json(json).omit_blanket_impls(true).build()?;
    let mut hidden_impls = HashSet::new();
    let mut lines = Vec::new();
    for item in api.items() {
        let text = item.to_string();
        let is_path_end = |c: char| !c.is_alphanumeric() && c != '_' && c != ':';
        // Where a public item rests on a hidden one, that name is free to change.
        let line: String = text.split_inclusive(is_path_end).filter(|word| !is_hidden(word)).collect();
        if line != text && text.starts_with("impl") {
            hidden_impls.insert(item.id());
        } else {
            lines.push((item.parent_id(), line));
        }
    }
    for (_, line) in lines.iter().filter(|(parent, _)| parent.is_none_or(|id| !hidden_impls.contains(&id))) {
        println!("{line}");
    }
    Ok(())
}
