//! Builds and runs the example programs.

use std::{
    collections::BTreeMap,
    path::PathBuf,
    process::{Command, Stdio},
    sync::LazyLock,
};

/// Cargo tells a test where binaries are, but not examples, and `cargo test --test NAME` would leave them stale.
static EXAMPLES: LazyLock<BTreeMap<String, PathBuf>> = LazyLock::new(|| {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["build", "--quiet", "--examples", "--message-format=json-render-diagnostics"]);
    // The packages that `.ci/stores` or `cargo test --workspace` selects, so that their build is reused.
    cargo.args(if env!("CARGO_PKG_NAME") == "schottky-examples" {
        &["--features=large-stores"]
    } else {
        &["--workspace"]
    });
    let executable = |line| {
        let message: serde_json::Value = serde_json::from_str(line).unwrap();
        Some((message["target"]["name"].as_str()?.into(), message["executable"].as_str()?.into()))
    };
    output(cargo.stderr(Stdio::inherit())).lines().filter_map(executable).collect()
});

pub fn example(name: &str) -> Command {
    Command::new(&EXAMPLES[name])
}

/// What the program printed if it succeeded, and otherwise its complaint. It must not panic.
pub fn run(command: &mut Command) -> Result<String, String> {
    let output = command.env("RUST_BACKTRACE", "0").output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert!(!stderr.contains("panicked"), "{stderr}");
    if output.status.success() { Ok(stdout) } else { Err(stderr) }
}

#[track_caller]
pub fn output(command: &mut Command) -> String {
    run(command).unwrap()
}

#[track_caller]
pub fn assert_refuses(command: &mut Command, complaint: &str) {
    let stderr = run(command).unwrap_err();
    assert!(stderr.contains(complaint), "{stderr}");
}
