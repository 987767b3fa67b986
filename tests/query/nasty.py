"""Events that sit on the edges of types, case, time zones and JSON, as text drawn from a seed."""

import json
import os
import random

# Only test_property.py holds for other values of these two.
SEED = int(os.environ.get("GOBBLE_TEST_SEED", "1"))
EVENT_COUNT = int(os.environ.get("GOBBLE_TEST_EVENTS", "400"))

COLUMNS = {
    "n": "bigint",
    "k": "bigint",
    "x": "double precision",
    "s": "text",
    "m": "text",
    "b": "boolean",
    "j": "jsonb",
}

KELVIN = "\u212a"
WORDS = [
    *("", "a", "A", "ab", "apple", "Apple", "Zebra", "disk", "DISK", f"dis{KELVIN}", "k", KELVIN),
    *("échec", "ÉCHEC", "straße", "İstanbul", "ıi", "ſ", "ǅ", "ǆ", "ΟΔΟΣ", "οδος", "日本語", "😀"),
    *("100%", "a_b", "a\\b", "a\nb", 'say "hi"', "it's", "{x", "[1]", "12", "job 42", "٣", " a"),
    "m" * 300 + "z",
]
INTEGERS = [0, 1, -1, 2, -7, 200, 204, 500, 2**31 - 1, -(2**31), 2**31, 2**53, 2**53 + 1]
EXTREMES = [2**63 - 1, -(2**63)]
DECIMALS = ["0.1", "-0.0", "2.5", "3.5", "-2.5", "1.50", "2.0", "8.25", "1e-7", "1e15", "200"]
MISFITS = ["null", '"slow"', '"200"', "true", "1.5", "[1, 2]", '{"p": 2}', "18446744073709551615"]
CONTAINERS = ["{}", "[]", '["a", "k"]', '[1, [2], {"a": "ab"}]', '{"a": 1}', '{"0": "a"}']
TIMES = [
    "2026-01-01T00:00:00Z",
    "2025-12-31T23:59:59.999999Z",
    "2026-03-29T00:59:59.5Z",  # Europe's clocks go forward
    "2026-03-29T01:00:00Z",
    "2026-10-25T00:30:00Z",  # and back
    "2026-10-25T01:30:00Z",
    "2026-04-04T15:10:00Z",  # Lord Howe's go back by half an hour
    "2026-11-01T04:30:00Z",  # Havana has midnight twice
    "2018-11-04T03:30:00Z",  # and São Paulo has none
    "2011-12-30T10:30:00Z",  # Samoa skips a day
    "1969-12-31T23:59:59.5Z",
    "1893-04-01T00:00:00Z",
]
ZONES = [
    *("UTC", "Europe/Berlin", "Asia/Kathmandu", "Australia/Lord_Howe", "America/Havana"),
    *("America/Sao_Paulo", "Pacific/Apia", "+03:30"),
]
FAR_TIMES = ["0001-02-01T00:00:00Z", "0999-12-31T23:59:59.999999Z", "9999-12-30T23:59:59.999999Z"]


def text(value):
    return json.dumps(value, ensure_ascii=False)


def members(pairs):
    return "{" + ", ".join(f"{text(key)}: {value}" for key, value in pairs.items()) + "}"


def draw_json(rng):
    small = [*map(text, WORDS[:8]), "1", "1.0", "2", "null", "true", "false"]
    return rng.choice(rng.choice([small, small, CONTAINERS]))


def draw_time(rng):
    if rng.random() < 0.4:
        return rng.choice(TIMES if rng.random() < 0.9 else FAR_TIMES)
    return f"2026-01-{rng.randint(1, 9):02}T{rng.randrange(24):02}:{rng.randrange(60):02}:07.25Z"


def draw_object(rng):
    keys = [key for key in ("a", "k", "0", "a/b", "~", "") if rng.random() < 0.4]
    return members({key: draw_json(rng) for key in keys})


def draw_deep(rng):
    value = draw_json(rng)
    for _ in range(rng.randint(6, 9)):
        value = members({"d": value})
    return value


def draw_event(rng):
    def or_misfit(value):
        return rng.choice(MISFITS) if rng.random() < 0.12 else value

    fields = {
        "n": or_misfit(rng.choice(INTEGERS if rng.random() < 0.95 else EXTREMES)),
        "k": rng.randint(-3, 9),
        "x": or_misfit(rng.choice(DECIMALS)),
        "s": or_misfit(text(rng.choice(WORDS))),
        "m": text(" ".join(rng.choices(WORDS[:-1], k=rng.randint(1, 3)))),
        "b": or_misfit(rng.choice(["true", "false"])),
        "j": draw_object(rng) if rng.random() < 0.5 else draw_json(rng),
        "o": draw_object(rng) if rng.random() < 0.8 else draw_json(rng),
        "d": draw_deep(rng),
        "digits": text(rng.choice(["7", "-12", " 30 ", "+4", "1000"])),
        f"rare{rng.randrange(30)}": draw_json(rng),
    }
    kept = {key: value for key, value in fields.items() if rng.random() < 0.85}
    return members({"timestamp": text(draw_time(rng)), **kept})


def draw_events():
    rng = random.Random(SEED)
    return [draw_event(rng) for _ in range(EVENT_COUNT)]
