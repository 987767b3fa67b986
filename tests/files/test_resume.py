"""A file is stored once, however often and however far it is loaded."""

import gzip
import io
import json
import signal
import subprocess

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from loading import Loader, rejections

COUNT = 40_000  # three chunks
TIME = "2026-01-01T00:00:00Z"


def lines(template, numbers=range(COUNT)):
    return "".join(template.replace("#", str(n)) + "\n" for n in numbers).encode()


def records():
    return [{"message": str(n)} for n in range(COUNT)]


def parquet():
    out = io.BytesIO()
    pq.write_table(pa.Table.from_pylist(records()), out, row_group_size=7000)
    return out.getvalue()


FILES = {
    "lines.ndjson": lambda: lines('{"message": "#"}'),
    "lines.ndjson.gz": lambda: gzip.compress(lines('{"message": "#"}')),
    "array.json": lambda: json.dumps(records(), indent=1).encode(),
    "wrapped.json": lambda: json.dumps({"Records": records()}).encode(),
    "plain.log": lambda: lines(f"{TIME} #\n  at Main.run"),
    "pairs.log": lambda: lines(f'ts={TIME} message="#"'),
    "table.csv": lambda: ("Title\n\nk;message\n" + lines('a;"#\nmore"').decode()).encode("utf-16"),
    "rows.parquet": parquet,
}


@pytest.fixture(scope="module")
def own_instance(make_module_instance):
    """Failpoints would reach other tests' loads."""
    return make_module_instance()


@pytest.fixture
def loader(own_instance, dataset, tmp_path):
    return Loader(own_instance, dataset, tmp_path)


def numbers(loader):
    return loader.select(r"split_part(raw->>'message', E'\n', 1)::int")


@pytest.mark.parametrize("name", FILES)
def test_a_load_that_is_killed_goes_on_with_no_gap_and_no_repeat(loader, name):
    path = loader.write(name, FILES[name]())
    for point in ("committed", "committing", "committed"):
        loader.instance.failpoints.arm(f"ingest-{point}", "kill")
        assert loader.run(path, check=False).returncode == -signal.SIGKILL
    assert 0 < len(numbers(loader)) < COUNT

    assert "going on from where" in loader.run(path).stderr
    assert "Stored 0 events" in loader.run(path).stdout
    assert numbers(loader) == [*range(COUNT)]


def test_a_finished_file_is_stored_again_only_when_asked(loader):
    path = loader.write("a.ndjson", '{"message": "1"}\n')
    loader.run(path)
    done = loader.run(loader.folder / ".." / loader.folder.name / "a.ndjson")
    assert "loaded before" in done.stderr and "--again" in done.stderr
    assert numbers(loader) == [1]

    loader.run(path, "--again")
    loader.run(path)
    assert numbers(loader) == [1, 1]


def test_another_path_dataset_or_stream_is_loaded_whole(loader):
    path = loader.write("a.ndjson", '{"message": "1"}\n')
    loader.run(path, loader.write("b.ndjson", path.read_bytes()))
    loader.run(stdin=path.read_bytes())
    loader.run(stdin=path.read_bytes())
    assert numbers(loader) == [1] * 4

    assert "Stored 1" in loader.instance.run("ingest", f"{loader.dataset}_b", path).stdout
    loader.instance.query("SELECT gobble.drop_dataset(%s)", [loader.dataset])
    loader.run(path)
    assert numbers(loader) == [1]


@pytest.mark.parametrize("first_end", ["\n", ""])
def test_of_a_file_that_grew_only_the_new_rows_are_stored(loader, first_end):
    loader.load("t.csv", f"k,message\na,1{first_end}")
    done = loader.load("t.csv", "k,message\na,1\nb,2\nbroken\n", check=False)
    assert numbers(loader) == [1, 2]
    assert list(rejections(done)) == [4]


def test_a_file_that_changed_is_a_new_one(loader):
    loader.load("t.csv", "k,message\na,1\nb,2\n")
    assert "has changed" in loader.load("t.csv", "k,message\na,3\nb,2\n").stderr
    loader.load("t.csv", "k,message\na,4\n")
    assert numbers(loader) == [1, 2, 3, 2, 4]


def test_what_continues_a_loaded_event_is_not_dropped_in_silence(loader):
    start = f"{TIME} failed\n"
    loader.load("app.log", start)
    loader.load("app.log", f"{start}  at Main.run\n{TIME} half")
    done = loader.load("app.log", f"{start}  at Main.run\n{TIME} half done\n", check=False)

    assert loader.select("message") == ["failed", "at Main.run", "half"]
    assert "half written" in rejections(done)[3]


def test_a_commit_whose_reply_is_lost_is_not_repeated(loader):
    path = loader.write("a.ndjson", FILES["lines.ndjson"]())
    with loader.instance.failpoints.armed("ingest-committed", "fail"):
        load = loader.instance.spawn("ingest", loader.dataset, path, stdout=subprocess.PIPE)
        loader.instance.failpoints.wait("ingest-committed")

    assert f"Stored {COUNT} events" in load.communicate()[0].decode()
    assert numbers(loader) == [*range(COUNT)]


def test_two_loads_of_one_file_store_it_once(loader):
    path = loader.write("a.ndjson", FILES["lines.ndjson"]())
    failpoints = loader.instance.failpoints
    with failpoints.armed("ingest-committed", "pause"):
        slow = loader.instance.spawn("ingest", loader.dataset, path, stderr=subprocess.PIPE)
        failpoints.wait("ingest-committed")
        slow.send_signal(signal.SIGSTOP)
    try:
        loader.run(path)
    finally:
        slow.send_signal(signal.SIGCONT)

    assert "another process is loading" in slow.communicate()[1].decode()
    assert numbers(loader) == [*range(COUNT)]


@pytest.mark.parametrize("more", ["", "b,2\n"])
@pytest.mark.parametrize(
    ("first", "second"), [(None, "latin1"), ("latin1", None), ("latin1", "windows-1251")]
)
def test_another_encoding_does_not_make_a_file_a_new_one(loader, first, second, more):
    def load(text, encoding, *flags):
        named = ["--encoding", encoding] if encoding else []
        return loader.load("t.csv", text.encode("latin1"), *named, *flags, check=False)

    text = "k,message\ncafé,1\n"
    load(text, first)
    for flags in ([], ["--follow"]):
        done = load(text + more, second, *flags)
        assert done.returncode == 1
        assert f"loaded as {first or 'UTF-8'}" in done.stderr and "--again" in done.stderr
    assert numbers(loader) == [1]

    loader.instance.query(f"DELETE FROM {loader.dataset}")
    load(text, second, "--again")
    assert load(text + more, second).returncode == 0
    assert numbers(loader) == ([1, 2] if more else [1])


def test_another_encoding_goes_on_if_it_reads_the_loaded_part_alike(loader):
    loader.load("t.csv", "k,message\na,1\n")
    loader.load("t.csv", "k,message\na,1\né,2\n".encode("latin1"), "--encoding=latin1")
    assert loader.select("k") == ["a", "é"]
