"""The real syslog-ng, with the manual's own configuration."""

import os
import re
import shutil
import subprocess
from contextlib import contextmanager
from datetime import UTC, datetime

import pytest

from harness.paths import ROOT
from harness.waiting import wait_until

SYSLOG_NG = shutil.which("syslog-ng", path=f"{os.environ['PATH']}:/usr/sbin")


@contextmanager
def syslog_ng(instance, dataset, folder):
    """Follows the file `input.log` in the folder."""
    if not SYSLOG_NG or "http" not in subprocess.getoutput(f"{SYSLOG_NG} --version"):
        pytest.skip("syslog-ng with its HTTP module is not installed")

    manual = (ROOT / "docs/shippers.md").read_text()
    [example] = re.findall(r"## syslog-ng\n\n```\n(.*?)```", manual, re.DOTALL)
    target = f"{instance.url}/v1/datasets/{dataset}/"
    configuration = example.replace("http://localhost:7480/v1/datasets/logs/", target)
    assert target in configuration

    (folder / "syslog-ng.conf").write_text(f"""@version: current
        options {{ keep-hostname(yes); }};
        source s_src {{ file("{folder}/input.log" flags(syslog-protocol) follow-freq(0.1)); }};
        {configuration}""")
    files = {"cfgfile": "syslog-ng.conf", "persist-file": "state", "pidfile": "pid", "control": "c"}
    with (folder / "syslog-ng.log").open("w") as log:
        process = subprocess.Popen(
            [SYSLOG_NG, "--foreground", "--stderr", "--no-caps"]
            + [f"--{option}={folder / name}" for option, name in files.items()],
            env={"GOBBLE_KEY": instance.key},
            stderr=log,
        )
    try:
        yield
    finally:
        process.terminate()
        process.wait()


def test_syslog_ng_ships_every_line_once_through_a_refusal(instance, dataset, tmp_path):
    messages = [f'line {n}: "né" \\ {{}}' for n in range(2500)]
    head = "<11>1 2026-01-01T02:00:00.250001+02:00 db1 cron 77 - - "
    (tmp_path / "input.log").write_text("".join(f"{head}{message}\n" for message in messages))
    instance.query("SELECT gobble.create_dataset(%s)", [dataset])

    instance.failpoints.arm("ingest-committing", "fail")
    try:
        with syslog_ng(instance, dataset, tmp_path):
            wait_until(lambda: "503" in (tmp_path / "syslog-ng.log").read_text(), "it is refused")
            instance.failpoints.disarm("ingest-committing")
            count = f"SELECT count(*) FROM {dataset}"
            wait_until(lambda: instance.value(count) >= len(messages), "all lines arrive")
    finally:
        instance.failpoints.disarm("ingest-committing")

    stored = instance.query(f"SELECT raw ->> 'MESSAGE' FROM {dataset} ORDER BY event_id")
    assert stored == [(message,) for message in messages]
    assert instance.query(f"""
        SELECT DISTINCT event_time, raw ->> 'HOST', raw ->> 'PROGRAM', raw ->> 'PRIORITY'
        FROM {dataset}""") == [(datetime(2026, 1, 1, 0, 0, 0, 250_001, UTC), "db1", "cron", "err")]
