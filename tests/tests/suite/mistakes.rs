//! Each mistake in a derive gives one error, on the user's own token, with the remedy.

/// The compiler's wording drifts between releases, so this compares only on the one that the files came from.
#[test]
#[ignore = "slow, and tied to one compiler release; .ci/run runs it"]
fn each_mistake_gives_its_one_error() {
    trybuild::TestCases::new().compile_fail("tests/ui/*.rs");
}
