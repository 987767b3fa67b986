"""The benchmark runs, and notices a wrong answer. It is not timed here."""

import json
import os
import subprocess
import sys
from xml.etree import ElementTree

import pytest

from benchmarks.answers import difference
from benchmarks.workload import BY_NAME
from harness.paths import ROOT

ROWS = [["2026-12-01 10:00:00.5+00", "a", "20"], ["2026-12-01 11:00:00+00", "b", "1.234"]]


def test_spelling_and_unordered_rows_do_not_matter():
    respelled = [
        ["2026-12-01 11:00:00.000000", "b", "1.235"],
        ["2026-12-01 10:00:00.500", "a", "20.0"],
    ]
    assert difference(BY_NAME["W8"], ROWS, respelled) is None
    assert difference(BY_NAME["W6"], ROWS, respelled)


@pytest.mark.parametrize(
    "rows",
    [
        [],
        [["2026-12-01 11:00:00.000001+00", "b", "1.234"]],
        [["2026-12-01 11:00:00+00", "B", "1.234"]],
        [["2026-12-01 11:00:00+00", "b", "1.236"]],
        [["2026-12-01 11:00:00+00", "b", None]],
        [["2026-12-01 11:00:00+00", "b"]],
    ],
)
def test_a_different_answer_is_noticed(rows):
    assert difference(BY_NAME["W8"], ROWS, [ROWS[0], *rows])


def test_a_small_run_agrees_with_duckdb_and_the_heap(tmp_path):
    options = [
        "--events=20000",
        "--repeats=1",
        "--no-cold",
        "--no-advice",
        "--no-workers",
        "--peers",
        "duckdb",
        "heap",
    ]
    places = [f"--folder={tmp_path}", f"--output={tmp_path}"]
    done = subprocess.run(
        [sys.executable, "-m", "benchmarks.bench", *options, *places],
        cwd=ROOT,
        env=os.environ | {"PYTHONPATH": "tests"},
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert "All answers agree." in done.stdout

    results = json.loads((tmp_path / "results.json").read_text())
    assert [list(queries) for queries in results["warm"].values()] == [list(BY_NAME)] * 3
    assert len(ElementTree.parse(tmp_path / "results.svg").findall("{*}circle")) == 3 * 11
