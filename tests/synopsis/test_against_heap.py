"""Whatever role the fields have, random conditions on awkward values give a heap table's rows."""

import json
import random
from collections import Counter

import pytest
from psycopg import sql

SEGMENTS = 9
CONDITIONS = 80

WORDS = [
    *("disk", "DISK", "İstanbul", "istanbul", "ıstanbul", "Kelvin", "\u212aelvin", "straße"),
    *("STRAẞE", "ΟΔΟΣ", "οδος", "Ошибка", "ОШИБКА", "日本語", "ǅungla", "𐐀𐐨", "100%", "job_1"),
]
INTEGERS = ["0", "-0", "200", "-1", *(str(2**53 + step) for step in range(-1, 3)), str(2**63 - 1)]
FRACTIONS = ["0.0", "-0.0", "1.5", "1.50", "-0.001", "2e2", "1e300", "9007199254740993"]
OTHERS = ["true", '"true"', '"200"', '""', '"null"', "[]", '["a"]', "{}", '{"a": 1}', "1e400"]
MIXED = [*INTEGERS, *FRACTIONS, *OTHERS]
COLUMNS = {"whole": "bigint", "fraction": "double precision", "words": "text", "mixed": "text"}


def draw_text(draw):
    start = draw.choice(["", "", "a start that is longer than any bound, " * draw.choice([1, 30])])
    return start + " ".join(draw.choices(WORDS, k=draw.randint(1, 4)))


def draw_json(draw, field):
    if field == "words":
        return json.dumps(draw_text(draw))
    return draw.choice({"whole": INTEGERS, "fraction": FRACTIONS}.get(field, MIXED))


def draw_segment(draw):
    """Few distinct values, so that conditions often hold for none of its rows, or for all."""
    pools = {
        field: [draw.choice([None, "null", *[draw_json(draw, field)] * 6]) for _ in range(2)]
        for field in COLUMNS
    }
    for _ in range(12):
        values = {field: draw.choice(pool) for field, pool in pools.items()}
        members = [f'"{field}": {value}' for field, value in values.items() if value]
        yield "{" + ", ".join(members) + "}"


def quoted(text):
    return sql.Literal(text).as_string()


def draw_match(draw):
    """Any stretch of a text, so it starts and ends inside words."""
    text = draw_text(draw)[-40:]
    start = draw.randrange(len(text))
    part = draw.choice([str, str.upper, str.lower])(text[start : start + draw.randint(3, 14)])
    operator = draw.choice(["LIKE", "ILIKE", "~", "~*"])
    pattern = part if "~" in operator else draw.choice(["%", "%", ""]) + part + "%"
    return f"words {operator} {quoted(pattern)}"


def draw_comparison(draw, field):
    def constant():
        value = draw_json(draw, field)
        return quoted(json.loads(value) if value.startswith('"') else value)

    subject = draw.choice([field, field, f"raw ->> '{field}'"])
    return draw.choice(
        [
            f"{subject} {draw.choice(['=', '=', '<>', '<', '<=', '>', '>='])} {constant()}",
            f"{subject} IN ({constant()}, {constant()}, {draw.choice(['NULL', constant()])})",
            f"{subject} BETWEEN {constant()} AND {constant()}",
        ]
    )


def draw_condition(draw, depth=2):
    field = draw.choice(list(COLUMNS))
    match draw.randrange(12 if depth else 8):
        case 0:
            return draw.choice([f"{field} IS NULL", f"raw ? '{field}'"])
        case 1:
            return "raw @> " + quoted(f'{{"{field}": {draw_json(draw, field)}}}')
        case 2 | 3:
            return draw_match(draw)
        case 8 | 9:
            return f"NOT ({draw_condition(draw, depth - 1)})"
        case 10 | 11:
            left, right = draw_condition(draw, depth - 1), draw_condition(draw, depth - 1)
            return f"({left}) {draw.choice(['AND', 'OR'])} ({right})"
    return draw_comparison(draw, field)


def load(instance, connection, dataset, role, draw):
    policy = {"block_rows": 2, "field_roles": {f"/{field}": role for field in COLUMNS}}
    connection.execute("SELECT gobble.create_dataset(%s)", [dataset])
    connection.execute("SELECT gobble.set_policy(%s, %s)", [dataset, json.dumps(policy)])
    for field, column_type in COLUMNS.items():
        connection.execute("SELECT gobble.set_column(%s, %s, %s)", [dataset, field, column_type])
    for _ in range(SEGMENTS):
        instance.post_events(dataset, draw_segment(draw))
        instance.seal(dataset)
    connection.execute(f"CREATE TEMPORARY TABLE heap AS SELECT * FROM {dataset}")


@pytest.mark.parametrize("role", ["metric", "dimension", "identifier", "text", "sparse"])
def test_conditions_give_the_rows_of_a_heap_table(instance, dataset, role):
    draw = random.Random(role)
    skipped = Counter()

    with instance.connect() as connection:
        load(instance, connection, dataset, role, draw)
        assert connection.execute("SELECT count(*) FROM heap").fetchone() == (SEGMENTS * 12,)

        for _ in range(CONDITIONS):
            condition = draw_condition(draw)
            for output in ("event_id", "count(*)"):
                query, on_heap = (
                    f"SELECT {output} FROM {table} WHERE {condition}" for table in (dataset, "heap")
                )
                rows = connection.execute(query).fetchall()
                assert sorted(rows) == sorted(connection.execute(on_heap).fetchall()), query

            plan = instance.explain(query, connection=connection)
            skipped["none"] += plan["Segments Removed by Synopsis"]
            skipped["all"] += plan["Segments Settled"]

    assert skipped["none"] > CONDITIONS
    assert skipped["all"] > 0 or role == "sparse"
