//! Keeps JSON documents in redb, with an index on a field that may hold any JSON value.
//!
//! ```sh
//! cargo run --example documents                                  # all, in the index's order
//! cargo run --example documents -- --starts-with '["europe"]'    # the arrays that start so
//! cargo run --example documents -- FILE --field tags --starts-with '["rust", 2]'
//! ```

use anyhow::{Context, Result, bail, ensure};
use clap::Parser;
use redb::{
    Database, ReadableDatabase, ReadableTable, ReadableTableMetadata, TableDefinition, backends::InMemoryBackend,
};
use schottky::{Key, OrderedKey, types::Decimal};
use schottky_schema::redb::open_table;
use serde_json::{from_str, value::RawValue};
use std::{collections::BTreeMap, fs, io::Write, path::PathBuf};

/// Values sort by their variant first, in this order.
#[derive(OrderedKey, Clone, Debug)]
#[key(compact, recursive)]
enum Value {
    Null,
    Bool(bool),
    /// Integers and fractions in one order, with every digit.
    Number(Decimal),
    Text(String),
    Array(Vec<Value>),
    Object(BTreeMap<String, Value>),
}

/// The ID keeps documents with equal values apart.
#[derive(OrderedKey)]
#[key(compact)]
struct Entry {
    value: Value,
    id: u64,
}

const DOCUMENTS: TableDefinition<u64, &str> = TableDefinition::new("documents");

/// Stores each line under its number. A document without the field is not in the index.
fn load(database: &Database, lines: &str, field: &str) -> Result<()> {
    let transaction = database.begin_write()?;
    let mut documents = transaction.open_table(DOCUMENTS)?;
    let mut index = open_table::<Entry, (), _>(&transaction, "index")?;
    for (id, line) in (1..).zip(lines.lines().map(str::trim)).filter(|(_, line)| !line.is_empty()) {
        let Value::Object(mut fields) = parse(line).with_context(|| format!("cannot read line {id}"))? else {
            bail!("line {id} is not a JSON object");
        };
        documents.insert(id, line)?;
        if let Some(value) = fields.remove(field) {
            // It fails if the value nests too deeply, where `Key::from` would panic.
            let key = schottky::try_to_vec(&Entry { value, id }).with_context(|| format!("cannot index line {id}"))?;
            index.insert(Key::from_bytes(key), ())?;
        }
    }
    ensure!(!index.is_empty()?, "no document has the field {field:?}");
    drop((documents, index));
    Ok(transaction.commit()?)
}

fn list(database: &Database, leading: Option<&[Value]>) -> Result<()> {
    let range = match leading {
        Some(elements) => {
            Entry::prefix().value_starts_with(Value::prefix().array()._0_starts_with(elements)).typed_range()
        }
        None => Entry::prefix().typed_range(),
    };
    let transaction = database.begin_read()?;
    let documents = transaction.open_table(DOCUMENTS)?;
    for entry in open_table::<Entry, (), _>(&transaction, "index")?.range(range.bounds())? {
        let id = entry?.0.value().decode()?.id;
        writeln!(std::io::stdout(), "{}", documents.get(id)?.context("the index names no document")?.value())?;
    }
    Ok(())
}

fn parse(json: &str) -> Result<Value> {
    // This refuses nesting past 127, which bounds the recursion below.
    from_str::<serde_json::Value>(json)?;
    convert(from_str(json)?)
}

/// From the text, since `serde_json::Value` rounds long numbers.
fn convert(json: &RawValue) -> Result<Value> {
    let text = json.get();
    Ok(match text.chars().next() {
        Some('n') => Value::Null,
        Some('t' | 'f') => Value::Bool(from_str(text)?),
        Some('"') => Value::Text(from_str(text)?),
        Some('[') => Value::Array(from_str::<Vec<_>>(text)?.into_iter().map(convert).collect::<Result<_>>()?),
        Some('{') => {
            let fields = from_str::<BTreeMap<String, _>>(text)?.into_iter();
            Value::Object(fields.map(|(name, json)| Ok((name, convert(json)?))).collect::<Result<_>>()?)
        }
        _ => Value::Number(text.parse()?),
    })
}

/// Lists JSON documents in the order of one field.
#[derive(Parser)]
struct Arguments {
    /// A file with a JSON object on each line [default: a bundled sample]
    file: Option<PathBuf>,
    /// The field to index
    #[arg(long, default_value = "place")]
    field: String,
    /// List only the arrays that start with the elements of this JSON array
    #[arg(long, value_name = "ARRAY", value_parser = parse)]
    starts_with: Option<Value>,
}

fn main() -> Result<()> {
    let Arguments { file, field, starts_with } = Arguments::parse();
    let leading = match &starts_with {
        Some(Value::Array(elements)) => Some(&elements[..]),
        Some(_) => bail!(r#"--starts-with takes an array, such as ["europe"]"#),
        None => None,
    };
    let lines = match file {
        Some(path) => fs::read_to_string(&path).with_context(|| format!("cannot read {}", path.display()))?,
        None => include_str!("../data/documents.jsonl").into(),
    };
    let database = Database::builder().create_with_backend(InMemoryBackend::new())?;
    load(&database, lines.trim_start_matches('\u{feff}'), &field)?;
    list(&database, leading)
}
