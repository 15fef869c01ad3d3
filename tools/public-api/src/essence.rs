//! What two spellings of one item have in common.

use crate::pieces;

/// The item without the bounds, supertraits and type arguments that users cannot name.
pub fn essence(item: &str) -> String {
    // rustdoc leaves some hidden paths as they are written, and joins a hidden bound to its associated type's name.
    let is_hidden = |word: &str| {
        ["super::", "self::", "crate::"].iter().any(|start| word.starts_with(start)) || word.ends_with('_')
    };
    let mut text = String::new();
    let mut skipped_depth = 0;
    for (word, after) in pieces(item) {
        if skipped_depth > 0 {
            skipped_depth += i32::from(after == "<") - i32::from(after == ">");
        } else if is_hidden(word) && !text.ends_with('\'') {
            text.push('_');
            if after == "<" { skipped_depth = 1 } else { text += after }
        } else {
            text.extend([word, after]);
        }
    }
    let removals =
        [("for<'de> _", "_"), (", _>", ">"), ("<_, ", "<"), ("<_>", ""), (" + _", ""), (": _ + ", ": "), (": _", "")];
    while let Some((from, to)) = removals.iter().find(|(from, _)| text.contains(from)) {
        text = text.replace(from, to);
    }
    text.trim_end_matches(" where Self").into()
}

#[test]
fn hidden_bounds_make_no_difference_and_shown_ones_do() {
    for (a, b) in [
        (
            "impl<T: a::Field<super::Plain, Presence_>> a::Field for Option<T>",
            "impl<T: a::Field<_>> a::Field for Option<T>",
        ),
        ("pub trait a::Clock", "pub trait a::Clock: _"),
        (
            "pub trait a::B: a::Field + _<'a, _<'a>> + Sized",
            "pub trait a::B: _ + a::Field + for<'de> _<'de, _> + Sized",
        ),
    ] {
        assert_eq!(essence(a), essence(b));
    }
    for (a, b) in [
        ("pub trait a::Clock", "pub trait a::Clock: _ + Copy"),
        ("pub fn f(A<'_>)", "pub fn f(A)"),
        ("impl<T: A> B", "impl<T> B"),
    ] {
        assert_ne!(essence(a), essence(b));
    }
}
