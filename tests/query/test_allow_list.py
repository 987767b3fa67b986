"""Each rule gives a heap table's answer, and is pushed down exactly as far as it should be."""

import psycopg
import pytest
from nasty import ZONES


def lines(text):
    return [line.strip() for line in text.strip().splitlines()]


EXACT = lines(r"""
    n = 200
    200::int2 < n
    n >= 2147483648
    n <> k
    n > 1.5
    n <= -7.5
    n = 2.0
    n = 2.5
    n <> 2.5
    n < 1e30
    n > -1e30
    n < 'NaN'::numeric
    n = 9007199254740992::float8
    n > 199.5::float8
    n < x
    x = 0
    x < 'NaN'
    x > 0.1::float4
    x <= 'Infinity'
    s = 'apple'
    s < 'b'
    s >= m
    s = 'apple' COLLATE "und-x-icu"
    s COLLATE "C" > 'Z'
    s::varchar = 'disk'
    raw ->> 's' < 'b'
    b
    NOT b
    b > false
    event_time >= '2026-01-05Z'
    event_time < date '2026-01-05'
    event_time <= timestamp '2026-03-29 01:00'
    event_time < 'infinity'
    event_time > '-infinity'
    event_time < date '5000000-01-01'
    event_time < '294276-01-01Z'
    event_time > now() - interval '40 years'
    event_time IN ('2026-01-01Z', '2026-03-29 01:00Z')
    extract(epoch FROM event_time) >= 1767225600
    extract(epoch FROM event_time) < 1767225599.9999995
    extract(epoch FROM event_time) = -0.5
    extract(epoch FROM event_time)::bigint = -1
    date_part('epoch', event_time) > 1767225599.5
    n IN (200, 204, 2147483648)
    n IN (200, NULL)
    n NOT IN (200, 0)
    n NOT IN (200, NULL)
    n IN (1.5, 2.5)
    n IN (1.5, 200)
    n = ANY ('{}')
    n <> ALL ('{}')
    n > ANY ('{200, NULL}')
    n <= ALL ('{200, 500}')
    x IN (0, 2.5, 'NaN')
    s IN ('a', 'Zebra', '')
    n IS NULL
    j IS NOT NULL
    raw -> 'o' -> 'a' IS NULL
    b IS TRUE
    b IS NOT FALSE
    b IS UNKNOWN
    s IS DISTINCT FROM 'disk'
    n IS NOT DISTINCT FROM k
    CASE WHEN k > 3 THEN s WHEN b THEN m END > 'a'
    CASE k WHEN 1 THEN 5 WHEN 2 THEN n ELSE 0 END > 1
    CASE WHEN k <> 0 THEN 10 / k > 2 END
    k = 0 OR 10 / k > 2
    coalesce(n, k, 5) > 3
    nullif(k, 2) < 3
    -k + 1 > k * 2 - 4
    k / 2 = -1 OR k % 2 = -1 OR mod(k, 4) = 3
    abs(k) = 2
    round(x) = 2 OR floor(x) = -3 OR ceil(x) = 1
    x / 2 + k > 3
    length(m) < octet_length(m)
    length(s) * 2 > 7
    b::int + 1 = 2
    (raw ->> 'digits')::int > 5
    (raw ->> 'digits')::bigint < 0
    (raw ->> 'digits')::float8 = 30
    raw -> 'o' ->> 'a' = 'ab'
    raw -> 'o' ->> 'a/b' = '1.0'
    raw -> 'o' ->> '' LIKE '[%'
    raw -> 'o' ->> '0' = 'a'
    raw #>> '{o,k}' = 'true'
    raw #> '{o,~}' IS NULL
    raw['o']['a'] = '1'
    raw #>> '{d,d,d,d,d,d,d,d}' LIKE '{%'
    j ->> 'a' = 'A'
    j = '"a"'
    j = 'null'
    j <> 'null'
    raw -> 'j' = 'null'
    raw -> 'o' -> 'a' <> '1.00'
    raw -> 'o' -> 'a' IN ('1', '"a"')
    raw ? 's'
    raw ? 'rare3'
    raw ?| '{rare1,rare2,NULL}'
    raw ?& '{s,n,o}'
    raw ?& '{}'
    raw @> '{"k": 2.0}'
    raw @> '{"s": null}'
    raw @> '{"n": "200"}'
    raw @> '{"o": {"a": 1}, "b": true}'
    raw @> '{"s": {}}'
    raw @> '{}'
    raw @> '[]'
    raw -> 'o' @> '{"k": "a"}'
    j @> '{}'
    j @> '{"a": 1}'
    m LIKE '%disk%'
    m LIKE 'a_b%'
    m LIKE '%a\_b'
    m LIKE '%100!%%' ESCAPE '!'
    m NOT LIKE '%a\\b%'
    s LIKE '_'
    s LIKE 'apple'
    s LIKE ''
    s LIKE 'nowhere\'
    m LIKE ANY ('{%disk%,ab%}')
    m ILIKE '%disk%'
    m ILIKE '%ÉCHEC%'
    m ILIKE '%istanbul%'
    m ILIKE '%οδοσ%'
    s ILIKE 'ǅ'
    m NOT ILIKE '%échec%' COLLATE "C"
    lower(m) LIKE '%disk%'
    lower(m) LIKE '%DISK%'
    upper(s) = 'S'
    lower(s) IN ('apple', 'k')
    starts_with(m, 'a_')
    m ^@ '日'
    m ~ 'disk'
    m ~* 'disk'
    m ~ '(?i)ÉCHEC'
    m ~ 'a.b'
    m ~ '^a.*b$'
    s ~ '^(apple|disk|)$'
    m ~ '^job \d{2}|Zebra$'
    m ~ '[^a-z ]'
    s ~* '^[j-l]$'
    s ~* '^[^k]$'
    m ~ '[]x-]'
    m ~ '\[1\]|\{x'
    s ~ '^ab?$'
    m !~ '.+ .'
    regexp_like(m, 'a\nb')
""")

