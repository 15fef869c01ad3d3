//! Schemas and hex, as people give them.

use crate::Stop;
use schottky_schema::Schema;
use std::{error::Error, fs::File, io::Read, path::Path};

/// The schema in the file that `source` names, or else the column list that it is.
pub fn load_schema(source: &str) -> Result<Schema, Stop> {
    let could_be_list = (source.contains(char::is_whitespace) || source.contains('(')) && !source.ends_with(".json");
    if could_be_list && !Path::new(source).exists() {
        source.parse().map_err(|error| Stop::broken(format_args!("column list: {error}")))
    } else {
        read_file(source).map_err(|error| Stop::broken(format_args!("schema file `{source}`: {error}")))
    }
}

fn read_file(path: &str) -> Result<Schema, Box<dyn Error>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(Schema::MAX_TEXT_LEN as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > Schema::MAX_TEXT_LEN {
        return Err(format!("it is longer than {} bytes", Schema::MAX_TEXT_LEN).into());
    }
    let text = str::from_utf8(&bytes).map_err(|error| format!("it must be UTF-8: {error}"))?;
    Ok(Schema::from_json(text)?)
}

/// Replaces `key` with the bytes of `text`: groups of whole bytes, each perhaps with `0x` or `\x` in front.
pub fn parse_hex(text: &str, key: &mut Vec<u8>) -> Result<(), Stop> {
    key.resize(text.len() / 2, 0);
    if const_hex::decode_to_slice(text, key).is_ok() {
        return Ok(());
    }
    key.clear();
    for group in text.split_whitespace().flat_map(|group| group.split("\\x")) {
        let digits = ["0x", "0X", "\\X"].iter().find_map(|prefix| group.strip_prefix(prefix)).unwrap_or(group);
        if let Some(stray) = digits.chars().find(|c| !c.is_ascii_hexdigit()) {
            return Err(Stop::refused(format_args!("{stray:?} is not a hex digit")));
        }
        key.extend(hex::decode(digits).map_err(|_| Stop::refused("an odd number of hex digits: each byte has two"))?);
    }
    Ok(())
}
