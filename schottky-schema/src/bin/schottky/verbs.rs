//! What each verb does.

use crate::{
    Input, Keys, REFUSED, Stop, keys,
    lines::{self, Output},
    schemas::load_schema,
};
use schottky::Query;
use schottky_schema::{ChangeKind, Coder, Error, Explanation, Keyspace, Schema, Value};
use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;
use std::fmt;

/// With several schemas, a row is an object whose one member is named for its type.
fn has_several(keyspace: &Keyspace) -> bool {
    keyspace.coders().len() > 1
}

fn nth(keyspace: &Keyspace, index: usize) -> (&str, &Coder) {
    keyspace.coders().nth(index).expect("the keyspace gave the index")
}

/// Reads an object's first member. Any other is then an error of syntax.
struct OnlyMember;

impl<'de> Visitor<'de> for OnlyMember {
    type Value = Option<(String, &'de RawValue)>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        map.next_entry()
    }
}

fn named_row<'k, 'a>(keyspace: &'k Keyspace, line: &'a str) -> Result<(&'k Coder, &'a str), Stop> {
    let mut json = serde_json::Deserializer::from_str(line);
    let member = json.deserialize_map(OnlyMember).ok().flatten().filter(|_| json.end().is_ok());
    let found =
        member.and_then(|(name, row)| Some((keyspace.coders().find(|(other, _)| *other == name)?.1, row.get())));
    found.ok_or_else(|| {
        let names: Vec<_> = keyspace.coders().map(|(name, _)| format!("`{name}`")).collect();
        Stop::refused(format_args!(
            "with several schemas a row is JSON of the form {{\"TYPE\": row}}, for one of {}",
            names.join(", ")
        ))
    })
}

pub fn encode(keyspace: &Keyspace, rows: &[String], input: Input) -> Result<u8, Stop> {
    let (mut key, mut digits) = (Vec::new(), Vec::new());
    lines::for_each(
        rows,
        input,
        str::is_empty,
        |_| Ok(None),
        |line, output| {
            let (coder, row) =
                if has_several(keyspace) { named_row(keyspace, line)? } else { (nth(keyspace, 0).1, line) };
            key.clear();
            coder.encode_json(row, &mut key).map_err(Stop::refused)?;
            digits.resize(2 * key.len(), 0);
            hex::encode_to_slice(&key, &mut digits).expect("there are two digits for each byte");
            output.line(&digits)
        },
    )
}

fn for_each_key(
    keyspace: &Keyspace,
    given: &Keys,
    mut handle: impl FnMut(&[u8], &mut Output) -> Result<(), Stop>,
) -> Result<u8, Stop> {
    // `encode` writes a blank line for the empty key, so where there is such a key, that is what a blank line is.
    let skips_blanks = keyspace.position(&[]).is_err();
    let is_skipped = |line: &str| line.is_empty() && skips_blanks || keys::is_summary(line);
    let (mut key, notation) =
        (Vec::new(), if given.base64 { keys::Notation::Base64 } else { keys::Notation::Unambiguous });
    let unpack = |text: &str| (given.base64 && text.starts_with('{')).then(|| keys::of_etcdctl(text)).transpose();
    lines::for_each(&given.keys, given.input, is_skipped, unpack, |text, output| {
        keys::parse(text, notation, &mut key)?;
        handle(&key, output)
    })
}

fn bad_clause(error: Error) -> Stop {
    Stop::broken(format_args!("--where: {error}"))
}

pub fn range(keyspace: &Keyspace, clause: Option<&str>) -> Result<u8, Stop> {
    if has_several(keyspace) {
        return Err(Stop::broken("`range` takes one --schema"));
    }
    let (coder, mut output) = (nth(keyspace, 0).1, Output::new());
    let query = clause.map_or_else(|| Ok(coder.all()), |clause| coder.query(clause)).map_err(bad_clause)?;
    let (exact, quoted) = (query.is_exact(), |bytes: &[u8]| format!("\"{}\"", hex::encode(bytes)));
    for range in query.ranges() {
        let (start, end) = (quoted(range.start()), range.end().map_or("null".into(), quoted));
        output.print(format_args!("{{\"start\":{start},\"end\":{end},\"exact\":{exact}}}\n"))?;
    }
    output.flush().map(|()| 0)
}

