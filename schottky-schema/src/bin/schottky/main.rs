//! The `schottky` command: encodes, decodes and explains keys, and compares schemas.

mod input;
mod lines;

use clap::{Parser, Subcommand};
use input::{load_schema, parse_hex};
use lines::Output;
use schottky_schema::{Coder, Value};
use std::{
    fmt::{Display, Write as _},
    io::{self, Write as _},
    process::ExitCode,
};

/// Encodes, decodes and explains order-preserving keys, and compares their schemas.
#[derive(Parser)]
#[command(name = "schottky", version, after_help = EXAMPLE)]
struct Arguments {
    /// A schema file's path, or a column list
    #[arg(short, long, global = true)]
    schema: Option<String>,
    #[command(subcommand)]
    verb: Verb,
}

const EXAMPLE: &str =
    r#"Example: schottky encode --schema 'origin text not null, delay int4 desc nulls last' '["JFK", 12]'"#;

#[derive(Subcommand)]
enum Verb {
    /// Turn rows of JSON into keys in hex, one a line
    Encode {
        /// Each an array, or an object by field name [default: the lines of standard input]
        rows: Vec<String>,
    },
    /// Turn keys in hex into rows of JSON, one a line
    Decode {
        /// In hex [default: the lines of standard input]
        keys: Vec<String>,
    },
    /// Show what each byte of a key is, or where a key is damaged
    Explain {
        /// In hex [default: the lines of standard input]
        keys: Vec<String>,
    },
    /// List the changes between two schemas; exit with 1 if stored keys need a rebuild
    Check {
        /// The schema that the keys were written with: a file's path, or a column list
        old: String,
        /// The schema that is to read them
        new: String,
    },
}

/// The exit status for a bad row or key, and for an index that needs a rebuild.
const REFUSED: u8 = 1;
/// The exit status for a bad command line, schema or stream.
const BROKEN: u8 = 2;

/// Why the command stops early.
enum Stop {
    ClosedPipe,
    Failed { status: u8, message: String },
}

impl Stop {
    fn broken(message: impl Display) -> Self {
        Self::Failed { status: BROKEN, message: message.to_string() }
    }

    fn refused(message: impl Display) -> Self {
        Self::Failed { status: REFUSED, message: message.to_string() }
    }
}

fn coder(schema: Option<&str>) -> Result<Coder, Stop> {
    let schema = schema.ok_or_else(|| Stop::broken("--schema is needed: a schema file's path, or a column list"))?;
    Coder::new(&load_schema(schema)?).map_err(Stop::broken)
}

fn encode(coder: &Coder, rows: &[String]) -> Result<(), Stop> {
    let (mut key, mut digits) = (Vec::new(), Vec::new());
    lines::for_each(rows, |row, output| {
        key.clear();
        coder.append_to(&Value::from_json(row).map_err(Stop::refused)?, &mut key).map_err(Stop::refused)?;
        digits.resize(2 * key.len(), 0);
        const_hex::encode_to_slice(&key, &mut digits).expect("there are two digits for each byte");
        output.line(&digits)
    })
}

fn decode(coder: &Coder, keys: &[String]) -> Result<(), Stop> {
    let (mut key, mut row) = (Vec::new(), String::new());
    lines::for_each(keys, |digits, output| {
        parse_hex(digits, &mut key)?;
        row.clear();
        write!(row, "{}", coder.decode(&key).map_err(Stop::refused)?).expect("a String takes any text");
        if row.len() > lines::MAX_LEN {
            return Err(Stop::refused(format_args!("the row would be longer than {} bytes", lines::MAX_LEN)));
        }
        output.line(row.as_bytes())
    })
}

fn explain(coder: &Coder, keys: &[String]) -> Result<(), Stop> {
    let (mut key, mut separator) = (Vec::new(), "");
    lines::for_each(keys, |digits, output| {
        parse_hex(digits, &mut key)?;
        let explanation = coder.explain(&key);
        output.print(format_args!("{separator}{explanation}"))?;
        separator = "\n";
        explanation.error().map_or(Ok(()), |error| Err(Stop::refused(error)))
    })
}

fn check(old: &str, new: &str) -> Result<u8, Stop> {
    let old = load_schema(old)?;
    let changes = load_schema(new)?.changes_since(&old);
    let mut output = Output::new();
    let printed = match changes.as_slice() {
        [] => output.line(b"no changes; stored keys stay valid"),
        _ => changes.iter().try_for_each(|change| output.print(format_args!("{change}\n"))),
    };
    match printed.and_then(|()| output.flush()) {
        // The verdict stands whether or not anyone reads the reasons.
        Ok(()) | Err(Stop::ClosedPipe) => {
            Ok(if changes.iter().any(|change| change.needs_rebuild()) { REFUSED } else { 0 })
        }
        Err(stop) => Err(stop),
    }
}

fn run(Arguments { schema, verb }: Arguments) -> Result<u8, Stop> {
    match (verb, schema.as_deref()) {
        (Verb::Encode { rows }, schema) => encode(&coder(schema)?, &rows).map(|()| 0),
        (Verb::Decode { keys }, schema) => decode(&coder(schema)?, &keys).map(|()| 0),
        (Verb::Explain { keys }, schema) => explain(&coder(schema)?, &keys).map(|()| 0),
        (Verb::Check { old, new }, None) => check(&old, &new),
        (Verb::Check { .. }, Some(_)) => Err(Stop::broken("`check` takes two schemas as arguments, and no --schema")),
    }
}

/// Messages quote paths and arguments, which can hold anything.
fn complain(message: &str, status: u8) -> ExitCode {
    let escape = |c: char| if "\n\"'\\".contains(c) { c.to_string() } else { c.escape_debug().to_string() };
    // There is nowhere left to report a failure of this.
    let _ = writeln!(io::stderr(), "{}", message.trim_end().chars().map(escape).collect::<String>());
    ExitCode::from(status)
}

fn main() -> ExitCode {
    match Arguments::try_parse().map(run) {
        Ok(Ok(status)) => ExitCode::from(status),
        Ok(Err(Stop::ClosedPipe)) => ExitCode::SUCCESS,
        Ok(Err(Stop::Failed { status, message })) => complain(&format!("schottky: {message}"), status),
        Err(misuse) if misuse.use_stderr() => complain(&misuse.to_string(), BROKEN),
        Err(help) => help.exit(),
    }
}
