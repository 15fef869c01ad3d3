//! Keeps characters that act on a terminal, or reorder what it shows, out of everything that is printed.

use std::fmt::{self, Write};

/// C0 and C1 controls, DEL, the line and paragraph separators, the bidirectional controls and the byte order mark.
fn is_control(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}')
}

fn write_char(c: char, out: &mut impl Write) -> fmt::Result {
    match c {
        '\n' => out.write_str("\\n"),
        '\r' => out.write_str("\\r"),
        '\t' => out.write_str("\\t"),
        _ if is_control(c) => write!(out, "\\u{:04x}", u32::from(c)),
        _ => out.write_char(c),
    }
}

/// `text` with its control characters escaped as JSON escapes them.
pub(crate) fn printable(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    text.chars().try_for_each(|c| write_char(c, &mut out)).expect("a String takes any text");
    out
}

/// Writes a JSON string. A JSON library would leave all but the C0 controls raw.
pub(crate) fn write_json_string(text: &str, out: &mut impl Write) -> fmt::Result {
    out.write_char('"')?;
    if text.bytes().all(|byte| matches!(byte, b' '..=b'~') && byte != b'"' && byte != b'\\') {
        out.write_str(text)?;
    } else {
        for c in text.chars() {
            if matches!(c, '"' | '\\') {
                out.write_char('\\')?;
            }
            write_char(c, out)?;
        }
    }
    out.write_char('"')
}

/// Input, quoted for a message and cut short if it is long.
pub(crate) fn excerpt(text: &str) -> String {
    const LONGEST: usize = 60;
    match text.char_indices().nth(LONGEST) {
        Some((end, _)) => format!("`{}...`", &text[..end]),
        None => format!("`{text}`"),
    }
}
