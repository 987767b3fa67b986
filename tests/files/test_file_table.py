"""The awkward input that every format must take, as CSV and Parquet."""

import csv
import io
import json
from decimal import Decimal
from typing import ClassVar

import pyarrow as pa
import pyarrow.parquet as pq

from harness.ingest_table import IngestTable, members


class TestCsv(IngestTable):
    options: ClassVar = {"suffix": ".csv"}
    broken = ("too wide", 3, "more cells")
    mixed_values = ("1", "1.5", '"slow"')
    bad_characters = ("\udcff", "\\u0000")

    # A table has no nesting, keeps repeated and empty names apart, and takes NaN for a word.
    test_a_dotted_key_is_not_a_nested_one = None
    test_endless_new_keys_are_kept_in_bounds = None
    test_the_last_of_a_repeated_key_wins = None
    test_awkward_keys_get_stable_distinct_columns = None
    test_numbers_that_are_not_finite_are_kept_as_strings = None

    def write(self, events):
        out = io.StringIO()
        writer = csv.writer(out, lineterminator="\n")
        writer.writerow(key for key, _ in members(events[0]))
        for event in events:
            if event == self.broken[0]:
                writer.writerow(event)
            else:
                writer.writerow(value for _, value in members(event))
        return out.getvalue()


class TestParquet(IngestTable):
    bad_characters = ("\\u0000",)

    # A column has one type and its rows one set of keys, and the file is not text.
    test_spellings_of_a_time_agree = None
    test_endless_new_keys_are_kept_in_bounds = None
    test_a_broken_event_is_named_and_the_rest_stored = None
    test_marks_line_ends_and_blank_lines_change_nothing = None
    test_utf16_is_read_by_its_mark_and_never_garbled = None
    test_the_last_of_a_repeated_key_wins = None

    def encode(self, events):
        rows = [json.loads(event, parse_int=Decimal) for event in events]
        out = io.BytesIO()
        pq.write_table(pa.Table.from_pylist(rows), out)
        return out.getvalue()
