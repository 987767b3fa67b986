"""Whatever JSON is sent, `raw` prints as PostgreSQL prints that text as jsonb."""

import json
import random

import pytest

from harness.sending import send_file, send_request

KEYS = ["a", "b", "A", "aa", "a.b", "a/b", "~0", "", " ", "é", "raw", "timestamp", "k" * 70]
TEXTS = ["", "x", "200", "1.50", "null", '"', "\\", "\n\t\x01\x7f", "é", "😀", "\u2028", "}]{[,"]
EDGES = [0, 1, 2**31, 2**53 + 1, 2**63 - 1, 2**63, 2**64, 10**18, 10**40]
TIMES = [
    "1767225600",
    "1767225600.250",
    "1767225600250000001",
    '"1767225600250"',
    '"2026-01-01T00:00:00Z"',
    '"2026-01-01T00:00:00.100000000-00:00"',
    '"2026-01-01 02:00:00,25 CEST"',
    '"2025-12-31T23:59:60z"',
    '"Thu Jan  1 00:00:00 2026"',
]


class Drawer:
    def __init__(self, seed):
        self.random = random.Random(seed)

    def number(self):
        pick = self.random.choice
        whole = pick([pick(EDGES), self.random.randrange(1000)])
        fraction = pick(["", "", ".0", ".50", ".1", ".000000000000000000001", ".30000000000000004"])
        exponent = pick(["", "", "", "e0", "E+3", "e-2", "e25", "e-330", "e310"])
        return f"{pick(['', '-'])}{whole}{fraction}{exponent}"

    def string(self, text):
        return json.dumps(text, ensure_ascii=self.random.random() < 0.5)

    def value(self, depth):
        kind = self.random.randrange(6 if depth > 0 else 4)
        if kind < 2:
            return self.number()
        if kind == 2:
            return self.string("".join(self.random.choices(TEXTS, k=self.random.randrange(3))))
        if kind == 3:
            return self.random.choice(["null", "true", "false", *TIMES])
        if kind == 4:
            return f"[{','.join(self.value(depth - 1) for _ in range(self.random.randrange(3)))}]"
        return f"{{{','.join(self.members(depth - 1))}}}"

    def members(self, depth):
        keys = self.random.choices(KEYS, k=self.random.randrange(4))
        colon = self.random.choice([":", " : ", ":\t"])
        return [self.string(key) + colon + self.value(depth) for key in keys]

    def event(self):
        """Steady fields get Parquet columns of their own; the others go to the residual."""
        steady = [f'"ts":{self.random.choice(TIMES)}', f'"n":{self.number()}']
        levels = self.random.randrange(12)
        deep = '"deep":' + '{"d":' * levels + self.value(1) + "}" * levels
        members = [*steady, deep, *self.members(3)]
        self.random.shuffle(members)
        return f"{{{','.join(members)}}}"


@pytest.mark.parametrize(("seed", "send"), [(1, send_file), (2, send_request)])
def test_raw_is_what_jsonb_makes_of_the_text(instance, dataset, seed, send):
    drawer = Drawer(seed)
    events = [drawer.event() for _ in range(3000)]
    expected = instance.query("SELECT unnest(%s::text[])::jsonb::text", [events])

    assert send(instance, dataset, "\n".join(events).encode()).accepted == len(events)
    query = f"SELECT raw::text FROM {dataset} ORDER BY event_id"
    assert instance.query(query) == expected
    instance.seal(dataset)
    assert instance.query(query) == expected
