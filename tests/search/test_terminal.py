"""`gobble search`, `tail`, `explain` and `completion`, and suggestions for what is mistyped."""

import json
import os
import signal
from contextlib import contextmanager

import pytest

from harness.instance import run_program
from harness.tenant import create_tenant
from harness.waiting import wait_until


@pytest.fixture(scope="module")
def gobble(make_module_instance):
    instance = make_module_instance()
    for day in (1, 2, 3):
        time = f"2026-01-0{day}T00:00:00Z"
        event = {"timestamp": time, "level": "INFO", "message": f"day {day}\x1b[2J", "day": day}
        instance.ingest("shop", [event | {"$(odd)": 1}])
        instance.seal("shop")
    return instance


def test_search_shows_the_newest_events_in_order_of_time(gobble):
    heading, _, *lines = gobble.run("search", "shop", "day", "--limit=2").stdout.splitlines()

    assert heading.split() == ["event_time", "level", "message"]
    assert [line.split("INFO")[1].strip() for line in lines] == [r"day 2\x1b[2J", r"day 3\x1b[2J"]


def test_search_takes_times_fields_and_negated_terms(gobble):
    span = ["--since=2026-01-02", "--until", "2026-01-04", "--fields=day, raw.level"]
    assert gobble.report("search", "shop", *span, "-day:3") == [{"day": 2, "raw.level": "INFO"}]
    assert gobble.report("search", "shop", "--since=1s") == []
    assert gobble.report("search", "shop", "day<2")[0]["raw"]["day"] == 1


def test_a_search_that_finds_nothing_says_where_else_to_look(gobble):
    assert "raw:word" in gobble.run("search", "shop", "absent").stderr
    assert gobble.run("search", "shop", "day").stderr == ""
    assert gobble.run("search", "shop", "day:(8 OR 9)").stderr == "No event matches.\n"
    assert "in this time range" in gobble.run("search", "shop", "--since=1s").stderr


def test_a_search_says_when_it_stops_at_a_limit_that_was_not_asked_for(gobble, dataset):
    gobble.ingest(dataset, [{"n": n} for n in range(101)])
    assert "newest 100 events. --limit" in gobble.run("search", dataset).stderr
    assert gobble.run("search", dataset, "n<99").stderr == ""
    assert gobble.run("search", dataset, "--limit=5").stderr == ""


def test_an_event_without_a_message_is_shown_whole(gobble, dataset):
    gobble.ingest(dataset, [{"message": "first"}, {"msg": "second"}, {"verb": "get"}])
    heading, _, *lines = gobble.run("search", dataset).stdout.splitlines()

    assert heading.split() == ["event_time", "message", "msg"]
    assert [line.split(maxsplit=2)[2] for line in lines] == ["first", "second", '{"verb": "get"}']


def test_a_short_option_is_not_taken_for_a_term(gobble):
    assert "write NOT f" in gobble.run("tail", "shop", "-f", check=False).stderr
    assert len(gobble.report("search", "shop", "-absent")) == 3
    assert gobble.run("search", "shop", "--", "-n").stdout.count("INFO") == 3


def test_explain_shows_the_funnel_of_a_search(gobble):
    query = gobble.run("search", "shop", "--sql", "--since=2026-01-02", "day:3").stdout
    steps = {row["step"]: (row["amount"], row["total"]) for row in gobble.report("explain", query)}

    assert steps["All segments"] == (3, 3)
    assert steps["Left by time"] == steps["Left by partition"] == (2, 3)
    assert steps["Left by synopses"] == steps["Segments opened"] == (1, 3)
    assert steps["Bytes read"][0] == gobble.explain(query)["Bytes Read"]
    assert f"{'█' * 10}{'·' * 20}  1 of 3" in gobble.run("explain", "-", stdin=query).stdout


def test_explain_names_what_is_not_pushed_down(gobble):
    printed = gobble.run("explain", "SELECT 1 FROM shop WHERE md5(level) = ''").stdout
    assert "Not pushed down: (md5(level)" in printed
    assert gobble.run("explain", "SELECT 1").stdout == "The query reads no dataset.\n"


@pytest.mark.parametrize(
    "query",
    [
        "DELETE FROM shop",
        "SELECT 1; DELETE FROM shop",
        "SELECT gobble.create_dataset('made') FROM shop",
        "CREATE TABLE made AS TABLE shop",
        "SELECT * INTO made FROM shop",
        "CREATE MATERIALIZED VIEW made AS TABLE shop",
    ],
)
def test_explain_changes_nothing(gobble, query):
    assert gobble.run("explain", query, check=False).returncode == 1
    assert gobble.query("SELECT count(*), to_regclass('made') FROM shop") == [(3, None)]


@contextmanager
def tailing(instance, output, *arguments):
    """Gives a function that waits until an `n` is printed, and returns all that have been."""

    def printed():
        return [json.loads(line)["n"] for line in output.read_text().split("\n")[:-1]]

    def await_event(n):
        wait_until(lambda: n in printed(), f"the tail prints {n}")
        return printed()

    with output.open("w") as file:
        tail = instance.spawn("tail", *arguments, "--format=json", "--fields=n", stdout=file)
    try:
        yield tail, await_event
    finally:
        tail.send_signal(signal.SIGCONT)
        tail.send_signal(signal.SIGINT)
        assert tail.wait(60) == 0


