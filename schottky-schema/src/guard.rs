//! The guard that a user puts in a test.

use crate::{Change, Schema, change::lines, printable::printable};
use schottky::OrderedKey;
use std::{
    env,
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
    process,
    sync::atomic::{AtomicU64, Ordering},
};

const VARIABLE: &str = "SCHOTTKY_SCHEMA";

/// Asserts that the schema file at `path` describes `K`. Under `cargo test`, a relative path starts at the package.
///
/// The file is written only when the environment variable `SCHOTTKY_SCHEMA` says so: `update` creates it or records a
/// safe edit, and `rebuilt` also records an edit that needs a rebuild.
///
/// ```no_run
/// #[derive(schottky::OrderedKey)]
/// struct Flight { origin: String, number: u16 }
///
/// schottky_schema::assert_schema::<Flight>("schemas/flight.json");
/// ```
///
/// # Panics
/// If the file is missing, unreadable or out of date; the message lists the changes and says what to do. A safe edit
/// has to be recorded too, or undoing it later, which is not safe, would go unseen.
#[track_caller]
pub fn assert_schema<K: OrderedKey>(path: impl AsRef<Path>) {
    let path = path.as_ref();
    let subject = format!("key `{}`, schema file {}", K::TYPE_NAME, printable(&path.to_string_lossy()));
    if let Err(message) = guard(&Schema::of::<K>(), path) {
        panic!("{subject}: {message}");
    }
}

fn guard(current: &Schema, path: &Path) -> Result<(), String> {
    let setting = env::var_os(VARIABLE).unwrap_or_default();
    let (may_write, is_rebuilt) = match setting.to_str() {
        Some("") => (false, false),
        Some("update") => (true, false),
        Some("rebuilt") => (true, true),
        _ => return Err(format!("{VARIABLE} is {setting:?}; set it to `update` or `rebuilt`, or unset it")),
    };
    let advice = |setting| format!("run this test with {VARIABLE}={setting} and commit the file.");
    let out_of_date = match fs::read_to_string(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            format!("the file does not exist.\nTo create it, {}", advice("update"))
        }
        Err(error) => return Err(error.to_string()),
        Ok(text) => {
            let changes = current.changes_since(&Schema::from_json(&text).map_err(|error| error.to_string())?);
            if changes.is_empty() {
                return Ok(());
            }
            let (listed, is_broken) = (lines(&changes), changes.iter().any(Change::needs_rebuild));
            if is_broken && !is_rebuilt {
                let remedy = format!("Undo the edit, or see to a rebuild of the index and then {}", advice("rebuilt"));
                return Err(format!("stored keys are no longer valid.\n{listed}\n{remedy}"));
            }
            format!("the edit needs no rebuild, but is not recorded.\n{listed}\nTo record it, {}", advice("update"))
        }
    };
    if !may_write {
        return Err(out_of_date);
    }
    let text = current.to_json();
    Schema::from_json(&text).map_err(|error| format!("it could never be read back: {error}"))?;
    replace(path, &text).map_err(|error| format!("cannot write it: {error}"))
}

/// Where `path` leads, whether or not a file is there yet.
fn follow_links(path: &Path) -> PathBuf {
    let mut path = path.to_owned();
    // The file has been read or found missing, so the links have no loop.
    while let Ok(target) = fs::read_link(&path) {
        path.pop();
        path.push(target);
    }
    path
}

/// Writes by renaming, so that a failure leaves the old file whole. Tests may do this side by side.
fn replace(path: &Path, text: &str) -> io::Result<()> {
    static DRAFTS: AtomicU64 = AtomicU64::new(0);
    let path = follow_links(path);
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    let mut draft = path.clone().into_os_string();
    draft.push(format!(".{}.{}.new", process::id(), DRAFTS.fetch_add(1, Ordering::Relaxed)));
    let write = || {
        let mut file = File::create(&draft)?;
        file.write_all(text.as_bytes())?;
        fs::metadata(&path).map_or(Ok(()), |old| file.set_permissions(old.permissions()))
    };
    write().and_then(|()| fs::rename(&draft, &path)).inspect_err(|_| _ = fs::remove_file(&draft))
}