IN_PART = lines(r"""
    m ~ 'job \d+'
    m ~ '\mdisk\M'
    m ~ '^(ab)+\s'
    m ~ 'job[[:space:]]4'
    s ~* '^ǅ$'
    raw -> 'o' ? 'a'
    j ?| '{a,k}'
    j ?& '{a,k}'
    raw @> '{"o": {"a": ["k"]}}'
    raw @> '{"j": [{"a": "ab"}]}'
    j @> '"a"'
    j @> '[]'
    raw @> '{"d": {"d": {"d": {"d": {"d": {"d": {"d": {"d": {"d": {}}}}}}}}}}'
    (k = 1 AND md5(s) < 'a') OR k = 2
    event_time::date = '2026-01-05'
    date(event_time) BETWEEN '2026-01-02' AND '2026-01-03'
""")

KEPT = {
    "md5(s) < 'a'": "workers do not have md5(text)",
    "s || m = 'aa'": "workers do not have ||(text,text)",
    """s < 'b' COLLATE "und-x-icu" """: "does not sort by bytes",
    """m ILIKE '%istanbul%' COLLATE "und-x-icu" """: "letter by letter",
    "upper(m COLLATE pg_unicode_fast) LIKE '%STRASSE%'": "letter by letter",
    "m LIKE s": "differs from row to row",
    "coalesce(s, m) LIKE 'a%'": "more than a field",
    r"m ~ '(a)\1'": "more than workers can match",
    "m ~ 'a(?=b)'": "more than workers can match",
    r"m !~ 'job \d+'": "more than workers can match",
    "raw -> 'j' ->> 0 = 'a'": "workers do not have ->>(jsonb,integer)",
    "raw #>> '{j,0}' = 'a'": "may step into an array",
    "raw['j']['0'] = '1'": "may step into an array",
    "raw #>> '{d,d,d,d,d,d,d,d,d}' IS NULL": "keys deep",
    "raw ->> s IS NULL": "differs from row to row",
    "NOT raw -> 'o' ? 'a'": "inside an array",
    "j = '{}'": "whole objects",
    "j > '1'": "jsonb",
    "raw -> 'n' < raw -> 'k'": "jsonb by order",
    "j >= raw -> 'o'": "jsonb by order",
    "raw > j": "jsonb by order",
    "n * 1.5 > 3": "numeric",
    "n::numeric * 2 > 3": "numeric",
    "k::int2 > 1": "int2",
    "event_time + interval '1 day' > '2026-01-05Z'": "workers do not have",
    "k > random() - 10": "workers do not have",
}

