"""The same events in each file format, and files that are past each limit."""

import gzip
import json
import shutil
import subprocess
from collections.abc import Callable, Iterator
from pathlib import Path

import pyarrow as pa
import pyarrow.csv
import pyarrow.json
import pyarrow.parquet as pq

from harness.paths import GOBBLE

LOG_TIME = "2026-01-01T00:00:00Z"
OVERSIZED = 32 << 20  # four times the limit of an event
ROW_GROUP_ROWS = 20_000


def write_array(lines: Path, path: Path, start: str = "[", end: str = "]") -> None:
    with lines.open() as source, path.open("w") as out:
        out.write(start + next(source))
        out.writelines("," + line for line in source)
        out.write(end)


def write_gzip(lines: Path, path: Path) -> None:
    with lines.open("rb") as source, gzip.open(path, "wb", 1) as out:
        shutil.copyfileobj(source, out)


def write_zstd(lines: Path, path: Path) -> None:
    with lines.open("rb") as source, pa.output_stream(path) as out:
        shutil.copyfileobj(source, out)


def write_log(lines: Path, path: Path, spell: Callable[[dict[str, object]], str]) -> None:
    with lines.open() as source, path.open("w") as out:
        out.writelines(spell(json.loads(line)) + "\n" for line in source)


def as_text(event: dict[str, object]) -> str:
    return " ".join(map(str, event.values()))


def as_logfmt(event: dict[str, object]) -> str:
    scalars = ((key, value) for key, value in event.items() if not isinstance(value, dict))
    return " ".join(f"{key}={json.dumps(value)}" for key, value in scalars)


def write_table(lines: Path, path: Path) -> None:
    """Leaves out the sparse attributes, which would be a column each."""
    with lines.open() as source:
        first = json.loads(next(source))
    del first["attributes"]
    options = pyarrow.json.ParseOptions(
        explicit_schema=pa.Table.from_pylist([first]).schema, unexpected_field_behavior="ignore"
    )
    table = pyarrow.json.read_json(lines, parse_options=options)

    if path.suffix == ".parquet":
        pq.write_table(table, path, row_group_size=ROW_GROUP_ROWS)
    else:
        separator = "\t" if path.suffix == ".tsv" else ","
        pyarrow.csv.write_csv(table, path, pyarrow.csv.WriteOptions(delimiter=separator))


WRITERS: dict[str, Callable[[Path, Path], object]] = {
    "lines.ndjson": shutil.copy,
    "lines.ndjson.gz": write_gzip,
    "lines.ndjson.zst": write_zstd,
    "array.json": write_array,
    "pretty.json": lambda lines, path: write_log(lines, path, json.JSONEncoder(indent=2).encode),
    "wrapped.json": lambda lines, path: write_array(lines, path, '{"Records": [', "]}"),
    "text.log": lambda lines, path: write_log(lines, path, as_text),
    "logfmt.log": lambda lines, path: write_log(lines, path, as_logfmt),
    "table.csv": write_table,
    "table.tsv": write_table,
    "table.parquet": write_table,
}


def generate(path: Path, count: int) -> Path:
    with path.open("wb") as out:
        subprocess.run([GOBBLE, "generate", str(count)], stdout=out, check=True)
    return path


def parquet(value: object) -> bytes:
    out = pa.BufferOutputStream()
    pq.write_table(pa.table({"m": [value]}), out, store_schema=False)
    return bytes(out.getvalue())


def past_limits() -> Iterator[tuple[str, bytes]]:
    large = "x" * OVERSIZED
    large_event = f'{{"m": "{large}"}}'.encode()
    yield "large.ndjson", large_event
    yield "large.ndjson.gz", gzip.compress(large_event, 1)
    yield "large.json", b"[" + large_event + b"]"
    yield "large-wrapped.json", b'{"Records": [' + large_event + b"]}"
    yield "large-text.log", f"{LOG_TIME} small\n{LOG_TIME} {large}\n".encode()
    yield "large-logfmt.log", f"ts={LOG_TIME} m=small\nts={LOG_TIME} m={large}\n".encode()
    yield "large.csv", f'n,m\n1,"{large}"\n'.encode()
    yield "large-header.csv", f"n,{large}\n1,2\n".encode()
    yield "large.parquet", parquet(large)
    yield "long-list.parquet", parquet([large[:1024]] * (OVERSIZED // 1024))
    yield "wide.csv", b"n," * 100_000 + b"\n"
    yield "wide.parquet", parquet({f"n{i}": 1 for i in range(10_000)})

    deep_event = b'{"a":' * 100_000 + b"1" + b"}" * 100_000
    yield "deep.ndjson", deep_event
    yield "deep.json", b"[" + deep_event + b"]"
    yield "deep-wrapped.json", b'{"Records": [' + deep_event + b"]}"
    yield "deep-pretty.json", deep_event.replace(b"{", b"{\n ")
    for depth in (200, 900):
        deep: object = 1
        for _ in range(depth):
            deep = {"a": deep}
        yield f"deep-{depth}.parquet", parquet(deep)
