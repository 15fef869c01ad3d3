//! Reading the three inputs.

use crate::Result;
use std::collections::BTreeMap;

/// A collation element: its primary, secondary and tertiary weights.
pub type Element = [u16; 3];

/// The elements of each character or contraction.
pub type Table = BTreeMap<Vec<u32>, Vec<Element>>;

/// The profile keeps this many elements of an entry.
const MOST_ELEMENTS: usize = 8;

fn code_points(text: &str) -> Result<Vec<u32>> {
    text.split_whitespace().map(|hex| Ok(u32::from_str_radix(hex, 16)?)).collect()
}

fn weights(text: &str) -> Result<Vec<u16>> {
    let digits: Vec<u8> = text.bytes().filter(u8::is_ascii_hexdigit).collect();
    digits.chunks(4).map(|hex| Ok(u16::from_str_radix(str::from_utf8(hex)?, 16)?)).collect()
}

fn rows<const N: usize>(tsv: &str) -> impl Iterator<Item = Result<[&str; N]>> {
    tsv.lines()
        .skip(1)
        .map(|line| Vec::from_iter(line.split('\t')).try_into().or(Err(format!("bad row: {line}").into())))
}

/// The root table, from the text of `allkeys.txt`.
pub fn root(allkeys: &str) -> Result<Table> {
    if !allkeys.lines().any(|line| line == "@version 14.0.0") {
        return Err("this is not allkeys.txt of Unicode 14.0.0".into());
    }
    let mut table = Table::new();
    for line in allkeys.lines().filter(|line| line.starts_with(|c: char| c.is_ascii_hexdigit())) {
        let [key, elements, ..] = line.split([';', '#']).collect::<Vec<_>>()[..] else {
            return Err(format!("bad entry: {line}").into());
        };
        let elements = weights(elements)?.as_chunks().0.iter().copied().take(MOST_ELEMENTS).collect();
        table.insert(code_points(key)?, elements);
    }
    Ok(table)
}

/// Each tailoring's name, and the entries by which it differs from the root.
pub fn tailorings() -> Result<BTreeMap<&'static str, Table>> {
    let mut tailorings = BTreeMap::<_, Table>::new();
    for row in rows(include_str!("../data/tailorings-14.tsv")) {
        let [name, key, primary, secondary, tertiary] = row?;
        let levels = [weights(primary)?, weights(secondary)?, weights(tertiary)?];
        let count = levels.iter().map(Vec::len).max().unwrap_or(0);
        let element = |index| levels.each_ref().map(|level| level.get(index).copied().unwrap_or(0));
        tailorings.entry(name).or_default().insert(code_points(key)?, (0..count).map(element).collect());
    }
    Ok(tailorings)
}

/// The simple uppercase mappings.
pub fn uppercase() -> Result<BTreeMap<u32, u32>> {
    let pair = |[from, to]: [&str; 2]| Ok((u32::from_str_radix(from, 16)?, u32::from_str_radix(to, 16)?));
    rows(include_str!("../data/simple-uppercase-14.tsv")).map(|row| pair(row?)).collect()
}