pub fn decode(keyspace: &Keyspace, given: &Keys, clause: Option<&str>) -> Result<u8, Stop> {
    let (mut row, queries) =
        (String::new(), clause.map(|clause| keyspace.query(clause, &[])).transpose().map_err(bad_clause)?);
    for_each_key(keyspace, given, |key, output| {
        // A damaged key is left for the coder, which says more of what is wrong.
        let misses = |query: &Query<Schema>| query.matches(key) == Ok(false);
        if queries.as_ref().is_some_and(|queries| queries.iter().all(misses)) {
            return Ok(());
        }
        let index = if has_several(keyspace) { keyspace.position(key).map_err(Stop::refused)? } else { 0 };
        if has_several(keyspace) && queries.as_ref().is_some_and(|queries| misses(&queries[index])) {
            return Ok(());
        }
        let (name, coder) = nth(keyspace, index);
        row.clear();
        coder.decode_json(key, &mut row).map_err(Stop::refused)?;
        if has_several(keyspace) {
            return output.print(format_args!("{{{}:{row}}}\n", Value::Text(name.into())));
        }
        output.line(row.as_bytes())
    })
}

/// A whole key fits best, then a prefix or a bound, and then whatever was read furthest.
fn fit(explanation: &Explanation) -> (bool, bool, Option<usize>) {
    (explanation.error().is_none(), explanation.is_partial(), explanation.error().and_then(|error| error.offset()))
}

pub fn explain(keyspace: &Keyspace, given: &Keys) -> Result<u8, Stop> {
    let mut separator = "";
    for_each_key(keyspace, given, |key, output| {
        let explanations = keyspace.coders().map(|(name, coder)| (name, coder.explain(key)));
        let best = explanations.min_by_key(|(_, explanation)| std::cmp::Reverse(fit(explanation)));
        let (name, explanation) = best.expect("there is a schema");
        output.print(format_args!("{}", std::mem::replace(&mut separator, "\n")))?;
        if has_several(keyspace) {
            output.print(format_args!("as {}\n", Value::Text(name.into())))?;
        }
        output.print(format_args!("{explanation}"))?;
        explanation.error().filter(|_| !explanation.is_partial()).map_or(Ok(()), |error| Err(Stop::refused(error)))
    })
}

pub fn check(old: &str, new: &str, renames: &[String]) -> Result<u8, Stop> {
    let (old, mut new) = (load_schema(old)?, load_schema(new)?);
    for rename in renames {
        let refuse = |cause| Stop::broken(format_args!("--renamed {rename}: {cause}"));
        let names = rename.split_once('=').filter(|(old, new)| !old.is_empty() && !new.is_empty());
        let (old_name, new_name) = names.ok_or_else(|| refuse("expected OLD=NEW"))?;
        if !new.__declare_rename(old_name, new_name) {
            return Err(refuse("the new schema has no field or variant with the name after the `=`"));
        }
    }
    let changes = new.changes_since(&old);
    let mut output = Output::new();
    let printed = match changes.as_slice() {
        [] => output.line(b"no changes; stored keys stay valid"),
        _ => changes.iter().try_for_each(|change| {
            let hint =
                if change.kind() == ChangeKind::Replaced { " (--renamed OLD=NEW declares a rename too)" } else { "" };
            output.print(format_args!("{change}{hint}\n"))
        }),
    };
    match printed.and_then(|()| output.flush()) {
        // The verdict stands whether or not anyone reads the reasons.
        Ok(()) | Err(Stop::ClosedPipe) => {
            Ok(if changes.iter().any(|change| change.needs_rebuild()) { REFUSED } else { 0 })
        }
        Err(stop) => Err(stop),
    }
}
