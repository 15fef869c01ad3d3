//! Built by `.ci/release` on each release, where it writes, and with the feature `upgraded` on today's crates, where it reads.

#[cfg_attr(not(feature = "upgraded"), path = "write_databases.rs")]
#[cfg_attr(feature = "upgraded", path = "read_databases.rs")]
mod databases;
mod keys;

use schottky::{Key, OrderedKey};
use schottky_schema::Schema;
use std::{fs, path::Path};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// The key of the databases.
#[derive(OrderedKey)]
struct Visit {
    user: String,
    #[key(desc)]
    time: u64,
}

fn visits() -> [Key<Visit>; 3] {
    [("ada", 2), ("ada", 1), ("bo", 9)].map(|(user, time)| Key::from(&Visit { user: user.into(), time }))
}

fn main() -> Result {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    match (&*arguments[0], &*arguments[1]) {
        (verb, directory) if verb == if cfg!(feature = "upgraded") { "read" } else { "write" } => {
            keys::run(Path::new(directory))?;
            databases::run(Path::new(directory))?;
        }
        ("record", columns) => print!("{}", columns.parse::<Schema>()?.to_json()),
        ("open", file) => match Schema::from_json(&fs::read_to_string(file)?) {
            Ok(_) => println!("opened"),
            Err(error) => println!("refused: {error}"),
        },
        _ => return Err("the verbs are write or read, record and open".into()),
    }
    Ok(())
}

/// The environment of heed in the folder `name`.
#[expect(unsafe_code, reason = "heed has no safe way to open")]
fn heed_env(directory: &Path, name: &str) -> Result<heed::Env> {
    fs::create_dir_all(directory.join(name))?;
    // SAFETY: one program at a time uses the folder.
    Ok(unsafe { heed::EnvOpenOptions::new().max_dbs(3).open(directory.join(name))? })
}
