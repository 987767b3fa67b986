"""sql, env and status, and what a running instance shows of itself."""

import csv
import io
import json
import signal
import stat
import subprocess
from pathlib import Path

import psycopg
import pytest

from harness.instance import ROLES, run_program
from harness.paths import GOBBLE, TOOLS
from harness.waiting import wait_until


def test_sql_prints_an_aligned_table(instance):
    query = "SELECT * FROM (VALUES ('né', 5, 'x'), ('日本語', 12345, NULL)) AS t (word, n, rest)"
    assert instance.run("sql", query).stdout.splitlines() == [
        "word        n  rest",
        "------  -----  ----",
        "né          5  x",
        "日本語  12345",
    ]


def test_a_long_last_cell_widens_no_other_line(instance):
    query = "SELECT * FROM (VALUES (1, repeat('x', 300)), (2, 'y')) AS t (n, text)"
    heading, rule, _, short = instance.run("sql", query).stdout.splitlines()
    assert (heading, rule, short) == ("n  text", "-  ----", "2  y")


def test_a_table_spells_out_control_characters(instance):
    output = instance.run("sql", r"SELECT E'a\nb\x1b[2J' AS text").stdout
    assert output.splitlines()[2] == r"a\nb\x1b[2J"


def test_a_table_streams_past_the_rows_that_it_measures(instance):
    lines = instance.run("sql", "SELECT generate_series(1, 12000)").stdout.split()
    assert lines[2:] == [str(number) for number in range(1, 12001)]


def test_csv_is_as_psql_gives_it(instance):
    query = r"""SELECT 'a,b' AS "x,y", 'say "hi"' AS q, E'two\nlines' AS l, NULL AS n, 1.50 AS d"""
    output = instance.run("sql", query, "--format", "csv").stdout

    assert output == instance.psql("--csv", "-Ptuples_only=off", "-c", query).stdout
    assert list(csv.reader(io.StringIO(output)))[1][2] == "two\nlines"


def test_a_script_comes_from_standard_input(instance):
    script = "-- two steps\nCREATE TEMP TABLE t AS SELECT 1 AS a;\nTABLE t;"
    assert instance.run("sql", "-", stdin=script).stdout == "SELECT 1\na\n-\n1\n"
    assert instance.run("--format=json", "sql", script).stdout == '{"a":1}\n'


def test_an_sql_error_comes_with_its_hint(instance):
    done = instance.run("sql", "SELECT relnam FROM pg_class", check=False)

    assert done.returncode == 1
    assert 'column "relnam" does not exist' in done.stderr
    assert '"pg_class.relname"' in done.stderr


def test_an_unknown_tenant_is_named(instance):
    done = instance.run("sql", "--tenant=nobody", "SELECT 1", check=False)
    assert 'no login for "nobody"' in done.stderr


def test_interrupting_sql_cancels_the_query(instance):
    query = "SELECT pg_sleep(600) AS interrupted"
    running = "SELECT count(*) FROM pg_stat_activity WHERE query = %s"

    with instance.spawn("sql", query, stderr=subprocess.PIPE) as client:
        wait_until(lambda: instance.value(running, [query]), "the query runs")
        client.send_signal(signal.SIGINT)
        assert b"canceled" in client.communicate()[1]
    wait_until(lambda: not instance.value(running, [query]), "the query has gone")


@pytest.mark.parametrize(("flag", "expected"), [("", "main|f"), ("--admin", "gobble_admin|t")])
def test_env_is_all_that_psql_needs(instance, flag, expected):
    query = "SELECT rolname, rolsuper FROM pg_roles WHERE rolname = current_user"
    script = f'eval "$("$0" env {flag})" && "$1" -XAtc "$2"'
    done = run_program(["sh", "-c", script, GOBBLE, TOOLS / "psql", query], instance.environment)
    assert done.stdout == f"{expected}\n"


def test_status_shows_roles_and_datasets(instance, dataset):
    instance.ingest(dataset, [{"n": n} for n in range(5)])
    instance.seal(dataset)
    instance.ingest(dataset, [{"n": 5}, {"n": 6}])

    rows = list(map(json.loads, instance.run("status", "--format=json").stdout.splitlines()))
    roles = {row["role"]: (row["state"], row["pid"]) for row in rows if "role" in row}
    assert roles == {role: ("running", instance.pid(role)) for role in ROLES}

    [figures] = [row for row in rows if row.get("dataset") == dataset]
    assert (figures["hot_rows"], figures["sealed_rows"], figures["segments"]) == (2, 5, 1)
    assert figures["bytes"] > 0


def test_secrets_are_private_and_in_no_process_or_log(instance):
    files = list((instance.folder / "secrets").iterdir())
    assert len(files) >= 6
    assert {stat.S_IMODE(file.stat().st_mode) for file in files} == {0o600}

    exposed = b"".join(log.read_bytes() for log in (instance.folder / "logs").iterdir())
    for role in ROLES:
        exposed += Path(f"/proc/{instance.pid(role)}/cmdline").read_bytes()
    assert [file.name for file in files if file.read_bytes().strip() in exposed] == []


def test_nothing_in_the_folder_is_open_to_others(instance):
    assert [path.name for path in instance.folder.iterdir() if path.stat().st_mode & 0o077] == []


def test_postgres_wants_a_password_on_loopback_only(instance):
    with pytest.raises(psycopg.OperationalError, match="password authentication failed"):
        instance.connect(admin=True, password="guess")

    assert instance.value("SHOW listen_addresses", admin=True) == "127.0.0.1"
    methods = instance.query("SELECT DISTINCT auth_method FROM pg_hba_file_rules", admin=True)
    assert methods == [("scram-sha-256",)]


def test_text_is_unicode_in_byte_order(instance):
    assert instance.query("SELECT upper('né'), 'Z' < 'a'") == [("NÉ", True)]
