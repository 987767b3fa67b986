"""Awkward input that every format must take in the same way, hot and sealed.

To hold a format to it, subclass IngestTable (or RequestTable, if it goes over HTTP) as TestNAME,
and say how the format writes events. Set a test that cannot apply to None.
"""

import gzip
import json
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from typing import Any, ClassVar

import pytest

from harness.instance import Instance, Reply
from harness.sending import Outcome, Sender, events_path, send_file, send_request

TIME = '"timestamp":"2026-01-01T00:00:00Z"'


class Bare(str):
    """A JSON number, or NaN, as it was written."""


class Members(list[tuple[str, Any]]):
    """A JSON object's keys and values, in order and with any repeats."""


def members(event: str) -> Members:
    """For formats that write an event field by field."""
    parsed: Members = json.loads(
        event, object_pairs_hook=Members, parse_int=Bare, parse_float=Bare, parse_constant=Bare
    )
    return parsed


def message(text: str) -> str:
    """An event that every format can write. The text is as between JSON's quotes."""
    return f'{{{TIME},"message":"{text}"}}'


class IngestTable:
    sender: ClassVar[Sender] = staticmethod(send_file)
    options: ClassVar[Mapping[str, str]] = {}

    # For the broken event among three: what stands for it, its line, and a word of the reason.
    broken: ClassVar[tuple[str, int, str]] = ('{"n":', 2, "invalid JSON")

    def write(self, events: Sequence[str]) -> str:
        """The events, each given as JSON, in this format. U+DCFF stands for the byte FF."""
        raise NotImplementedError

    def encode(self, events: Sequence[str]) -> bytes:
        return self.write(events).encode(errors="surrogateescape")

    @pytest.fixture(autouse=True)
    def _connect(self, instance: Instance, dataset: str) -> Iterator[None]:
        self.instance = instance
        self.dataset = dataset
        with instance.connect() as self.connection:
            yield

    def send(self, data: bytes) -> Outcome:
        return type(self).sender(self.instance, self.dataset, data, **self.options)

    def store(self, events: Sequence[str]) -> Outcome:
        outcome = self.send(self.encode(events))
        assert (outcome.accepted, outcome.errors, outcome.failure) == (len(events), [], "")
        return outcome

    def rows(self, sql: str, *params: object) -> list[Any]:
        return self.connection.execute(sql.encode(), params).fetchall()

    def column(self, expression: str, where: str = "true") -> list[Any]:
        sql = f"SELECT {expression} FROM {self.dataset} WHERE {where} ORDER BY event_id"
        return [value for (value,) in self.rows(sql)]

    def hot_then_sealed(self) -> Iterator[None]:
        sql = "SELECT hot_rows FROM gobble.datasets WHERE dataset = %s"
        assert self.rows(sql, self.dataset) != [(0,)]
        yield
        self.instance.seal(self.dataset)
        assert self.rows(sql, self.dataset) == [(0,)]
        yield

    def assert_whole(self, events: Sequence[str]) -> None:
        [(expected,)] = self.rows("SELECT %s::text[]::jsonb[]::text[]", list(events))
        assert self.column("raw::text") == expected

    def column_names(self) -> dict[str, str]:
        sql = "SELECT path, column_name FROM gobble.fields WHERE dataset = %s"
        return {path: name for path, name in self.rows(sql, self.dataset) if name}

    epochs: ClassVar[Sequence[str]] = ["1767225600250000", "1.76722560025e9"]

    def test_spellings_of_a_time_agree(self) -> None:
        times = ["1767225600.25", '"1767225600250"', '"2026-01-01 02:00:00.25+02"', *self.epochs]
        outcome = self.store([f'{{"timestamp":{time},"message":"m"}}' for time in times])
        assert "ingest time" not in outcome.warnings
        for _ in self.hot_then_sealed():
            assert set(self.column("event_time")) == {datetime(2026, 1, 1, 0, 0, 0, 250000, UTC)}

    mixed_values: ClassVar[Sequence[str]] = ["1", "1.5", '"slow"', '{"p":2}']

    def test_values_of_mixed_types_stay_whole(self) -> None:
        events = [f'{{{TIME},"v":{value}}}' for value in self.mixed_values]
        warnings = [self.store([event]).warnings for event in events]
        assert ["NULL" in text for text in warnings] == [index >= 2 for index in range(len(events))]
        for _ in self.hot_then_sealed():
            self.assert_whole(events)
            assert self.column("v", "v IS NOT NULL") == [1, 1.5]

    def test_large_integers_keep_their_digits(self) -> None:
        ids = ["9007199254740995", "18446744073709551615"]
        self.store([f'{{{TIME},"id":{digits}}}' for digits in ids])
        for _ in self.hot_then_sealed():
            assert self.column("(raw->'id')::text") == ids

    def test_the_last_of_a_repeated_key_wins(self) -> None:
        self.store([f'{{{TIME},"env":"a","env":"b"}}'])
        for _ in self.hot_then_sealed():
            assert self.column("ARRAY[env, raw->>'env']", "env = 'b'") == [["b", "b"]]

    def test_a_dotted_key_is_not_a_nested_one(self) -> None:
        self.store([f'{{{TIME},"net.port":1,"net":{{"port":2}}}}'])
        names = self.column_names()
        both = f'ARRAY["{names["/net.port"]}", "{names["/net/port"]}"]'
        for _ in self.hot_then_sealed():
            where = "raw->>'net.port' = '1' AND raw->'net'->>'port' = '2'"
            assert self.column(both, where) == [[1, 2]]

    def test_awkward_keys_get_stable_distinct_columns(self) -> None:
        keys = ["host", "Host", "k" * 70 + "a", "k" * 70 + "b", "raw", "block", ""]
        pairs = [f'"{key}":"v{index}"' for index, key in enumerate(keys)]
        events = [f"{{{TIME},{','.join(order)}}}" for order in (pairs, pairs[::-1])]
        self.store(events[:1])
        names = self.column_names()
        self.store(events[1:])
        assert self.column_names() == names

        columns = ", ".join(f'"{names[f"/{key}"]}"' for key in keys)
        for _ in self.hot_then_sealed():
            assert self.column(f"ARRAY[{columns}]") == [[f"v{i}" for i in range(len(keys))]] * 2
            self.assert_whole(events)

    def test_endless_new_keys_are_kept_in_bounds(self) -> None:
        self.store([f'{{{TIME},"cart":{{"sku{i}":1}}}}' for i in range(20000)])
        for _ in self.hot_then_sealed():
            for key in ("sku0", "sku19999"):
                assert self.column("raw->'cart'", f"raw->'cart' ? '{key}'") == [{key: 1}]
            assert len(self.column("1")) == 20000
            assert len(self.column_names()) < 10
            sql = "SELECT count(*) <= 10000 FROM gobble.fields WHERE dataset = %s"
            assert self.rows(sql, self.dataset) == [(True,)]

    bad_characters: ClassVar[Sequence[str]] = ["\udcff", "\\ud800", "\\u0000"]

    def test_bad_characters_are_replaced_with_a_warning(self) -> None:
        for character in self.bad_characters:
            assert "U+FFFD" in self.store([message(f"a{character}b")]).warnings
        for _ in self.hot_then_sealed():
            self.assert_whole([message("a\ufffdb")] * len(self.bad_characters))

    def test_a_broken_event_is_named_and_the_rest_stored(self) -> None:
        event, line, reason = self.broken
        outcome = self.send(self.encode([message("one"), event, message("three")]))
        assert outcome.accepted == 2
        assert [(number, reason in text) for number, text in outcome.errors] == [(line, True)]
        for _ in self.hot_then_sealed():
            self.assert_whole([message("one"), message("three")])

    def test_outliers_in_time_do_not_defeat_pruning(self) -> None:
        today = datetime.now(UTC).date()
        days = [today, "2001-01-01", "2199-01-01"]
        self.store([f'{{"timestamp":"{day}T00:00:00Z","message":"m"}}' for day in days])
        for _ in self.hot_then_sealed():
            assert self.column("event_time::date::text") == [str(day) for day in days]

        between = "event_time BETWEEN '2010-01-01' AND '2011-01-01'"
        scan = self.instance.explain(f"SELECT message FROM {self.dataset} WHERE {between}")
        assert scan["Segments Total"] > 0
        assert scan["Row Groups Opened"] == 0

    def test_marks_line_ends_and_blank_lines_change_nothing(self) -> None:
        events = [message("one"), message("two")]
        clean = self.encode(events)
        untidy = [
            b"\xef\xbb\xbf" + clean,
            clean.replace(b"\n", b"\r\n"),
            b"\n" + clean.replace(b"\n", b"\n\n"),
            clean.rstrip(b"\n"),
        ]
        for data in untidy:
            assert self.send(data) == Outcome(2, [], "", "")
        for _ in self.hot_then_sealed():
            self.assert_whole(events * len(untidy))

    def test_utf16_is_read_by_its_mark_and_never_garbled(self) -> None:
        text = self.write([message("né")])
        for encoding in ("utf-16-le", "utf-16-be"):
            assert self.send(f"\ufeff{text}".encode(encoding)) == Outcome(1, [], "", "")

        unmarked = self.send(text.encode("utf-16-le"))
        assert unmarked.accepted == 0
        assert "--encoding" in f"{unmarked.errors} {unmarked.failure}"
        for _ in self.hot_then_sealed():
            self.assert_whole([message("né")] * 2)

    def test_numbers_that_are_not_finite_are_kept_as_strings(self) -> None:
        outcome = self.store([f'{{{TIME},"ratio":{word}}}' for word in ("NaN", "-Infinity")])
        assert "kept as a string" in outcome.warnings
        for _ in self.hot_then_sealed():
            assert self.column("raw->'ratio'") == ["NaN", "-Infinity"]

    def test_gzip_members_are_all_read(self) -> None:
        events = [message("one"), message("two")]
        data = self.encode(events)
        assert self.send(gzip.compress(data[:-9]) + gzip.compress(data[-9:])).accepted == 2
        for _ in self.hot_then_sealed():
            self.assert_whole(events)

    def test_a_gzip_with_its_end_cut_off_is_an_error(self) -> None:
        data = gzip.compress(self.encode([message("one"), message("two")]))
        assert "cut off" in self.send(data[:-12]).failure


class RequestTable(IngestTable):
    sender: ClassVar[Sender] = staticmethod(send_request)

    def post_with_key(self, events: Sequence[str]) -> Reply:
        path = events_path(self.dataset, **self.options)
        return self.instance.request("POST", path, self.encode(events), {"Idempotency-Key": "k"})

    def test_one_key_stores_once(self) -> None:
        events = [message("one"), message("two")]
        with ThreadPoolExecutor(4) as pool:
            replies = list(pool.map(self.post_with_key, [events] * 4))

        for _ in self.hot_then_sealed():
            replies.append(self.post_with_key(events))
            assert {(reply.status, reply.body) for reply in replies} == {(200, replies[0].body)}
            assert self.post_with_key(events[:1]).status == 422
            self.assert_whole(events)
