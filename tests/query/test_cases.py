"""The shared query cases, in every arrangement."""

import json

import pytest

EPILOGUE = "\\if :ERROR\n\\echo 'ERROR: ' :SQLSTATE\n\\endif\n\\echo --\n"
SETTINGS = [(pruning, pushdown) for pruning in ("on", "off") for pushdown in ("on", "off")]


@pytest.fixture(scope="module")
def private_instance(shared, make_module_instance):
    return make_module_instance()


@pytest.mark.parametrize("arrangement", ["hot", "sealed together", "sealed one to a segment"])
def test_cases(private_instance, shared, arrangement):
    events = (shared / "cases/events.ndjson").read_text().splitlines()
    cases = [json.loads(line) for line in (shared / "cases/queries.ndjson").open()]

    for part in [[event] for event in events] if "one" in arrangement else [events]:
        private_instance.ingest("t", part)
        if arrangement != "hot":
            private_instance.seal("t")
    try:
        for pruning, pushdown in SETTINGS:
            prelude = (
                f"DISCARD ALL; SET gobble.pruning = {pruning}; SET gobble.pushdown = {pushdown};"
            )
            script = "".join(f"{prelude}\n{case['sql']}\n{EPILOGUE}" for case in cases)
            printed = private_instance.psql("-q", "-vON_ERROR_STOP=0", stdin=script).stdout
            assert printed.split("\n--\n")[:-1] == [case["result"] for case in cases]

        segments = private_instance.explain("SELECT * FROM t")["Segments Total"]
        assert segments == {"hot": 0, "sealed together": 1}.get(arrangement, len(events))
    finally:
        private_instance.query("SELECT gobble.drop_dataset('t')")
