"""Queries over the events of nasty.py, drawn from a seed."""

import random
from dataclasses import dataclass

from nasty import DECIMALS, EXTREMES, INTEGERS, TIMES, WORDS, ZONES, draw_json, draw_object, members

COMPARISONS = ["=", "<>", "<", "<=", ">", ">="]
REGEX_PARTS = [
    *(".", ".*", "|", "[a-k]", "[^ a]", r"\d", r"\d+", r"\s", r"\w*", "(a|b)"),
    *("(?:sk|SK)?", "b{2}"),
    *("^", "$", "(^a|b$)", r"\y", "[ÉſK-]", "a+?", "(ab)*", "e{0,1}", "()", r"[\d\\]"),
]


def quote(text):
    return "'" + text.replace("'", "''") + "'"


@dataclass
class Query:
    sql: str
    is_ordered: bool
    can_fail: bool


class Drawer:
    def __init__(self, seed):
        self.rng = random.Random(seed)
        self.can_fail = False

    def pick(self, *choices):
        """A choice that is a function is called."""
        choice = self.rng.choice(choices)
        return choice() if callable(choice) else str(choice)

    def failing(self, *choices):
        """A query gets at most one thing that can fail, so that its error is determined."""
        if self.can_fail or self.rng.random() < 0.5:
            return "k"
        self.can_fail = True
        return self.pick(*choices)

    def json(self):
        return self.pick(
            "j",
            "(raw -> 'o')",
            "(raw -> 'j')",
            lambda: f"(raw -> 'o' -> {self.key()})",
            lambda: f"(raw -> 'rare{self.rng.randrange(30)}')",
            lambda: "(raw" + " -> 'd'" * self.rng.randint(6, 9) + ")",
        )

    def key(self):
        return quote(self.pick("a", "k", "0", "a/b", "~", "", "d"))

    def field_text(self):
        return self.pick(
            *("s", "m", "(raw ->> 's')", "(raw ->> 'n')", "(raw ->> 'x')", "(raw ->> 'o')"),
            lambda: f"({self.json()} ->> {self.key()})",
            lambda: f"({self.json()} #>> ARRAY[{self.key()}])",
        )

    def text(self):
        return self.pick(
            self.field_text,
            self.field_text,
            lambda: f"coalesce({self.field_text()}, {self.word()})",
            lambda: f"nullif(s, {self.word()})",
        )

    def word(self):
        return quote(self.pick(*WORDS, "1.0", "true", "200"))

    def integer(self):
        return self.pick(
            *("n", "n", "k", "(k * 3 - 1)", "(n / 7)", "(n % 5)", "abs(k)", "coalesce(n, k)"),
            lambda: f"length({self.field_text()})",
            lambda: f"CASE WHEN {self.atom()} THEN n ELSE k END",
            lambda: self.failing("(9 / k)", "(n + k)", "(-n)", "n::int", "(raw ->> 'm')::int"),
        )

    def double(self):
        return self.pick("x", "x", "round(x)", "(x * 2 + k)", "floor(x / 3)", "n::float8")

    def number(self):
        return "(" + self.pick(*INTEGERS, *EXTREMES, *DECIMALS, "2.5::float8", "NULL", 3, 5) + ")"

    def time(self):
        return quote(self.pick(*TIMES, "2026-01-03Z", "2026-01-06 12:00Z"))

    def bucket(self):
        unit = self.pick("minute", "hour", "day", "week", "month", "year")
        seconds = self.pick(1, 60, 300, 3600, 86400)
        return self.pick(
            f"date_trunc('{unit}', event_time)",
            f"date_trunc('{unit}', event_time, {quote(self.pick(*ZONES))})",
            f"date_bin('{seconds} s', event_time, {self.time()}::timestamptz)",
            f"to_timestamp(floor(extract(epoch FROM event_time) / {seconds}) * {seconds})",
        )

    def fragment(self):
        word = self.pick(*WORDS[:-1])
        start = self.rng.randint(0, len(word) // 2)
        return self.pick(word, word[start:], word[: start + 1], word.upper(), word.lower())

    def like(self):
        def escaped():
            return self.fragment().replace("\\", "\\\\")

        pattern = "".join(self.pick("%", "%", "_", escaped, escaped) for _ in range(3))
        subject = self.pick(self.field_text, "m", "lower(m)", "upper(s)")
        return f"{subject} {self.pick('LIKE', 'ILIKE', 'NOT LIKE', 'NOT ILIKE')} {quote(pattern)}"

    def regex(self):
        def literal():
            return "".join(f"\\{c}" if c in "\\[]{}()" else c for c in self.fragment())

        parts = (self.pick(literal, lambda: self.pick(*REGEX_PARTS)) for _ in range(3))
        return f"{self.pick('s', 'm')} {self.pick('~', '~*', '!~', '!~*')} {quote(''.join(parts))}"

    def json_test(self):
        value = self.pick(lambda: draw_json(self.rng), lambda: draw_object(self.rng))
        return self.pick(
            lambda: f"{self.json()} {self.pick('@>', '=', '<>')} {quote(value)}",
            lambda: f"raw @> {quote(members({self.pick('o', 'j', 's', 'k'): value}))}",
            lambda: f"{self.json()} ? {self.key()}",
            lambda: f"raw ? {quote(self.pick('o', 'd', 'n', 'rare7'))}",
            lambda: f"{self.json()} IS NULL",
        )

    def atom(self):
        op = self.pick(*COMPARISONS)
        return self.pick(
            lambda: f"{self.integer()} {op} {self.pick(self.number, self.number, 'k')}",
            lambda: f"{self.number()} {op} {self.double()}",
            lambda: f"{self.text()} {op} {self.word()}",
            lambda: f"event_time {op} {self.time()}",
            lambda: f"event_time::date {op} {self.time()}",
            lambda: f"{self.bucket()} {op} {self.time()}",
            lambda: f"event_id {op} {self.rng.randrange(400)}",
            lambda: f"{self.integer()} IN ({self.number()}, {self.number()})",
            lambda: f"{self.text()} NOT IN ({self.word()}, {self.pick(self.word, 'NULL')})",
            lambda: f"{self.pick('n', 'x', 'b', self.text)} IS {self.pick('', 'NOT')} NULL",
            lambda: f"{self.text()} IS DISTINCT FROM {self.word()}",
            lambda: self.pick("b", "b IS NOT TRUE", "md5(s) < 'c'"),
            self.like,
            self.regex,
            self.json_test,
            self.json_test,
        )

    def condition(self, depth=2):
        if depth == 0 or self.rng.random() < 0.4:
            return f"({self.atom()})"

        def inner():
            return self.condition(depth - 1)

        return self.pick(
            lambda: f"({inner()} AND {inner()})",
            lambda: f"({inner()} OR {inner()})",
            lambda: f"(NOT {inner()})",
            lambda: f"({inner()} IS {self.pick('NOT TRUE', 'FALSE', 'NULL')})",
        )

    def sortable(self):
        return self.pick(
            *("k", "s", "b", "x", "event_time", "k::text", "extract(epoch FROM event_time)"),
            self.bucket,
            self.text,
            self.integer,
        )

    def aggregate(self):
        call = self.pick(
            "count(*)",
            "avg(x)",
            lambda: f"{self.pick('count', 'sum', 'avg', 'min', 'max')}({self.integer()})",
            lambda: f"{self.pick('count', 'min', 'max')}({self.text()})",
            lambda: f"count(DISTINCT {self.sortable()})",
            lambda: f"percentile_disc({self.pick(0, 0.3, 0.5, 1)}) WITHIN GROUP (ORDER BY n)",
            lambda: f"percentile_cont({self.pick(0, 0.3, 0.99)}) WITHIN GROUP (ORDER BY k)",
        )
        return call + self.pick("", "", lambda: f" FILTER (WHERE {self.atom()})")

    def direction(self):
        return self.pick("", "DESC", "NULLS FIRST", "DESC NULLS LAST")

    def having(self):
        return self.pick(
            *("count(*) > 0", "count(*) > 2", "sum(k) > count(*)", "avg(k) < 4"),
            lambda: f"max(s) {self.pick(*COMPARISONS)} {self.word()}",
            lambda: f"count(*) FILTER (WHERE {self.atom()}) * 2 < count(*)",
        )

    def group_order(self):
        """No sum of doubles, whose rounding could change the order."""
        first = self.pick("count(*)", "sum(n)", "min(s)", "max(k) - min(k)", "avg(k)", 1, 1)
        return f"{first} {self.direction()}, 1"

    def query(self):
        self.can_fail = False
        source = f"FROM t WHERE {self.condition()}"
        limit = self.pick("", "LIMIT 5", "LIMIT 20 OFFSET 3")
        sql = self.pick(
            lambda: f"SELECT event_id, {self.pick('*', self.json, self.text)} {source}",
            lambda: f"SELECT {self.aggregate()}, {self.aggregate()} {source}",
            lambda: f"SELECT {self.condition()}, count(*) {source} GROUP BY 1",
            lambda: (
                f"SELECT {self.sortable()}, {self.aggregate()} {source} GROUP BY 1 "
                f"HAVING {self.having()} ORDER BY {self.group_order()} {limit}"
            ),
            lambda: f"SELECT DISTINCT {self.sortable()}, {self.sortable()} {source}",
            lambda: (
                f"SELECT event_id, {self.pick('raw', 'm', self.json)} {source} "
                f"ORDER BY {self.sortable()} {self.direction()}, 1 {limit}"
            ),
        )
        return Query(sql, " ORDER BY" in sql, self.can_fail)