ERRORS = {
    "10 / k > 0": "22012",
    "k % (k - k) = 0": "22012",
    "x / 0 > 0": "22012",
    "n * n > 0": "22003",
    "abs(n) > 0": "22003",
    "n::int > 0": "22003",
    "length(m) * 2147483647 > 0": "22003",
    "x * 1e300 > 0": "22003",
    "(x * 1e10)::bigint > 0": "22003",
    "(raw ->> 's')::int > 0": "22P02",
    "(raw ->> 'm')::float8 > 0": "22P02",
    r"m LIKE 'a\'": "22025",
    "date_trunc('day', event_time, 'Nowhere') > '2026-01-01Z'": "22023",
    "date_bin('1 month', event_time, '2026-01-01Z') > '2026-01-01Z'": "0A000",
}

WHOLE = lines("""
    SELECT * FROM t WHERE s = 'disk'
    SELECT count(*), count(n), count(j), count(raw -> 'o'), count(DISTINCT s) FROM t
    SELECT sum(n), avg(n), sum(k), avg(k), sum(length(m)), avg(length(m)), sum(x), avg(x) FROM t
    SELECT sum(n), avg(n) FROM t WHERE n > 0
    SELECT sum(n), avg(n) FROM t WHERE n < 0
    SELECT count(*), sum(n), avg(n), max(s) FROM t WHERE n = 12345
    SELECT count(*), min(k) FROM t WHERE event_time > '9999-12-31Z'
    SELECT min(n), max(x), min(s), max(event_time), bool_and(b), bool_or(b), every(k > -9) FROM t
    SELECT count(*) FILTER (WHERE b), avg(k) FILTER (WHERE n > 0), max(s) FILTER (WHERE b) FROM t
    SELECT sum(10 / k) FILTER (WHERE k <> 0), count(DISTINCT k) FILTER (WHERE b) FROM t
    SELECT b, percentile_cont(0.95) WITHIN GROUP (ORDER BY k) FROM t GROUP BY 1
    SELECT k, percentile_disc(0.5) WITHIN GROUP (ORDER BY s) FROM t GROUP BY 1
    SELECT s, round(avg(x)::numeric, 3), sum(length(m)) FROM t WHERE x < 100 GROUP BY 1
    SELECT upper(s), count(*) + 1 FROM t GROUP BY s
    SELECT raw -> 'o' ->> 'a', count(*) FROM t GROUP BY 1
    SELECT k / 3, b, count(*) FROM t GROUP BY 1, 2 HAVING count(*) > 5 AND sum(k) <> 0
    SELECT k FROM t GROUP BY k HAVING sum(length(m)) > 300 OR k = 1
    SELECT s FROM t GROUP BY s HAVING s LIKE 'a%' OR count(*) > 12
    SELECT k::float8, count(*) FROM t GROUP BY 1 HAVING k::float8 > 4.5 OR count(*) < 25
    SELECT k > 1 OR b, count(*) FROM t GROUP BY 1 HAVING coalesce(k > 1 OR b, count(*) > 1)
    SELECT k, count(*) FROM t WHERE k = 2 GROUP BY k
    SELECT 1, now() > '2000-01-01', count(*) FROM t GROUP BY 1, 2
    SELECT 1, count(*) FROM t WHERE k > 100 GROUP BY 1
    SELECT count(*) FROM t WHERE now() < '2000-01-01'
    SELECT CASE WHEN b THEN 1::int2 ELSE 2::int2 END, count(*) FROM t GROUP BY 1
    SELECT DISTINCT s, b FROM t
    SELECT date_bin('15 minutes', event_time, '2001-02-03 04:05:06Z'), count(*) FROM t GROUP BY 1
    SELECT date_bin('1 day 1 us', event_time, timestamp '2030-01-01'), count(*) FROM t GROUP BY 1
    SELECT floor(extract(epoch FROM event_time)), count(*) FROM t GROUP BY 1
    SELECT extract(epoch FROM event_time)::bigint / 60, count(*) FROM t GROUP BY 1
    SELECT date_bin('0.5 s', event_time, 'epoch'), avg((raw ->> 'digits')::float8) FROM t GROUP BY 1
    SELECT n::text, length(s)::text, count(*) FROM t GROUP BY 1, 2
    SELECT DISTINCT k::text, k, to_timestamp(k) FROM t
""")

