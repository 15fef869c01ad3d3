"""Times a clean debug build of a crate with derives, ours beside serde's."""

import statistics
import subprocess
import tempfile
import time
from pathlib import Path

ROUNDS = 5
RUNTIME = Path(__file__).resolve().parent.parent / "schottky"
# Cargo builds a path dependency incrementally, which is slower, and one from git or a registry not.
PROFILE = '[profile.dev.package."*"]\nincremental = false\n'
CONTENDERS: list[tuple[str, str]] = [
    (f"schottky = {{ path = '{RUNTIME}' }}", "schottky::OrderedKey"),
    ('serde = { version = "1", features = ["derive"] }', "serde::Serialize, serde::Deserialize"),
]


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
    rounds = [[build_seconds(*contender) for contender in CONTENDERS] for _ in range(ROUNDS)]
    print("| Clean debug build | schottky, s | serde, s |\n|---|--:|--:|")
    for case, name in enumerate(["1 derive", "100 derives"]):
        ours, theirs = (statistics.median(times[who][case] for times in rounds) for who in range(2))
        print(f"| {name} | {ours:.1f} | {theirs:.1f} |")


if __name__ == "__main__":
    main()
