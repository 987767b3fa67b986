"""`make demo`, after the build."""

import re

from harness.instance import run_program
from harness.paths import ROOT


def test_the_demo_shows_results_and_pruning_and_may_run_twice(make_instance):
    instance = make_instance(start=False, environment={"DEMO_EVENTS": "50000"})

    for _ in range(2):
        output = run_program([ROOT / "scripts/demo"], instance.environment).stdout
        opened = [int(count) for count in re.findall(r"Row Groups Opened: (\d+)", output)]
        total = [int(count) for count in re.findall(r"Row Groups Total: (\d+)", output)]

        assert len(opened) == 3
        assert 0 < opened[0] < max(total)
        assert "gobble down" in output
        assert instance.value("SELECT count(*) FROM demo") == 50000
