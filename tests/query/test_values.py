"""Parameters, now() and subqueries: evaluated when the scan starts, and failing only if reached."""

import pytest
from twins import answer_of

PREPARED = [
    ("int", "k > $1 * 2", ["1", "NULL", "-4"]),
    ("numeric", "n <= $1", ["200.5", "NULL", "1e40", "'NaN'"]),
    ("float8", "n > $1", ["0.5", "9007199254740992", "'-Infinity'"]),
    ("text", "s = $1", ["'disk'", "NULL", "''"]),
    ("text", "m ILIKE $1", ["'%disk%'", "NULL", r"'a\'"]),
    ("text", "m LIKE '%' || $1", ["'b'", "NULL"]),
    ("text", "raw -> 'o' ->> $1 LIKE 'a%'", ["'k'", "NULL", "'a/b'"]),
    ("text", "raw ? $1", ["'o'", "NULL"]),
    ("text", "s IS DISTINCT FROM $1", ["'disk'", "NULL"]),
    ("text", "($1 IS NULL OR s = $1)", ["'disk'", "NULL"]),
    ("text", "date_trunc('day', event_time, $1) = '2026-01-02Z'", ["'UTC'", "NULL", "'Mars'"]),
    ("text[]", "m LIKE ANY ($1)", ["'{a%,%k}'", "'{}'", "NULL", "'{NULL}'"]),
    ("bigint[]", "n <> ALL ($1)", ["'{0,1}'", "'{}'", "NULL", "'{1,NULL}'"]),
    ("date", "event_time >= $1", ["'2026-01-05'", "'infinity'", "NULL"]),
    ("interval", "date_bin($1, event_time, '2026-01-01Z') = '2026-01-03Z'", ["'2 days'", "'0'"]),
]


def generic(twins, types, sql):
    twins.connection.execute("SET plan_cache_mode = force_generic_plan")
    twins.choose("heap")
    twins.connection.execute(f"PREPARE p({types}) AS {sql}".encode())


@pytest.mark.parametrize(("kind", "condition", "arguments"), PREPARED)
def test_generic_plan(twins, kind, condition, arguments):
    generic(twins, kind, f"SELECT count(*), sum(event_id) FROM t WHERE {condition}")
    calls = [f"EXECUTE p({argument})" for argument in arguments]
    wanted = [answer_of(twins.connection, call) for call in calls]

    twins.choose("mixed")
    assert [answer_of(twins.connection, call) for call in calls] == wanted
    assert twins.is_pushed_whole(calls[0])


@pytest.mark.parametrize(
    ("kind", "condition", "arguments"),
    [
        ("text", "m ~ $1", ["'disk'", r"'job \d+'", r"'(a)\1'", "'('", "NULL"]),
        ("jsonb", "raw @> $1", ["""'{"k": 1}'""", """'{"j": ["a"]}'""", "'1'", "NULL"]),
    ],
)
def test_unknown_pattern_is_pushed_in_part(twins, kind, condition, arguments):
    generic(twins, kind, f"SELECT event_id FROM t WHERE {condition}")
    for argument in arguments:
        twins.check(f"EXECUTE p({argument})")
    assert "Pushed in Part" in twins.scan(f"EXECUTE p({arguments[0]})")


@pytest.mark.parametrize(
    ("condition", "sqlstate"),
    [
        ("k > 10 / $1", "22012"),
        ("CASE WHEN k > 100 THEN k > 10 / $1 ELSE b END", None),
        ("CASE WHEN k > 5 THEN s = ($1 || 'x')::int::text END", "22P02"),
        ("$1 = 0 OR k > 10 / $1", None),
        ("$1 <> 0 AND k > 10 / $1", None),
        ("s = 'nowhere' AND k > 10 / $1", None),
        ("coalesce(event_id, 10 / $1) > 390", None),
        ("event_id > 0 OR event_time > now() + ($1 + 2e9) * interval '1 day'", None),
        ("event_time > now() + ($1 + 2e9) * interval '1 day'", "22008"),
    ],
)
def test_value_fails_only_if_a_row_reaches_it(twins, condition, sqlstate):
    generic(twins, "int", f"SELECT count(*) FROM t WHERE {condition}")
    assert twins.check("EXECUTE p(0)").sqlstate == sqlstate
    assert twins.is_pushed_whole("EXECUTE p(0)")


def test_subquery_is_a_value_unless_it_is_guarded(twins):
    sql = "SELECT count(*) FROM t WHERE k > (SELECT max(i) FROM generate_series(1, 3) i) + 1"
    twins.check(sql)
    assert twins.is_pushed_whole(sql)

    many = "(SELECT generate_series(1, 2))"
    assert twins.check(f"SELECT k FROM t WHERE CASE WHEN k > 100 THEN k = {many} ELSE b END").rows


def test_limit_and_offset_as_parameters(twins):
    generic(twins, "bigint, bigint", "SELECT event_id FROM t ORDER BY 1 LIMIT $1 OFFSET $2")
    for arguments in ("3, 2", "NULL, 395", "2, NULL", "0, 0", "-1, 0", "1, -1", f"{2**63 - 1}, 1"):
        twins.check(f"EXECUTE p({arguments})", is_ordered=True)
    assert twins.is_pushed_whole("EXECUTE p(1, 1)")


def test_cached_plan_follows_the_clock_the_zone_and_the_settings(twins):
    condition = "event_time < current_setting('my.until')::timestamptz"
    twins.connection.execute("SET my.until = '2026-01-01'")
    twins.choose("mixed")
    twins.connection.execute(
        f"PREPARE p AS SELECT date_trunc('day', event_time), count(*) FROM t WHERE {condition} "
        "GROUP BY 1 ORDER BY 1"
    )

    for zone, until in (("UTC", "2026-01-03"), ("Asia/Kolkata", "2026-01-06")):
        twins.connection.execute(f"SET TimeZone = '{zone}'; SET my.until = '{until}'")
        cached = answer_of(twins.connection, "EXECUTE p")
        assert cached == twins.answer("EXECUTE p", "heap")
        twins.answer("EXECUTE p", "mixed")

    def plan():
        return str(twins.connection.execute("EXPLAIN EXECUTE p").fetchall())

    assert "Pushed Group Key" in plan()
    twins.connection.execute("SET gobble.pushdown = off")
    assert "gobble.pushdown is off" in plan()


def test_settings_hold_when_set_before_the_module_is_loaded(twins, instance):
    sql = "SELECT count(*) FROM twin_sealed WHERE event_time > '9999-12-31Z'"
    pruned = instance.explain(sql)
    assert pruned["Segments Removed by Time"] == pruned["Segments Total"] > 0

    with instance.connect(options="-c gobble.pruning=off") as connection:
        unpruned = instance.explain(sql, connection=connection)
        assert unpruned["Segments Opened"] == pruned["Segments Total"]
    with instance.connect(options="-c gobble.pushdown=off") as connection:
        assert "Pushed Filter" not in instance.explain(sql, connection=connection)
