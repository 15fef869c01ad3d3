//! A row as it is stored: a MessagePack map from its fields' names to their values.

use crate::{Row, private::Declaration};
use serde::{Deserialize, de::IgnoredAny};
use std::collections::BTreeSet;

/// A field's name, and the bytes of its value.
type NamedValue<'v> = (&'v str, &'v [u8]);

#[inline]
pub(crate) fn encode<R: Row>(row: &R, out: &mut Vec<u8>) -> Result<(), rmp_serde::encode::Error> {
    out.clear();
    rmp_serde::encode::write_named(out, row)
}

#[inline]
pub(crate) fn decode<R: Row>(stored: &[u8]) -> Result<R, rmp_serde::decode::Error> {
    rmp_serde::from_slice(stored).or_else(|error| {
        // A type that denies unknown fields must still read the rows from which a removed one is yet to be stripped.
        rmp_serde::from_slice(&updated(R::__declaration(), stored, &[], &BTreeSet::new()).ok_or(error)?)
    })
}

/// `stored` without its removed fields, with each field's present name, and with the fields of `fresh` that it lacks, unless
/// that changes nothing. But for the `recoded` fields, values are copied as they are, so that what a nested type does not
/// know is not lost.
pub(crate) fn updated(
    declaration: &Declaration,
    stored: &[u8],
    fresh: &[u8],
    recoded: &BTreeSet<String>,
) -> Option<Vec<u8>> {
    let old = members(stored)?;
    let kept = old.iter().filter(|(name, _)| !declaration.removed.contains(name));
    let mut new: Vec<_> = kept.map(|&(name, value)| (declaration.present_name(name), value)).collect();
    for member in members(fresh).unwrap_or_default() {
        match new.iter_mut().find(|(name, _)| *name == member.0) {
            Some(kept) if recoded.contains(member.0) => *kept = member,
            Some(_) => {}
            None => new.push(member),
        }
    }
    if new == old {
        return None;
    }
    let mut out = Vec::new();
    rmp::encode::write_map_len(&mut out, new.len().try_into().ok()?).ok()?;
    for (name, value) in new {
        rmp::encode::write_str(&mut out, name).ok()?;
        out.extend_from_slice(value);
    }
    Some(out)
}

/// The path of something stored inside one of the `fields` that the row type passes over, such as a nested field's old name.
pub(crate) fn unread_inside<R: Row>(stored: &[u8], fields: &BTreeSet<String>) -> Option<String> {
    if fields.is_empty() {
        return None;
    }
    let (renamed, mut unread) = (updated(R::__declaration(), stored, &[], &BTreeSet::new()), None);
    let mut input = rmp_serde::Deserializer::from_read_ref(renamed.as_deref().unwrap_or(stored));
    let note = |path: serde_ignored::Path<'_>| {
        let path = path.to_string();
        if fields.iter().any(|field| path.strip_prefix(field).is_some_and(|rest| rest.starts_with('.'))) {
            unread = Some(path);
        }
    };
    serde_ignored::deserialize::<_, _, R>(&mut input, note).ok().and(unread)
}

fn members(mut map: &[u8]) -> Option<Vec<NamedValue<'_>>> {
    let count = rmp::decode::read_map_len(&mut map).ok()?;
    let member = |_| {
        let (name, value) = rmp::decode::read_str_from_slice(map).ok()?;
        map = value;
        IgnoredAny::deserialize(&mut rmp_serde::Deserializer::new(&mut map)).ok()?;
        Some((name, &value[..value.len() - map.len()]))
    };
    (0..count).map(member).collect()
}

impl Declaration {
    /// The name of the field that has `stored` for an alias, or else `stored`.
    pub(crate) fn present_name<'n>(&self, stored: &'n str) -> &'n str {
        let is_a_name = self.fields.iter().any(|field| field.name == stored);
        self.fields
            .iter()
            .find(|field| !is_a_name && field.aliases.contains(&stored))
            .map_or(stored, |field| field.name)
    }
}
