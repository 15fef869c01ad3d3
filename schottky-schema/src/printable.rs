//! Keeps characters that act on a terminal, or reorder what it shows, out of everything that is printed.

use std::fmt::Write;

/// C0 and C1 controls, DEL, the line and paragraph separators, the bidirectional controls and the byte order mark.
fn is_control(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}')
}

fn push_char(c: char, out: &mut String) {
    match c {
        '\n' => out.push_str("\\n"),
        '\r' => out.push_str("\\r"),
        '\t' => out.push_str("\\t"),
        _ if is_control(c) => write!(out, "\\u{:04x}", u32::from(c)).expect("a String takes any text"),
        _ => out.push(c),
    }
}

/// `text` with its control characters escaped as JSON escapes them.
pub(crate) fn printable(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    text.chars().for_each(|c| push_char(c, &mut out));
    out
}

/// Appends a JSON string. A JSON library would leave all but the C0 controls raw.
pub(crate) fn push_json_string(text: &str, out: &mut String) {
    const IS_PLAIN: [bool; 256] = {
        let (mut table, mut byte) = ([false; 256], b' ');
        while byte <= b'~' {
            table[byte as usize] = byte != b'"' && byte != b'\\';
            byte += 1;
        }
        table
    };
    out.push('"');
    if text.bytes().all(|byte| IS_PLAIN[usize::from(byte)]) {
        out.push_str(text);
    } else {
        for c in text.chars() {
            if matches!(c, '"' | '\\') {
                out.push('\\');
            }
            push_char(c, out);
        }
    }
    out.push('"');
}

/// Input, quoted for a message and cut short if it is long.
pub(crate) fn excerpt(text: &str) -> String {
    const LONGEST: usize = 60;
    match text.char_indices().nth(LONGEST) {
        Some((end, _)) => format!("`{}...`", &text[..end]),
        None => format!("`{text}`"),
    }
}
