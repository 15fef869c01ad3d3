"""Times a clean debug build of a crate with derives, ours beside serde's, and beside any other checkouts that are named."""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROUNDS = 3
RUNTIME = Path(__file__).resolve().parent.parent / "schottky"
# Cargo builds a path dependency incrementally, which is slower, and one from git or a registry not.
PROFILE = '[profile.dev.package."*"]\nincremental = false\n'
CONTENDERS: dict[str, tuple[str, str]] = {
    "schottky": (f"schottky = {{ path = '{RUNTIME}' }}", "schottky::OrderedKey"),
    "serde": ('serde = { version = "1", features = ["derive"] }', "serde::Serialize, serde::Deserialize"),
    **{other: (f"schottky = {{ path = '{Path(other).resolve()}/schottky' }}", "schottky::OrderedKey") for other in sys.argv[1:]},
}


def build_seconds(dependency: str, derive: str) -> tuple[float, float]:
    """A clean build with one derive, and with 100. The second reuses the first's dependencies, and adds their time."""
    with tempfile.TemporaryDirectory() as folder:
        crate = Path(folder)
        (crate / "src").mkdir()
        (crate / "Cargo.toml").write_text(f'[package]\nname = "user"\nedition = "2024"\n[dependencies]\n{dependency}\n{PROFILE}')

        def build(count: int) -> float:
            fields = "pub a: u64, pub b: String, pub c: i32"
            (crate / "src/lib.rs").write_text("".join(f"#[derive({derive})] pub struct K{n} {{ {fields} }}\n" for n in range(count)))
            subprocess.run(["cargo", "fetch", "-q"], cwd=crate, check=True)
            start = time.perf_counter()
            subprocess.run(["cargo", "build", "-q"], cwd=crate, check=True)
            return time.perf_counter() - start

        one = build(1)
        return one, one + build(100)


def main() -> None:
    rounds = [{name: build_seconds(*contender) for name, contender in CONTENDERS.items()} for _ in range(ROUNDS)]
    print("| Clean debug build | 1 derive, s | 100 derives, s |\n|---|--:|--:|")
    for name in CONTENDERS:
        one, hundred = (statistics.median(times[name][case] for times in rounds) for case in range(2))
        print(f"| {name} | {one:.1f} | {hundred:.1f} |")


if __name__ == "__main__":
    main()
