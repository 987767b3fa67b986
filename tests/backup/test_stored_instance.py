"""
The instance that is checked in opens whole, from its dump and from its store alone.

GOBBLE_WRITE_STORED=1 writes it anew, which is right only while its formats are unreleased.
"""

import json
import os
import re
import shutil
from pathlib import Path

import pytest
from sample import ROLLED_UP, answers, events, fill, restore, tool

STORED = Path(__file__).with_name("stored-1")
DUMP = STORED / "catalog.sql"


def write_anew(instance):
    fill(instance)
    sealed = answers(instance)
    instance.ingest("logs", events(120, 5))
    whole = answers(instance)
    instance.run("gc", "--grace=0s")

    private = ["--exclude-table-data=gobble.api_key", "--no-comments"]
    dump = tool(instance, "pg_dump", *private).replace(str(instance.folder / "store"), "store")
    shutil.rmtree(STORED, ignore_errors=True)
    shutil.copytree(instance.folder / "store", STORED / "store")
    DUMP.write_text(re.sub(r"(?m)^(--.*|\\(un)?restrict .*|)\n", "", dump))
    for name, found in [("sealed", sealed), ("whole", whole)]:
        (STORED / f"answers-{name}.json").write_text(json.dumps(found, indent=1) + "\n")


@pytest.fixture(scope="module")
def wanted(make_module_instance):
    if os.environ.get("GOBBLE_WRITE_STORED"):
        write_anew(make_module_instance())
    return {
        name: json.loads((STORED / f"answers-{name}.json").read_text())
        for name in ("sealed", "whole")
    }


@pytest.fixture
def heir(make_instance, tmp_path, wanted):
    shutil.copytree(STORED / "store", tmp_path / "store")
    return make_instance(f"--store={tmp_path}/store")


def assert_opens_whole(instance, wanted):
    assert answers(instance) == wanted
    instance.run("verify")
    scan = instance.explain("SELECT n FROM logs WHERE ref = 'ref-70'")
    assert (scan["Row Groups Opened"], scan["Unusable Synopses"]) == (1, 0)
    assert instance.explain(ROLLED_UP)["Rollups"] == ["by_kind"]


def test_from_its_dump(heir, wanted):
    restore(heir, DUMP.read_text())
    assert_opens_whole(heir, wanted["whole"])
    heir.seal("logs")
    assert answers(heir) == wanted["whole"]

    heir.run("rollback", str(heir.value("SELECT id FROM gobble.actions")))
    assert "Rollups" not in heir.explain(ROLLED_UP)


def test_from_its_store_alone(heir, wanted):
    heir.run("recover")
    heir.seal("logs")  # which waits for the filter groups that the keeper now builds again
    assert_opens_whole(heir, wanted["sealed"])
