"""Times the command on random rows, beside any other builds of it that are named: `command.py SCHOTTKY [OTHER...]`."""

import json
import random
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

ROWS, ROUNDS = 300_000, 15
SCHEMA = "origin text not null, delay int4 desc nulls last, carrier text not null, number u16 not null"


def random_row(draw: random.Random) -> dict[str, str | int | None]:
    return {
        "origin": draw.choice(["EWR", "JFK", "LGA"]),
        "delay": None if draw.random() < 0.1 else draw.randint(-40, 1300),
        "carrier": draw.choice(["AA", "B6", "DL", "UA", "WN"]),
        "number": draw.randint(1, 8500),
    }


def cpu_seconds(program: str, verb: str, lines: Path, output: Path = Path("/dev/null")) -> float:
    with lines.open("rb") as stdin, output.open("wb") as stdout:
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        subprocess.run([program, verb, "--schema", SCHEMA], stdin=stdin, stdout=stdout, check=True)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main() -> None:
    programs, draw = sys.argv[1:], random.Random(1)
    rows = [random_row(draw) for _ in range(ROWS)]
    with tempfile.TemporaryDirectory() as folder:
        arrays, objects, keys = (Path(folder, name) for name in ["arrays", "objects", "keys"])
        arrays.write_text("".join(json.dumps(list(row.values())) + "\n" for row in rows))
        objects.write_text("".join(json.dumps(row) + "\n" for row in rows))
        cpu_seconds(programs[0], "encode", arrays, keys)

        print(f"| Run | Keys a second |{''.join(f' {other} |' for other in programs[1:])}\n|---|{'---|' * len(programs)}")
        for verb, form, lines in [("encode", ", rows as arrays", arrays), ("encode", ", rows as objects", objects), ("decode", "", keys)]:
            rounds = [[cpu_seconds(program, verb, lines) for program in programs] for _ in range(ROUNDS)]
            print(f"| `{verb}`{form} |" + "".join(f" {ROWS / min(times) / 1e6:.1f} million |" for times in zip(*rounds)))


if __name__ == "__main__":
    main()
