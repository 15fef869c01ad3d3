//! The `schottky` command: encodes, decodes and explains keys, and compares schemas.

mod keys;
mod lines;
mod schemas;
mod verbs;

use clap::{Args, Parser, Subcommand};
use schemas::load_keyspace;
use std::{
    env,
    fmt::Display,
    io::{self, Write},
    process::ExitCode,
};

/// Encodes, decodes, explains and queries order-preserving keys, and compares their schemas.
#[derive(Parser)]
#[command(name = "schottky", version, after_help = EXAMPLE)]
struct Arguments {
    #[command(flatten)]
    schemas: Schemas,
    #[command(subcommand)]
    verb: Verb,
}

// Not a global option, of which those after the verb would replace those before it.
#[derive(Args)]
struct Schemas {
    /// A schema file's path, or a column list; once for each type of key
    #[arg(short, long)]
    schema: Vec<String>,
}

#[derive(Args, Clone, Copy)]
struct Input {
    /// Report a bad line, or a key that fits no schema, and go on; then exit with 1
    #[arg(short, long)]
    keep_going: bool,
}

#[derive(Args)]
struct Keys {
    /// In hex, or as ldb, Python or Rust print them [default: the lines of standard input]
    keys: Vec<String>,
    /// Read the keys as base64, or from what `etcdctl get -w json` prints
    #[arg(long)]
    base64: bool,
    #[command(flatten)]
    input: Input,
}

const EXAMPLE: &str =
    r#"Example: schottky encode --schema 'origin text not null, delay int4 desc nulls last' '["JFK", 12]'"#;

#[derive(Subcommand)]
enum Verb {
    /// Turn rows of JSON into keys in hex, one a line
    Encode {
        #[command(flatten)]
        schemas: Schemas,
        /// Each an array, or an object by field name [default: the lines of standard input]
        rows: Vec<String>,
        #[command(flatten)]
        input: Input,
    },
    /// Turn keys into rows of JSON, one a line
    Decode {
        #[command(flatten)]
        schemas: Schemas,
        #[command(flatten)]
        keys: Keys,
        /// Only the keys that meet this SQL condition
        #[arg(short = 'w', long = "where", allow_hyphen_values = true)]
        clause: Option<String>,
    },
    /// Print the ranges of keys to scan for a condition, one a line
    Range {
        #[command(flatten)]
        schemas: Schemas,
        /// An SQL condition [default: every key of the schema]
        #[arg(short = 'w', long = "where", allow_hyphen_values = true)]
        clause: Option<String>,
    },
    /// Show what each byte of a key, a prefix or a bound is, or where a key is damaged
    Explain {
        #[command(flatten)]
        schemas: Schemas,
        #[command(flatten)]
        keys: Keys,
    },
    /// List the changes between two schemas; exit with 1 if stored keys need a rebuild
    Check {
        /// The schema that the keys were written with: a file's path, or a column list
        old: String,
        /// The schema that is to read them
        new: String,
        /// A field or a variant that is the same under a new name; each side is a name, or a path such as route.code
        #[arg(long, value_name = "OLD=NEW")]
        renamed: Vec<String>,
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

fn run(Arguments { schemas: before, verb }: Arguments) -> Result<u8, Stop> {
    let keyspace = |after: &Schemas| load_keyspace(&[&before.schema[..], &after.schema].concat());
    match verb {
        Verb::Encode { schemas, rows, input } => verbs::encode(&keyspace(&schemas)?, &rows, input),
        Verb::Decode { schemas, keys, clause } => verbs::decode(&keyspace(&schemas)?, &keys, clause.as_deref()),
        Verb::Range { schemas, clause } => verbs::range(&keyspace(&schemas)?, clause.as_deref()),
        Verb::Explain { schemas, keys } => verbs::explain(&keyspace(&schemas)?, &keys),
        Verb::Check { old, new, renamed } if before.schema.is_empty() => verbs::check(&old, &new, &renamed),
        Verb::Check { .. } => Err(Stop::broken("`check` takes two schemas as arguments, and no --schema")),
    }
}

/// Messages quote paths and arguments, which can hold anything. Only the characters in `kept` are sure to stay as they are.
fn complain(message: &str, kept: &str) {
    let escape = |c: char| if kept.contains(c) { c.to_string() } else { c.escape_debug().to_string() };
    // There is nowhere left to report a failure of this.
    let _ = writeln!(io::stderr(), "{}", message.trim_end().chars().map(escape).collect::<String>());
}

fn report(message: &str) {
    complain(&format!("schottky: {message}"), "\"'\\");
}

/// The parser's message has lines of its own, so those of the arguments that it quotes are escaped first.
fn report_misuse(misuse: &clap::Error) {
    let on_one_line = env::args_os().map(|argument| argument.to_string_lossy().replace('\n', "\\n"));
    complain(&Arguments::try_parse_from(on_one_line).err().as_ref().unwrap_or(misuse).to_string(), "\n\"'\\");
}

fn main() -> ExitCode {
    ExitCode::from(match Arguments::try_parse().map(run) {
        Ok(Ok(status)) => status,
        Ok(Err(Stop::ClosedPipe)) => 0,
        Ok(Err(Stop::Failed { status, message })) => {
            report(&message);
            status
        }
        Err(misuse) if misuse.use_stderr() => {
            report_misuse(&misuse);
            BROKEN
        }
        Err(help) => help.exit(),
    })
}
