"""`gobble export`, in each format."""

import csv
import io
import json
import signal
import subprocess

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from planning import create

from harness.plans import arrow_rows, counted, sql_rows

AWKWARD = [
    '{"timestamp": "2026-01-01 00:00:00,250+0530", "big": 18446744073709551616, "x": 1.50}',
    '{"timestamp": 1772359200123, "a.b": null, "a": {"b": {}, "": [1, {"c": "\\u00e9\\n"}]}}',
    '{"timestamp": "0001-02-01T00:00:00Z", "Records": [{"n": 1}, {"n": 2}], "ok": true}',
    '{"timestamp": "9999-12-30T23:59:59.999999Z", "x": 0.30000000000000004, "ok": false, "s": ""}',
]
FORMULAS = ["=1+1", "+1", "-1+1", "@SUM(A1)", "\tx", "\rx", "\nx", "  =1", "＝1", '=A("x",1)']


@pytest.fixture(scope="module")
def awkward(instance):
    create(instance, "awkward")
    instance.ingest("awkward", AWKWARD)
    instance.seal("awkward")
    instance.ingest("awkward", AWKWARD)
    return "awkward"


def csv_rows(instance, *arguments):
    text = instance.run("export", *arguments, "--format=csv").stdout
    return list(csv.reader(io.StringIO(text, newline="")))


def read_parquet(source):
    return pq.ParquetFile(source, arrow_extensions_enabled=False).read()


@pytest.mark.parametrize("source", ["logs", "awkward"])
def test_ndjson_loads_back_to_the_same_events(instance, connection, dataset, source, request):
    source = request.getfixturevalue(source)
    instance.ingest(dataset, instance.run("export", source).stdout)
    events = "SELECT event_time, raw FROM {}"
    assert sql_rows(connection, events.format(dataset)) == sql_rows(
        connection, events.format(source)
    )


TIMELESS = [
    ("2020-02-03 04:05:06.000007+00", "{}"),
    ("0001-01-01 00:00:00+00", '{"n": 1.50}'),
    ("9999-12-31 23:59:59.999999+00", '{"timestamp": "2026-01-01T00:00:00Z"}'),
    ("1969-12-31 23:59:59.5+00", '{"@gobble_time": "2001-01-01T00:00:00Z"}'),
    ("2001-01-01 00:00:00+00", '{"@gobble_time": "2002-01-01", "a_longer_name": 1}'),
    ("2001-01-01 00:00:00+00", '{"@gobble_time": "2002-01-01", "ts": "2001-01-01T00:00:00Z"}'),
]


@pytest.mark.parametrize("flags", [[], ["--input-format=ndjson", "--time-zone=+05:30"]])
def test_ndjson_keeps_times_that_raw_does_not_tell(instance, connection, dataset, flags):
    instance.ingest(dataset, [{"at": "2019-05-06T07:08:09Z"}], "--time-field=at")
    instance.ingest(dataset, [{"ts": "Dec  4 16:07:44"}], "--year=2011")
    instance.ingest(dataset, [{"ts": "2019-05-06 07:08:09"}], "--time-zone=Europe/Paris")
    instance.ingest(dataset, [{"ts": "Jan  1 00:00:00"}, {"message": "no time"}])
    for row in TIMELESS:
        instance.query(f"INSERT INTO {dataset} (event_time, raw) VALUES (%s, %s)", row)

    exported = instance.run("export", dataset).stdout
    instance.ingest(f"{dataset}_copy", exported, *flags)
    events = "SELECT extract(epoch FROM event_time), raw FROM {}"
    copied = sql_rows(connection, events.format(f"{dataset}_copy"))
    assert copied == sql_rows(connection, events.format(dataset)) and copied.total() == 11


def test_ndjson_is_plain_raw_where_that_tells_the_time(instance, logs):
    assert "@gobble_time" not in instance.run("export", logs).stdout


def test_a_stated_time_that_is_none_stays_a_field(instance, dataset):
    events = [{"@gobble_time": "soon"}, {"@gobble_time": 5}, {"n": 1, "@gobble_time": "2001-01-01"}]
    instance.ingest(dataset, events)
    assert instance.query(f"SELECT raw FROM {dataset} ORDER BY event_id") == [(e,) for e in events]


def test_a_lone_event_that_looks_like_a_wrapper_loads_back(instance, dataset):
    event = '{"Records": [{"n": 1}, {"n": 2}]}'
    instance.query("SELECT gobble.create_dataset(%s)", [dataset])
    instance.query(f"INSERT INTO {dataset} (raw) VALUES ('{event}')")
    instance.ingest(f"{dataset}_copy", instance.run("export", dataset).stdout)
    assert instance.query(f"SELECT raw::text FROM {dataset}_copy") == [(event,)]


@pytest.mark.parametrize("source", ["logs", "awkward"])
def test_parquet_has_the_rows_of_sql(instance, connection, source, request, tmp_path):
    source = request.getfixturevalue(source)
    instance.run("export", source, "--output", tmp_path / "all.parquet")
    table = read_parquet(tmp_path / "all.parquet")
    assert table.schema.field("event_time").type == pa.timestamp("us", "UTC")
    assert arrow_rows(table) == sql_rows(connection, f"TABLE {source}")


