//! Keys as people paste them, and as other tools print them.

use crate::Stop;
use base64::Engine;
use serde_json::value::RawValue;
use std::{collections::BTreeMap, fmt::Display};

const FORMS: &str = "keys are read as hex (004a, 0x004a, \\x004a, \\x00\\x4a, 00 4a), as Python's b'\\x00J' with its quotes, \
    as a line of `ldb scan --hex` or `ldb dump --hex`, as decimal bytes ([0, 74]), as Key([00, 4a]), \
    or with --base64, as base64 or as the output of `etcdctl get -w json`";

#[derive(Clone, Copy, PartialEq)]
pub enum Notation {
    /// Whichever of the forms it plainly is.
    Unambiguous,
    Base64,
}

fn refuse(cause: impl Display) -> Stop {
    Stop::refused(format_args!("{cause}; {FORMS}"))
}

/// Whether this is the count with which `ldb dump` ends.
pub fn is_summary(line: &str) -> bool {
    line.strip_prefix("Keys in range: ").is_some_and(|count| count.parse::<u64>().is_ok())
}

/// The keys in a reply of `etcdctl get -w json`, each still in base64.
pub fn of_etcdctl(reply: &str) -> Result<Vec<String>, Stop> {
    let refuse =
        |cause: &dyn Display| Stop::refused(format_args!("not a whole reply of `etcdctl get -w json`: {cause}"));
    let members = |object| serde_json::from_str::<BTreeMap<&str, &RawValue>>(object).map_err(|error| refuse(&error));
    let reply = members(reply)?;
    reply.get("header").ok_or_else(|| refuse(&"it has no `header`"))?;
    // A reply that found nothing has no `kvs`.
    let rows = serde_json::from_str::<Vec<&RawValue>>(reply.get("kvs").map_or("[]", |rows| rows.get()));
    let keys = rows.map_err(|error| refuse(&error))?.into_iter().map(|row| {
        let key = *members(row.get())?.get("key").ok_or_else(|| refuse(&"a row has no `key`"))?;
        serde_json::from_str(key.get()).map_err(|error| refuse(&error))
    });
    keys.collect()
}

/// Replaces `key` with the bytes that `text` stands for.
pub fn parse(text: &str, notation: Notation, key: &mut Vec<u8>) -> Result<(), Stop> {
    if notation == Notation::Base64 {
        key.clear();
        let text = text.trim();
        let decoded = base64::prelude::BASE64_STANDARD.decode_vec(inside(text, "\"", "\"").unwrap_or(text), key);
        return decoded.map_err(|error| Stop::refused(format_args!("not base64: {error}")));
    }
    key.resize(text.len() / 2, 0);
    if hex::decode_to_slice(text, key).is_ok() && !text.starts_with("0x") {
        return Ok(());
    }
    key.clear();
    let text = text.trim();
    // Taken for white space, it would join the keys of two lines into one.
    if text.lines().any(|line| line.contains('\r')) {
        return Err(Stop::refused("a carriage return stands inside the key; lines must end with LF or CRLF"));
    }
    if let Some(quoted) = inside(text, "b'", "'").or_else(|| inside(text, "b\"", "\"")) {
        push_quoted(quoted, key)
    } else if let Some(list) = inside(text, "Key([", "])") {
        items(list).try_for_each(|digits| push_hex(digits, key))
    } else if let Some(left) = key_of_ldb_line(text) {
        push_hex(left, key)
    } else if let Some(list) = inside(text, "[", "]").or(text.contains(',').then_some(text)) {
        items(list).try_for_each(|item| listed_byte(item).map(|byte| key.push(byte)))
    } else {
        push_groups(text, key)
    }
}

fn inside<'a>(text: &'a str, open: &str, close: &str) -> Option<&'a str> {
    text.strip_prefix(open)?.strip_suffix(close)
}

fn after_0x(text: &str) -> Option<&str> {
    text.strip_prefix("0x").or_else(|| text.strip_prefix("0X"))
}

