//! The guard reads its environment, so each step runs in a process of its own.

use schottky::OrderedKey;
use schottky_schema::{Schema, assert_schema};
use std::{env, fs, process::Command};

#[derive(OrderedKey)]
struct Seat {
    row: u8,
}

#[test]
fn the_guard_creates_compares_and_updates() {
    const FILE: &str = "GUARDED_FILE";
    if let Some(path) = env::var_os(FILE) {
        return assert_schema::<Seat>(path);
    }
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("schemas/seat.json");
    let complaint = |setting: &str| {
        let mut command = Command::new(env::current_exe().unwrap());
        command.args(["the_guard_creates", "--nocapture"]).env(FILE, &path).env("SCHOTTKY_SCHEMA", setting);
        let output = command.env("RUST_BACKTRACE", "0").output().unwrap();
        (!output.status.success()).then(|| String::from_utf8(output.stderr).unwrap())
    };
    let (current, file) = (Schema::of::<Seat>().to_json(), || fs::read_to_string(&path).unwrap());

    assert!(complaint("").unwrap().contains("To create it, run this test with SCHOTTKY_SCHEMA=update"));
    assert!(complaint("yes").unwrap().contains("set it to `update` or `rebuilt`"));
    assert!(!path.exists());
    assert_eq!((complaint("update"), complaint(""), file()), (None, None, current.clone()));

    fs::write(&path, current.replace("\"row\"", "\"line\"")).unwrap();
    assert!(complaint("").unwrap().contains("needs no rebuild, but is not recorded"));
    assert_eq!((complaint("update"), file()), (None, current.clone()));

    let descending = current.replace("asc", "desc");
    fs::write(&path, &descending).unwrap();
    assert!(complaint("update").unwrap().contains("`row`: was DESC, now ASC; rebuild the index"));
    assert_eq!(file(), descending);
    assert_eq!((complaint("rebuilt"), file()), (None, current));

    fs::write(&path, "{\"schema_version\": 2}").unwrap();
    assert!(complaint("rebuilt").unwrap().contains("`schema_version` 2"));
}