def test_tail_misses_no_late_commit_and_repeats_nothing(gobble, dataset, tmp_path):
    gobble.ingest(dataset, [{"n": 1}, {"n": 2}])
    with gobble.connect(autocommit=False) as slow:
        slow.execute(f"INSERT INTO {dataset} (n, event_time) VALUES (3, '2001-01-01')")
        gobble.ingest(dataset, [{"n": 4}])

        with tailing(gobble, tmp_path / "out", dataset, "--limit=2", "-n:6") as (tail, await_event):
            assert await_event(4) == [2, 4]
            gobble.ingest(dataset, [{"n": 5}, {"n": 6}])
            assert await_event(5) == [2, 4, 5]
            slow.commit()
            assert await_event(3) == [2, 4, 5, 3]

            # These are sealed, and merged with the ones before, by the time that the tail looks.
            tail.send_signal(signal.SIGSTOP)
            gobble.seal(dataset)
            gobble.ingest(dataset, [{"n": 7}])
            gobble.seal(dataset)
            gobble.run("compact", dataset)
            gobble.ingest(dataset, [{"n": 8}])
            tail.send_signal(signal.SIGCONT)
            assert await_event(8) == [2, 4, 5, 3, 7, 8]


def test_tail_follows_new_columns_and_a_dataset_that_is_made_again(gobble, dataset, tmp_path):
    gobble.ingest(dataset, [{"n": 1, "verb": "needle"}])
    with tailing(gobble, tmp_path / "out", dataset, "needle") as (_, await_event):
        await_event(1)
        gobble.ingest(dataset, [{"n": 2, "uri": "/needle"}])
        await_event(2)

        # One transaction, so that the tail never finds the name missing.
        with gobble.connect(autocommit=False) as remaking:
            remaking.execute("SELECT gobble.drop_dataset(%s)", [dataset])
            remaking.execute("SELECT gobble.create_dataset(%s)", [dataset])
        gobble.ingest(dataset, [{"n": 3, "verb": "needle"}])
        assert await_event(3) == [1, 2, 3]


@pytest.mark.parametrize(
    ("arguments", "suggestion"),
    [
        (["serach"], "`gobble search`"),
        (["search", "shop", "--sinse=1h"], "--since"),
        (["search", "shop", "-n", "3"], "--limit"),
        (["tail", "shop", "-n3"], "--limit"),
        (["search", "shop", "-since", "1h"], "--since"),
        (["search", "shpo"], '"shop"'),
        (["export", "shpo"], '"shop"'),
        (["search", "shop", "--tenant=mian"], '"main"'),
        (["verify", "--tenant=mian"], '"main"'),
        (["gc", "--tenant=mian"], '"main"'),
        (["tenant", "suspend", "mian"], '"main"'),
        (["tail", "shop", "mesage:x"], '"message"'),
        (["search", "shop", "--fields=Level"], '"level"'),
        (["seal", "shops"], '"shop"'),
        (["sql", "TABLE sohp"], '"shop"'),
        (["explain", "TABLE sohp"], '"shop"'),
    ],
)
def test_a_slip_gets_a_suggestion(gobble, arguments, suggestion):
    assert f"Did you mean {suggestion}?" in gobble.run(*arguments, check=False).stderr


def test_what_is_like_nothing_gets_none(gobble):
    assert "Did you mean" not in gobble.run("frobnicate", check=False).stderr


def test_a_list_of_datasets_says_when_it_is_cut(gobble):
    tenant = create_tenant(gobble, "collector")
    tenant.query("SELECT gobble.create_dataset('d' || n) FROM generate_series(1, 8) AS n")
    assert "There are: d1, " in tenant.run("search", "warehouse", check=False).stderr
    tenant.query("SELECT gobble.create_dataset('d9')")
    assert "There are 9, among them: d1, " in tenant.run("search", "warehouse", check=False).stderr


@pytest.mark.parametrize(
    ("line", "candidates"),
    [
        ("gobble se", ["search", "seal"]),
        ("gobble --tenant main tai", ["tail"]),
        ("gobble search --s", ["--since", "--sql"]),
        ("gobble status --format ", ["table", "csv", "json"]),
        ("gobble key ", ["create", "list", "revoke"]),
        ("gobble seal sh", ["shop"]),
        ("gobble search --limit=5 shop level:info me", ["message:"]),
        ("gobble search shop $", []),
        ("gobble ingest shop ", []),
    ],
)
def test_completion_in_bash(gobble, line, candidates):
    script = """source <(gobble completion bash)
                COMP_LINE=$1 COMP_POINT=${#1}
                _gobble
                echo "${COMPREPLY[@]}" """
    environment = gobble.environment | {"PATH": f"{gobble.program.parent}:/usr/bin:/bin"}
    printed = run_program(["bash", "-c", script, "bash", line], environment).stdout
    assert printed.split() == candidates


def test_the_link_holds_the_key_only_where_it_was_asked_for(gobble):
    link = f"{gobble.url}/#key={gobble.key}"
    assert gobble.run("console").stdout == f"{link}\n"
    assert gobble.key not in gobble.up().stdout

    reader, terminal = os.openpty()
    with open(reader, "rb", buffering=0) as screen, open(terminal, "wb") as output:
        assert gobble.spawn("up", "--detach", stdout=output).wait(60) == 0
        wait_until(lambda: link.encode() in screen.read(4096), "the link is shown")