ORDERED = lines("""
    SELECT * FROM t WHERE b ORDER BY event_time DESC, event_id LIMIT 7
    SELECT md5(s), raw -> 'o' ->> 'a' FROM t ORDER BY n DESC NULLS LAST, event_id LIMIT 9 OFFSET 3
    SELECT event_id FROM t ORDER BY s NULLS FIRST, x DESC, b, 1
    SELECT event_id FROM t ORDER BY raw ->> 'm', 1 OFFSET 390
    SELECT event_id FROM t ORDER BY now(), -k, 1 LIMIT 1 + 2
    SELECT event_id FROM t ORDER BY raw ->> 'm' COLLATE "C", 1 LIMIT 20
    SELECT event_id FROM t ORDER BY 1 LIMIT 0
    SELECT s, count(*) FROM t GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 10
    SELECT k FROM t GROUP BY 1 ORDER BY sum(n) DESC, 1
    SELECT DISTINCT k FROM t ORDER BY 1 DESC LIMIT 4
    SELECT extract(epoch FROM event_time), event_id FROM t ORDER BY 1 DESC, 2 LIMIT 30
    SELECT extract(epoch FROM date_trunc('hour', event_time)), count(*) FROM t GROUP BY 1 ORDER BY 1
    SELECT DISTINCT to_timestamp(floor(extract(epoch FROM event_time) / 60) * 60) FROM t ORDER BY 1
""")

KEPT_STEPS = {
    "SELECT count(*) FROM t WHERE md5(s) < 'a'": "aggregates: PostgreSQL must test a condition",
    "SELECT count(*) FROM t GROUP BY j": "GROUP BY: it computes with jsonb",
    "SELECT k, b, count(*) FROM t GROUP BY ROLLUP (k, b)": "grouping sets",
    "SELECT DISTINCT to_timestamp(x) FROM t WHERE x < 9": "workers do not have to_timestamp",
    "SELECT DISTINCT x::text FROM t WHERE x <> 0": "workers do not cast",
    "SELECT stddev(k) FROM t": "workers do not have stddev(bigint)",
    "SELECT sum(DISTINCT k) FROM t": "distinct values",
    """SELECT min(s COLLATE "und-x-icu") FROM t WHERE s <> ''""": "does not sort by bytes",
    "SELECT percentile_disc(0.3) WITHIN GROUP (ORDER BY k DESC) FROM t": "ascending",
    "SELECT k FROM t GROUP BY k HAVING avg(length(m)) > 10": "average of integers",
    "SELECT k FROM t GROUP BY k HAVING sum(n) > 0.5": "may not be a bigint",
    "SELECT date_trunc('century', event_time), count(*) FROM t GROUP BY 1": "unit of date_trunc",
    "SELECT DISTINCT ON (k) k, event_id FROM t ORDER BY k, event_id": "DISTINCT ON",
    """SELECT s FROM t ORDER BY s COLLATE "und-x-icu" LIMIT 50""": "does not sort by bytes",
    "SELECT k FROM t ORDER BY k FETCH FIRST 2 ROWS WITH TIES": "WITH TIES",
    "SELECT event_id FROM t WHERE md5(s) < 'a' ORDER BY 1 LIMIT 3": "LIMIT: PostgreSQL must test",
    "SELECT k FROM t WHERE k::text <> '0' ORDER BY 10 / k": "ORDER BY: PostgreSQL must test",
    "SELECT k, generate_series(1, 2) FROM t ORDER BY 1 LIMIT 3": "returns sets",
}