/// Commas part the items, or if there are none, spaces do.
fn items(list: &str) -> impl Iterator<Item = &str> {
    let (list, has_commas) = (list.trim(), list.contains(','));
    let parted = list.split_terminator(move |c: char| if has_commas { c == ',' } else { c.is_whitespace() });
    parted.map(str::trim).filter(move |item| has_commas || !item.is_empty())
}

/// The digits before ` : ` or ` ==> `.
fn key_of_ldb_line(text: &str) -> Option<&str> {
    let mut words = text.split_whitespace();
    after_0x(words.next()?).filter(|_| matches!(words.next(), Some(":" | "==>")))
}

/// A leading zero shows a list of hex bytes, some of which would be misread as decimal.
fn listed_byte(item: &str) -> Result<u8, Stop> {
    let (digits, radix) = after_0x(item).map_or((item, 10), |digits| (digits, 16));
    let is_plain = !digits.starts_with('+') && (radix == 16 || digits == "0" || !digits.starts_with('0'));
    let byte = u8::from_str_radix(digits, radix).ok().filter(|_| is_plain);
    byte.ok_or_else(|| refuse(format_args!("{:?} is not a decimal byte", item.chars().take(20).collect::<String>())))
}

fn push_hex(digits: &str, key: &mut Vec<u8>) -> Result<(), Stop> {
    if let Some(stray) = digits.chars().find(|c| !c.is_ascii_hexdigit()) {
        return Err(refuse(format_args!("{stray:?} is not a hex digit")));
    }
    key.extend(hex::decode(digits).map_err(|_| refuse("an odd number of hex digits: each byte has two"))?);
    Ok(())
}

/// Groups of whole bytes, each perhaps with `0x` or `\x` in front.
///
/// Python, Go and others print a byte as `\x00` and text as it is, so `\x0020\x00` is not `00 20 00` to them. What could
/// be such a mixture is refused: PostgreSQL's form has one `\x`, in front, and otherwise each stands before one byte.
fn push_groups(text: &str, key: &mut Vec<u8>) -> Result<(), Stop> {
    let text = text.replace("\\X", "\\x");
    let (groups, is_postgres) = (text.split_whitespace(), text.rfind("\\x") == Some(0));
    // A space between runs of `\x00` may be a byte of the key, unless every byte has one.
    let may_hold_text = groups.clone().nth(1).is_some() && !groups.clone().any(|group| after_0x(group).is_some());
    let has_escapes = text.contains("\\x") && !is_postgres;
    for group in groups {
        let mut runs = group.split("\\x");
        let before = runs.next().unwrap_or_default();
        let is_mixed = (may_hold_text && !(before.is_empty() && group.len() == 4))
            || (before != group && !before.is_empty())
            || runs.clone().any(|run| run.len() != 2);
        if has_escapes && is_mixed {
            return Err(refuse("this may be text mixed with \\x escapes; if it is, put it in b'..'"));
        }
        push_hex(after_0x(before).unwrap_or(before), key)?;
        runs.try_for_each(|run| push_hex(run, key))?;
    }
    Ok(())
}

/// What is between the quotes of a byte string of Python's or Rust's.
fn push_quoted(mut rest: &str, key: &mut Vec<u8>) -> Result<(), Stop> {
    if !rest.is_ascii() {
        return Err(refuse("a byte string has only ASCII between its quotes"));
    }
    while let Some((plain, escaped)) = rest.split_once('\\') {
        key.extend_from_slice(plain.as_bytes());
        match *escaped.as_bytes() {
            [b'x', _, _, ..] => push_hex(&escaped[1..3], key)?,
            [b'n', ..] => key.push(b'\n'),
            [b'r', ..] => key.push(b'\r'),
            [b't', ..] => key.push(b'\t'),
            [b'0'] | [b'0', ..b'0' | b'8'.., ..] => key.push(0),
            [byte @ (b'\\' | b'\'' | b'"'), ..] => key.push(byte),
            _ => {
                return Err(refuse(
                    "the byte string has an escape that is not \\xHH, \\0, \\n, \\r, \\t, \\\\ or a quote",
                ));
            }
        }
        rest = &escaped[if escaped.starts_with('x') { 3 } else { 1 }..];
    }
    key.extend_from_slice(rest.as_bytes());
    Ok(())
}
