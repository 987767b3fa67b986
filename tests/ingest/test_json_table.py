"""The table of awkward input, for each shape of JSON."""

from harness.ingest_table import IngestTable, RequestTable


class Lines:
    def write(self, events):
        return "".join(f"{event}\n" for event in events)


class TestLinesByFile(Lines, IngestTable):
    pass


class TestLinesOverHttp(Lines, RequestTable):
    pass


class OtherShape:
    """Shapes differ only in how events are cut out, so rows about fields need no second run."""

    test_spellings_of_a_time_agree = None
    test_values_of_mixed_types_stay_whole = None
    test_large_integers_keep_their_digits = None
    test_the_last_of_a_repeated_key_wins = None
    test_bad_characters_are_replaced_with_a_warning = None
    test_awkward_keys_get_stable_distinct_columns = None
    test_endless_new_keys_are_kept_in_bounds = None
    test_outliers_in_time_do_not_defeat_pruning = None


class TestArrayOverHttp(OtherShape, RequestTable):
    broken = ('{"n":}', 3, "element 2: invalid JSON")

    def write(self, events):
        return "[\n  " + ",\n  ".join(events) + "\n]\n"


class TestPrettyObjectsByFile(OtherShape, IngestTable):
    broken = ('{"n":', 5, "invalid JSON")

    def write(self, events):
        spread = (event[1:].replace(',"', ',\n  "').replace("}", "\n}") for event in events)
        return "".join(f"{{\n  {text}\n" for text in spread)


class TestWrapperByFile(OtherShape, IngestTable):
    broken = ('{"n":', 3, "element 2: invalid JSON")

    def write(self, events):
        return '{"Records": [\n' + ",\n".join(events) + "\n]}\n"
