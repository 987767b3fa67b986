"""Very large expressions take bounded memory, or else are kept in PostgreSQL or refused."""

import re
from pathlib import Path

import pytest
from twins import create_dataset

MIB = 1024 * 1024


def nested(template, innermost, depth):
    for _ in range(depth):
        innermost = template.format(innermost)
    return innermost


def above_any(count):
    return f"k > ANY ('{{{','.join(map(str, range(5, 5 + count)))}}}'::bigint[])"


TOO_LARGE = {
    "repeated work": nested("nullif({}, 2)", "k", 30) + " = 1",
    "shared operands": nested("({}::int > 0)", "b", 40),
    "depth": "k" + " + 1" * 200 + " = 201",
    "array": above_any(40_000),
}


@pytest.mark.parametrize("kind", TOO_LARGE)
def test_expression_past_the_limits_runs_in_postgresql(twins, kind):
    sql = f"SELECT event_id FROM t WHERE {TOO_LARGE[kind]}"
    assert twins.check(sql, ["mixed"]).rows
    assert "too large" in twins.scan(sql)["Not Pushed"][0]


def test_limits_are_of_each_expression(twins):
    sql = f"SELECT k FROM t WHERE {above_any(26_000)} AND {above_any(26_001)} ORDER BY k"
    assert twins.check(sql, ["mixed"], is_ordered=True).rows
    assert twins.is_pushed_whole(sql)


def test_array_that_turns_out_too_long_is_refused(twins):
    sql = "SELECT count(*) FROM t WHERE k {} ANY (ARRAY(SELECT generate_series(5, 200000)))"
    assert twins.answer(sql.format(">"), "mixed").sqlstate == "54000"
    assert twins.answer(sql.format(">"), "mixed", pushdown=False).rows
    assert twins.check(sql.format("="), ["mixed"]).rows


def peak_memory(pid):
    status = Path(f"/proc/{pid}/status").read_text()
    return int(re.search(r"VmHWM:\s*(\d+) kB", status)[1]) * 1024


def test_long_lists_of_conditions_take_the_memory_of_one(make_instance):
    instance = make_instance()
    patterns = "ARRAY(SELECT '% ' || i FROM generate_series(1, 500) i)"
    arms = " ".join(f"WHEN 'job {i}' THEN true" for i in range(1, 501))
    counts = {
        f"m LIKE ANY ({patterns})": 500,
        f"m NOT LIKE ALL ({patterns})": 9500,
        f"CASE m {arms} END": 500,
    }

    def growth():
        before = peak_memory(instance.pid("worker"))
        for condition, count in counts.items():
            assert instance.value(f"SELECT count(*) FROM jobs WHERE {condition}") == count
        return peak_memory(instance.pid("worker")) - before

    with instance.connect() as connection:
        create_dataset(connection, "jobs", {"m": "text"})
        connection.execute("INSERT INTO jobs (m) SELECT 'job ' || generate_series(1, 10000)")
    assert growth() < 60 * MIB
    instance.seal("jobs")
    assert growth() < 60 * MIB