def test_parquet_streams_in_row_groups(instance, dataset):
    instance.ingest(dataset, (f'{{"n": {n}}}' for n in range(130000)))
    command = ["export", dataset, "--format=parquet", "--columns=n", "--sorted"]
    with instance.spawn(*command, stdout=subprocess.PIPE) as export:
        file = pq.ParquetFile(pa.BufferReader(export.stdout.read()))
    assert export.returncode == 0 and file.num_row_groups == 2
    assert file.read()["n"].to_pylist() == list(range(130000))


def test_no_rows_is_a_whole_file(instance, logs, tmp_path):
    nothing = [logs, "--where=false", "--columns=host,user_id"]
    assert instance.run("export", *nothing).stdout == ""
    assert csv_rows(instance, *nothing) == [["host", "user_id"]]
    instance.run("export", *nothing, "--output", tmp_path / "none.parquet")
    assert read_parquet(tmp_path / "none.parquet").to_pydict() == {"host": [], "user_id": []}


def test_csv_has_the_rows_of_sql(instance, connection, logs):
    heading, *rows = csv_rows(instance, logs, "--where", "status_code = 404 -- not found")
    texts = ", ".join(f"coalesce(\"{name}\"::text, '')" for name in heading)
    connection.execute("SET TimeZone = UTC")
    wanted = sql_rows(connection, f"SELECT {texts} FROM {logs} WHERE status_code = 404")
    assert "raw" in heading and counted(rows) == wanted != {}


def test_formulas_stay_text(instance, dataset):
    plain = ["a=b", "a;b", "it's", ""]
    instance.ingest(dataset, [{"=name": text, "n": -5} for text in FORMULAS + plain])
    heading, *rows = csv_rows(instance, dataset, "--columns", "=name,n", "--sorted")
    assert heading == ["'=name", "n"]
    assert rows == [[f"'{text}", "-5"] for text in FORMULAS] + [[text, "-5"] for text in plain]
    assert '"a;b"' in instance.run("export", dataset, "--format=csv", "--columns==name").stdout


def test_formulas_inside_a_cell_stay_text(instance, dataset):
    guarded = ["a;'=1;'+2", "a\t'-1", "a\n'@x", "a\r' ＝1", "'=1;;'=2;", "'\t'=1", "a;'\"=1"]
    instance.ingest(dataset, [{"s": text.replace("'", "")} for text in guarded])
    _, *rows = csv_rows(instance, dataset, "--columns=s", "--sorted")
    assert [text for [text] in rows] == guarded


def test_columns_and_the_past(instance, dataset):
    instance.ingest(dataset, [{"n": 1, 'a"b': True}, {"n": 2}])
    instance.run("tag", dataset, "then")
    instance.query(f"DELETE FROM {dataset} WHERE n = 1")

    printed = instance.run("export", dataset, '--columns=n,a"b', "--as-of=then", "--sorted").stdout
    assert list(map(json.loads, printed.splitlines())) == [
        {"n": 1, 'a"b': True},
        {"n": 2, 'a"b': None},
    ]
    assert instance.run("export", dataset, "--columns=n").stdout.count("\n") == 1


@pytest.mark.parametrize(
    ("flag", "cause"),
    [
        ("--format=xml", "ndjson, csv or parquet"),
        ("--columns=hots", 'column "hots" does not exist'),
        ("--columns=host,host", "host twice"),
        ("--where=true); SELECT (1", "multiple commands"),
        ("--where=1 / (event_id - 4500) < 9", "division by zero"),
        ("--as-of=no-such-tag", "neither a time nor a tag"),
    ],
)
def test_a_failure_leaves_the_old_file(instance, logs, flag, cause, tmp_path):
    output = tmp_path / "events.csv"
    output.write_text("old")
    done = instance.run("export", logs, flag, "--output", output, check=False)
    assert done.returncode != 0 and cause in done.stderr
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize(
    ("name", "flags", "cause"),
    [
        ("a.csv.gz", [], "does not write .gz"),
        ("a.ZST", ["--format=csv"], "does not write .ZST"),
        ("a.tsv", [], "does not write .tsv"),
        ("a.parquet", ["--format=csv"], "--format is csv, but --output ends with .parquet"),
    ],
)
def test_a_name_that_promises_another_format_is_refused(
    instance, logs, name, flags, cause, tmp_path
):
    done = instance.run("export", logs, *flags, "--output", tmp_path / name, check=False)
    assert done.returncode == 2 and cause in done.stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["a", "a.jsonl", "a.log", "a.2026-01-05"])
def test_any_other_name_gets_ndjson(instance, logs, name, tmp_path):
    instance.run("export", logs, "--output", tmp_path / name)
    assert (tmp_path / name).read_text().startswith("{")


def test_a_full_disk_is_an_error(instance, logs):
    with open("/dev/full", "wb") as full:
        export = instance.spawn("export", logs, stdout=full, stderr=subprocess.PIPE)
    assert b"No space left" in export.communicate()[1] and export.returncode != 0


def test_a_reader_may_leave_early(instance, logs):
    with instance.spawn("export", logs, stdout=subprocess.PIPE) as export:
        assert json.loads(export.stdout.readline())["trace_id"]
    assert export.returncode == -signal.SIGPIPE