UNITS = ("milliseconds", "second", "minute", "HOUR", "day", "week", "month", "quarter", "year")


def where(condition):
    return f"SELECT event_id FROM t WHERE {condition}"


@pytest.mark.parametrize("condition", EXACT)
def test_exact_condition(twins, condition):
    """As a key too, where NULL and false differ."""
    for sql in (where(condition), f"SELECT {condition}, sum(event_id) FROM t GROUP BY 1"):
        assert twins.check(sql).sqlstate is None
        assert twins.is_pushed_whole(sql), twins.nodes(sql)


@pytest.mark.parametrize("condition", IN_PART)
def test_condition_pushed_in_part(twins, instance, condition):
    twins.check(where(condition))

    twins.choose("mixed")
    scan = instance.explain(where(condition), connection=twins.connection)
    assert "Pushed in Part" in scan
    assert scan["Actual Rows"] + scan["Rows Removed by Filter"] < 300


@pytest.mark.parametrize(("condition", "reason"), KEPT.items())
def test_condition_kept_in_postgresql(twins, condition, reason):
    if "pg_unicode_fast" in condition and twins.connection.info.server_version < 180000:
        pytest.skip("this collation is new in PostgreSQL 18")
    twins.check(where(condition))

    scan = twins.scan(where(condition))
    assert reason in scan["Not Pushed"][0]
    assert not {"Pushed Filter", "Pushed in Part"} & scan.keys()


@pytest.mark.parametrize(("condition", "sqlstate"), ERRORS.items())
def test_pushed_error(twins, condition, sqlstate):
    assert twins.check(where(condition)).sqlstate == sqlstate
    assert twins.is_pushed_whole(where(condition))

    guarded = where(f"CASE WHEN k > 100 THEN {condition} ELSE k = 1 END")
    assert twins.check(guarded).rows
    assert twins.is_pushed_whole(guarded)


@pytest.mark.parametrize("sql", WHOLE)
def test_query_pushed_whole(twins, sql):
    assert twins.check(sql).sqlstate is None
    assert twins.is_pushed_whole(sql), twins.nodes(sql)


@pytest.mark.parametrize("sql", ORDERED)
def test_order_and_limit(twins, sql):
    assert twins.check(sql, is_ordered=True).sqlstate is None
    assert twins.is_pushed_whole(sql), twins.nodes(sql)


@pytest.mark.parametrize(("sql", "reason"), KEPT_STEPS.items())
def test_step_kept_in_postgresql(twins, sql, reason):
    assert twins.check(sql).sqlstate is None
    assert any(reason in refusal for refusal in twins.scan(sql)["Not Pushed"]), twins.scan(sql)


@pytest.mark.parametrize(
    "order",
    ["-k", "count(*) + k", "sum(x) / count(*)", "max(n) IS NULL", "nullif(min(s), '')", "k::text"],
)
def test_groups_are_pushed_below_an_order_computed_from_them(twins, order):
    sql = f"SELECT k, count(*) FROM t GROUP BY k ORDER BY {order} DESC, k LIMIT 5"
    assert twins.check(sql, is_ordered=True).rows

    scan = twins.scan(sql)
    assert scan["Pushed Group Key"] == ["k"]
    assert scan["Not Pushed"] == ["ORDER BY: a key is computed from the groups"]


@pytest.mark.parametrize("zone", ZONES)
def test_date_trunc(twins, zone):
    named = ", ".join(f"date_trunc('{unit}', event_time, '{zone}')" for unit in UNITS)
    in_session = ", ".join(f"date_trunc('{unit}', event_time)" for unit in UNITS)

    for session_zone, keys in (("Asia/Tokyo", named), (zone, in_session)):
        twins.connection.execute(f"SET TimeZone = '{session_zone}'")
        sql = f"SELECT DISTINCT event_time, {keys} FROM t"
        twins.check(sql, ["mixed"])
        assert twins.is_pushed_whole(sql)


