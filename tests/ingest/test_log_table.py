"""The table of awkward input, for logfmt and plain text. Both routes share their readers."""

import json
from typing import ClassVar

from harness.ingest_table import Bare, IngestTable, RequestTable, members


class Flat:
    test_a_dotted_key_is_not_a_nested_one = None
    test_endless_new_keys_are_kept_in_bounds = None
    # These formats have no types, so NaN is a string like any other.
    test_numbers_that_are_not_finite_are_kept_as_strings = None


class Logfmt(Flat):
    broken = ('msg="not closed', 2, "not closed")
    mixed_values = ("1", "1.5", '"slow"')

    def write(self, events):
        return "".join(f"{self.line(event) if event[0] == '{' else event}\n" for event in events)

    def line(self, event):
        return " ".join(f"{key}={self.word(value)}" for key, value in members(event))

    def word(self, value):
        if isinstance(value, Bare):
            return value
        return json.dumps(value, ensure_ascii=False).replace("\ud800", "\\ud800")


class TestLogfmtOverHttp(Logfmt, RequestTable):
    options: ClassVar = {"format": "logfmt"}


class Text(Flat):
    """A line has no fields of its own, and cannot be broken."""

    epochs = ("1767225600250000",)
    bad_characters = ("\udcff", "\\u0000")
    test_values_of_mixed_types_stay_whole = None
    test_large_integers_keep_their_digits = None
    test_the_last_of_a_repeated_key_wins = None
    test_awkward_keys_get_stable_distinct_columns = None
    test_a_broken_event_is_named_and_the_rest_stored = None

    def write(self, events):
        return "".join(" ".join(value for _, value in members(event)) + "\n" for event in events)


class TestTextByFile(Text, IngestTable):
    pass
