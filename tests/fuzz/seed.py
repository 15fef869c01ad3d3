"""Fills corpus/ with valid inputs from the vectors and the golden files. The `derived` target makes its own."""

import hashlib
import json
from pathlib import Path

HERE = Path(__file__).parent
TESTS = HERE.parent

COLUMNS: list[tuple[str, str]] = [
    ("a text desc nulls first, b int4 not null", '["é\\u0000", 1]'),
    ('a text collate "uca1400_czech_as_cs" not null, b char(3) nulls last', '["ch", "a "]'),
    ("prefix 'f', a list(record(x bytes(2) desc, y f64)) desc nulls last", '[[["\\\\x00ff", "NaN"]]]'),
    ("enum(A, B = 5 (x u32(nonzero) not null, y instant desc))", '{"B": [1, null]}'),
    ("a token(producer 'p' version 'v') not null, b range(date)[] nulls first", '["\\\\x00", "{empty}"]'),
    ("compact, a u64 desc not null fixed, b set(i16 desc) nulls first, c text not null raw", '[1, [300, 2], "a"]'),
    ("a numeric(5,2) not null was b, c varchar(3)[] nulls last, d timestamp(3) nulls last", '[1.5, ["a"], null]'),
    ("compact, a record(int4 desc, text collate bin) not null, b list(text desc) not null", '[[1, "a"], ["b"]]'),
    ("compact, a map(numeric, list(record() not null, 2)) desc not null", '[{"1.5": [[], []]}]'),
    (
        "compact, recursive(V), recursive V as enum(N, L(list(recursive(V))), M(map(text, recursive(V)) desc))",
        '{"L": [["N", {"M": [{"a": "N"}]}]]}',
    ),
]


def add(target: str, data: bytes) -> None:
    folder = HERE / "corpus" / target
    folder.mkdir(parents=True, exist_ok=True)
    (folder / hashlib.sha1(data).hexdigest()).write_bytes(data)


def add_text(text: str) -> None:
    """Offers the text to every type, since the target's first byte chooses one."""
    for choice in range(32):
        add("text", bytes([choice]) + text.encode())


def main() -> None:
    for case in json.loads((TESTS / "vectors/postgres/index.json").read_text()):
        columns = f"a {case['sql_type']} desc nulls last"
        add("columns", f"{columns};{columns}".encode())
        for line in (TESTS / f"vectors/postgres/{case['case']}.jsonl").read_text().splitlines()[:4]:
            value = json.loads(line)["value"] or ""
            add_text(value)
            add("coder", f"{columns}\n{json.dumps([value])}".encode())
    for name in ["utf8mb4_uca1400_swedish_nopad_ai_ci", "icu:de-u-co-phonebk-ks-level2"]:
        add_text(name)
    for columns, row in COLUMNS:
        add("columns", f"{columns};{columns}".encode())
        add("coder", f"{columns}\n{row}".encode())

    for line in (TESTS / "vectors/compact/keys.jsonl").read_text().splitlines():
        table = json.loads(line)
        add("columns", f"{table['columns']};{table['columns']}".encode())
        add("coder", f"{table['columns']}\n".encode() + bytes.fromhex(table["rows"][0]["hex"]))
    for line in (TESTS / "vectors/queries/tables.jsonl").read_text().splitlines():
        for query in json.loads(line)["queries"][:5]:
            add("sql", query["where"].encode())
    for query in json.loads((TESTS / "vectors/queries/pasted.jsonl").read_text())["queries"]:
        clause = query["where"]
        for theirs, ours in [("id", "a"), ("state", "b"), ("amount", "c"), ("active", "d")]:
            clause = clause.replace(theirs, ours)
        add("sql", clause.encode())
    add("sql", b"b like $1 or a > $2")
    for file in (TESTS.parent / "schottky-schema/tests/suite/files").iterdir():
        add("schema_file", json.dumps(json.loads(file.read_text()), separators=(",", ":")).encode())

    for seed in range(8):
        add("tables", hashlib.shake_128(bytes([seed])).digest(1024))

    golden = json.loads((TESTS / "golden/schema.json").read_text())
    for field in golden["fields"]:
        add("schema_file", json.dumps({**golden, "fields": [field]}).encode())
    for line in (TESTS / "golden/keys.txt").read_text().splitlines():
        name, *keys = line.split()
        aliases = {"array": "int4[]", "range": "int4range", "multirange": "int8multirange"}
        if len(keys) == 4 and name != "#":
            add("coder", f"a {aliases.get(name, name)} nulls last\n".encode() + bytes.fromhex(keys[1]))
            add("kernels", bytes.fromhex("".join(keys)))


if __name__ == "__main__":
    main()
