//! The `service` example.

use super::programs::{assert_refuses, example, output, run};
use std::{
    fs,
    io::{BufRead, BufReader},
    path::Path,
    process::{Command, Stdio},
    thread,
    time::Duration,
};

fn service(file: &Path, words: &str) -> Command {
    let mut command = example("service");
    command.arg(file).args(words.split(' '));
    command
}

/// The points and the player of each line.
fn scores(listing: &str) -> Vec<(u32, u32)> {
    let numbers: Vec<_> = listing.split([' ', ',']).filter_map(|word| word.parse().ok()).collect();
    numbers.chunks(2).map(|pair| (pair[0], pair[1])).collect()
}

fn best_first(scores: &[(u32, u32)]) -> Vec<(u32, u32)> {
    let mut scores = scores.to_vec();
    scores.sort_by_key(|&(points, player)| (std::cmp::Reverse(points), player));
    scores
}

#[test]
fn it_refuses_after_a_breaking_edit_until_it_is_rebuilt() {
    let directory = tempfile::tempdir().unwrap();
    let file = &directory.path().join("scores.redb");
    assert_refuses(&mut service(file, "v1 list"), "cannot open");
    output(&mut service(file, "v1 add 50"));
    for words in ["v2 list", "v2 add 1"] {
        assert_refuses(&mut service(file, words), "`points`: was ASC, now DESC; rebuild the index");
    }
    let old = scores(&output(&mut service(file, "v1 list")));
    assert!(old.len() == 50 && old.is_sorted());

    output(&mut service(file, "v2 rebuild"));
    assert_refuses(&mut service(file, "v2 rebuild"), "nothing to rebuild");
    assert_refuses(&mut service(file, "v1 list"), "`points`: was DESC, now ASC");
    assert_eq!(scores(&output(&mut service(file, "v2 list"))), best_first(&old));
}

#[test]
fn a_kill_during_the_rebuild_leaves_the_old_index_or_the_new() {
    const ROWS: usize = 4000;
    let directory = tempfile::tempdir().unwrap();
    let [original, file] = &["original", "copy"].map(|name| directory.path().join(name));
    output(&mut service(original, &format!("v1 add {ROWS}")));
    let old = scores(&output(&mut service(original, "v1 list")));
    assert_eq!(old.len(), ROWS);

    // The rebuild prints a line for each row, and cannot get further ahead of its reader than a pipe holds. So the first
    // kills come before the commit, however slow this test is. The rest fall in and around it.
    let (mut olds, mut news) = (0, 0);
    for (lines, wait) in [(1, 0), (ROWS / 4, 0), (ROWS, 0), (ROWS, 1), (ROWS, 4), (ROWS, 16), (ROWS + 1, 0)] {
        fs::copy(original, file).unwrap();
        let mut child = service(file, "v2 rebuild").stdout(Stdio::piped()).spawn().unwrap();
        let mut progress = BufReader::new(child.stdout.take().unwrap()).lines();
        assert_eq!(progress.by_ref().take(lines).count(), lines.min(ROWS));
        thread::sleep(Duration::from_millis(wait));
        child.kill().unwrap();
        child.wait().unwrap();

        if let Ok(listing) = run(&mut service(file, "v1 list")) {
            assert!(scores(&listing) == old);
            output(&mut service(file, "v2 rebuild"));
            olds += 1;
        } else {
            news += 1;
        }
        assert!(scores(&output(&mut service(file, "v2 list"))) == best_first(&old));
    }
    assert!(olds > 0 && news > 0, "{olds} kills left the old index, and {news} the new");
}
