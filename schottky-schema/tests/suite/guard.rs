//! The guard reads its environment, so each step runs in a process of its own.

use schottky::OrderedKey;
use schottky_schema::{Schema, assert_schema};
use std::{env, fs, path::Path, process::Command, thread};

#[derive(OrderedKey)]
struct Seat {
    #[key(was = "line")]
    row: u8,
}

const FILE: &str = "GUARDED_FILE";

/// Guards the file from several threads at once, as tests do. Gives whether they passed, and what they said.
fn guard(path: &Path, setting: &str) -> (bool, String) {
    let mut command = Command::new(env::current_exe().unwrap());
    command.args(["the_guard_creates", "--nocapture"]).env(FILE, path).env("SCHOTTKY_SCHEMA", setting);
    let output = command.env("RUST_BACKTRACE", "0").output().unwrap();
    (output.status.success(), String::from_utf8(output.stderr).unwrap())
}

#[test]
fn tests_can_create_one_file_side_by_side() {
    let directory = tempfile::tempdir().unwrap();
    for round in 0..30 {
        assert_eq!(guard(&directory.path().join(round.to_string()), "update"), (true, String::new()));
    }
    assert_eq!(fs::read_dir(&directory).unwrap().count(), 30);
}

#[cfg(unix)]
#[test]
fn a_link_stays_a_link_and_an_odd_path_is_escaped() {
    let directory = tempfile::tempdir().unwrap();
    let (link, target) = (directory.path().join("a\nlink"), directory.path().join("shared/seat.json"));
    std::os::unix::fs::symlink("shared/seat.json", &link).unwrap();
    assert!(guard(&link, "").1.contains("a\\nlink: the file does not exist"));
    assert!(guard(&link, "update").0);
    let current = fs::read_to_string(&target).unwrap();
    fs::write(&target, current.replace("asc", "desc")).unwrap();
    assert!(guard(&link, "rebuilt").0 && link.is_symlink());
    assert_eq!(fs::read_to_string(&target).unwrap(), current);
}

#[test]
fn the_guard_creates_compares_and_updates() {
    if let Some(path) = env::var_os(FILE) {
        return thread::scope(|scope| (0..4).for_each(|_| _ = scope.spawn(|| assert_schema::<Seat>(&path))));
    }
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("schemas/seat.json");
    let complaint = |setting| Some(guard(&path, setting)).filter(|(passed, _)| !passed).map(|(_, said)| said);
    let (current, file) = (Schema::of::<Seat>().to_json(), || fs::read_to_string(&path).unwrap());

    assert!(complaint("").unwrap().contains("To create it, run this test with SCHOTTKY_SCHEMA=update"));
    assert!(complaint("yes").unwrap().contains("set it to `update` or `rebuilt`"));
    assert!(!path.exists());
    assert_eq!((complaint("update"), complaint(""), file()), (None, None, current.clone()));

    fs::write(&path, current.replace("\"row\"", "\"rank\"")).unwrap();
    assert!(complaint("update").unwrap().contains("if this is a rename, add `#[key(was = \"rank\")]`"));
    fs::write(&path, current.replace("\"row\"", "\"line\"")).unwrap();
    assert!(complaint("").unwrap().contains("needs no rebuild, but is not recorded"));
    assert_eq!((complaint("update"), file()), (None, current.clone()));

    let descending = current.replace("asc", "desc");
    fs::write(&path, &descending).unwrap();
    assert!(complaint("update").unwrap().contains("`row`: was DESC, now ASC; rebuild the index"));
    assert_eq!(file(), descending);
    assert_eq!((complaint("rebuilt"), file()), (None, current));

    fs::write(&path, "{\"schema_version\": 4}").unwrap();
    assert!(complaint("rebuilt").unwrap().contains("`schema_version` 4"));
}
