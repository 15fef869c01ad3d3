//! Schemas, as people give them.

use crate::Stop;
use schottky_schema::{Keyspace, Schema};
use std::{error::Error, fs::File, io::Read, path::Path};

/// The schema in the file that `source` names, or else the column list that it is.
pub fn load_schema(source: &str) -> Result<Schema, Stop> {
    if source.is_empty() {
        return Err(Stop::broken("the schema is empty: give a schema file's path, or a column list"));
    }
    let could_be_list =
        (source.contains(char::is_whitespace) || source.contains(['(', ','])) && !source.ends_with(".json");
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

pub fn load_keyspace(sources: &[String]) -> Result<Keyspace, Stop> {
    if sources.is_empty() {
        return Err(Stop::broken("--schema is needed: a schema file's path, or a column list"));
    }
    let schemas = sources.iter().map(|source| load_schema(source)).collect::<Result<Vec<_>, _>>()?;
    Keyspace::new(schemas).map_err(Stop::broken)
}