@pytest.mark.parametrize("zone", ZONES)
def test_date_of_a_time_narrows_the_scan(twins, zone):
    twins.connection.execute(f"SET TimeZone = '{zone}'")
    tests = [f"event_time::date {op} d" for op in ("=", "<", "<=", ">", ">=")]
    counts = ", ".join(f"(SELECT count(*) FROM t WHERE {test})" for test in tests)
    dates = "2026-11-01, 2026-10-25, 2018-11-04, 2011-12-30, 2011-12-31, 0001-01-01, infinity, NULL"
    sql = f"SELECT d, {counts} FROM unnest('{{{dates}}}'::date[]) d"

    assert twins.check(sql, ["sealed"]).rows
    assert sum("Pushed in Part" in node for node in twins.nodes(sql)) == len(tests)


@pytest.mark.parametrize("seconds", ["0.5", "0.2", "0.050", "0.001", "0.000007", "0.999999"])
def test_buckets_of_under_a_second(twins, seconds):
    bucket = f"floor(extract(epoch FROM event_time) / {seconds}) * {seconds}"
    sql = f"SELECT {bucket}, count(*) FROM t GROUP BY 1 ORDER BY 1"
    assert twins.is_pushed_whole(sql)
    twins.check(sql, is_ordered=True)


@pytest.mark.parametrize("seconds", [1, 60, 200, 300, 600, 1800, 3600, 86400, 4000000])
def test_epoch_buckets_round_as_numeric_does(twins, seconds):
    bucket = f"floor(extract(epoch FROM event_time) / {seconds}) * {seconds}"
    sql = f"SELECT {bucket} AS time, count(*) FROM t GROUP BY 1 ORDER BY 1"
    twins.check(sql, is_ordered=True)
    assert twins.is_pushed_whole(sql)


def test_null_guards_a_later_condition(twins):
    sql = where("nullif(k, 0) > -9 AND 10 / k + 1 > 2")
    assert twins.check(sql).rows
    assert twins.is_pushed_whole(sql)


def test_what_can_fail_stays_behind_a_local_condition(twins):
    sql = where("sign(k) <> 0 AND 10 / k + 1 + 1 > 2 AND coalesce(n, 0) + 0 IS NULL IS FALSE")
    assert twins.check(sql).rows
    assert "can raise an error" in twins.scan(sql)["Not Pushed"][1]


def test_nondeterministic_collation_is_not_pushed(twins):
    twins.connection.execute(
        "CREATE COLLATION pg_temp.loose (provider = icu, locale = 'und-u-ks-level1', "
        "deterministic = false)"
    )
    for sql in (
        where("s = 'APPLE' COLLATE pg_temp.loose"),
        where("s COLLATE pg_temp.loose IN ('APPLE', 'echec')"),
        "SELECT count(*) FROM t GROUP BY s COLLATE pg_temp.loose",
        "SELECT count(DISTINCT s COLLATE pg_temp.loose) FROM t",
    ):
        assert twins.check(sql).rows
        assert "is not deterministic" in twins.scan(sql)["Not Pushed"][0]


@pytest.mark.parametrize(
    "sql",
    [
        where("s = current_user::text"),
        where("s = ANY (ARRAY[current_user::text])"),
        where("s LIKE current_user::text"),
        "SELECT min(coalesce(s, current_user::text)) FROM t",
    ],
)
def test_conflicting_collations_are_an_error(twins, sql):
    if "LIKE" in sql and twins.connection.info.server_version < 180000:
        pytest.skip("before PostgreSQL 18, that depends on a table's statistics")
    for arrangement in ("heap", "mixed"):
        twins.choose(arrangement)
        with pytest.raises(psycopg.errors.IndeterminateCollation):
            twins.connection.execute(sql)
