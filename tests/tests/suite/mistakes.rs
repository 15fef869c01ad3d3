//! Each mistake in a derive gives one error, on the user's own token, with the remedy.

use std::{
    fs,
    path::Path,
    process::Command,
    time::{Duration, Instant},
};

/// The compiler's wording drifts between releases. On any but the one that the files came from, `.ci/run` names a copy of
/// them in `SCHOTTKY_MISTAKES`, and has trybuild overwrite the wording there.
#[test]
#[ignore = "slow, and tied to one compiler release; .ci/run runs it"]
fn each_mistake_gives_its_one_error() {
    let folder = std::env::var("SCHOTTKY_MISTAKES").unwrap_or_else(|_| "tests/ui".into());
    assert!(Path::new(&folder).join("union.rs").exists(), "{folder} does not hold the cases");
    trybuild::TestCases::new().compile_fail(format!("{folder}/*.rs"));
}

const MUTUAL: &str = "
use schottky::OrderedKey;
#[derive(OrderedKey)] ATTRIBUTE enum V { N, K(Vec<R>), J(Vec<(R, R)>) }
#[derive(OrderedKey)] ATTRIBUTE struct R { t: String, id: V, more: Vec<V> }
fn main() { V::decode(&V::N.to_vec()).unwrap(); R::decode_in(&[], &mut []).unwrap(); }";

const MUTUAL_BORROWING: &str = "
use schottky::OrderedKey;
#[derive(OrderedKey)] enum V<'a> { N(&'a str), K(Vec<R<'a>>), J(Vec<(R<'a>, R<'a>)>) }
#[derive(OrderedKey)] struct R<'a> { id: V<'a>, more: Vec<V<'a>> }
fn main() { V::decode_in(&[], &mut []).unwrap(); }";

const MUTUAL_TRANSPARENT: &str = "
use schottky::OrderedKey;
#[derive(OrderedKey)] #[key(transparent)] struct V(Vec<(R, R)>);
#[derive(OrderedKey)] #[key(transparent)] struct R(Vec<(V, Box<V>)>);
fn main() { R::decode(&[]).unwrap(); }";

const GENERIC_IN_FORMAT_1: &str = "
use schottky::OrderedKey;
#[derive(OrderedKey)] #[key(compact, recursive)] struct Tree(Vec<Tree>);
#[derive(OrderedKey)] struct Holder<T>(T);
fn main() { Holder(Tree(vec![])).to_vec(); }";

const GENERIC_TOO_DEEP: &str = "
#![recursion_limit = \"1024\"]
use schottky::OrderedKey;
type Four<T> = Vec<Vec<Vec<Vec<T>>>>;
type Sixteen<T> = Four<Four<Four<Four<T>>>>;
type SixtyFour<T> = Sixteen<Sixteen<Sixteen<Sixteen<T>>>>;
#[derive(OrderedKey)] struct Holder<T>(T);
fn main() { Holder(SixtyFour::<SixtyFour<u16>>::new()).to_vec(); }";

/// Builds `source` as a program, and gives its errors. The limit is for a compiler that never ends, and is no measure.
fn errors_of(source: &str, limit: Duration) -> String {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("mistakes");
    let runtime = Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("schottky");
    let manifest = format!(
        "[workspace]\n[package]\nname = 'mistake'\nedition = '2024'\n[dependencies]\nschottky.path = {runtime:?}"
    );
    fs::create_dir_all(folder.join("src")).unwrap();
    fs::write(folder.join("Cargo.toml"), manifest).unwrap();
    fs::copy(runtime.with_file_name("Cargo.lock"), folder.join("Cargo.lock")).unwrap();
    fs::write(folder.join("src/main.rs"), source).unwrap();

    let (log, start) = (folder.join("errors"), Instant::now());
    let mut build = Command::new(env!("CARGO"));
    build.args(["build", "--quiet", "--offline", "--target-dir", "target"]).current_dir(&folder);
    let mut build = build.stderr(fs::File::create(&log).unwrap()).spawn().unwrap();
    while build.try_wait().unwrap().is_none() {
        if start.elapsed() > limit {
            build.kill().unwrap();
            panic!("the build did not end: {source}");
        }
        std::thread::sleep(Duration::from_millis(50));
    }
    if build.wait().unwrap().success() { String::new() } else { fs::read_to_string(log).unwrap() }
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn builds_of_recursive_and_deep_types_end_and_say_what_to_do() {
    assert_eq!(errors_of("fn main() {}", Duration::MAX), "");
    let errors_of = |source: &str| errors_of(source, Duration::from_secs(20));
    assert_eq!(errors_of(&MUTUAL.replace("ATTRIBUTE", "#[key(compact, recursive)]")), "");
    let add_recursive = "IF_THIS_TYPE_CONTAINS_ITSELF_ADD_KEY_COMPACT_RECURSIVE";
    for (source, remedy) in [
        (&*MUTUAL.replace("ATTRIBUTE", ""), add_recursive),
        (MUTUAL_BORROWING, add_recursive),
        (MUTUAL_TRANSPARENT, add_recursive),
        (GENERIC_IN_FORMAT_1, "make the key compact"),
        (GENERIC_TOO_DEEP, "this key nests too deeply"),
    ] {
        let errors = errors_of(source);
        assert!(errors.contains(remedy), "{errors}");
    }
}
