"""The examples in README.md and docs/ work.

A page's blocks of sh, sql, python and js run in order, as one script, on the samples below. One
that cannot run here follows a line `<!-- not run: REASON -->`, and one that calls make is never
run. The commands, flags and targets that those name must still exist.
"""

import gzip
import json
import re
import shlex
from dataclasses import dataclass

import pyarrow
import pyarrow.parquet
import pytest

from harness.instance import run_program
from harness.paths import BUILD, ROOT, TOOLS
from manual.reference import helps, options

PAGES = {path.name: path.read_text() for path in [ROOT / "README.md", *ROOT.glob("docs/*.md")]}
BLOCK = re.compile(r"(?ms)^(<!-- not run: [^\n]+ -->\n)?```(\w*)\n(.*?)^```")
INTERPRETERS = {"sql": "psql -X -vON_ERROR_STOP=1", "python": "python", "js": "node"}
PRELUDE = """set -euo pipefail
curl() { command curl --silent --show-error --fail-with-body --noproxy '*' "$@"; }
"""
# Signs that an example would reach past its own instance.
ELSEWHERE = re.compile(
    r"://|\b(\d+\.){3}\d+\b|\w:\d{4,5}\b|\b(bootstrap|sudo|docker|kubectl|pip)\b"
)


@dataclass
class Example:
    language: str
    code: str
    is_excused: bool

    @property
    def commands(self):
        """Without comments, and with continued lines joined."""
        return re.sub(r"(?m)(^|\s)(#|--) .*", "", self.code).replace("\\\n", " ")

    @property
    def targets(self):
        return re.findall(r"\bmake ([a-z][\w-]*)", self.commands) if self.language == "sh" else []

    @property
    def runs(self):
        return self.language in ("sh", *INTERPRETERS) and not (self.is_excused or self.targets)

    @property
    def script(self):
        if self.language == "sh":
            return self.code
        return f"{INTERPRETERS[self.language]} <<'END_OF_EXAMPLE'\n{self.code}END_OF_EXAMPLE\n"


def examples(page):
    return [Example(kind, code, bool(excuse)) for excuse, kind, code in BLOCK.findall(PAGES[page])]


@pytest.fixture(scope="module")
def instance(make_module_instance):
    return make_module_instance()


def load_samples(instance, logs):
    instance.psql(
        stdin="""SELECT gobble.drop_tag(dataset, tag) FROM gobble.tags;
                 SELECT gobble.drop_dataset(dataset) FROM gobble.datasets;
                 CREATE TABLE IF NOT EXISTS leavers AS SELECT 7 AS id"""
    )
    instance.ingest("logs", logs)
    instance.ingest("traces", [json.loads(logs.splitlines()[0]) | {"name": "GET /cart"}])
    instance.ingest("app", [{"level": "info", "ms": 1.5}])
    instance.ingest("audit", [{}])


def write_samples(folder, logs):
    collected = {"resourceLogs": [{"scopeLogs": [{"logRecords": [{"severityText": "INFO"}]}]}]}
    for name, text in {
        "events.ndjson": logs,
        "events.ndjson.gz": logs,
        "old.ndjson.gz": logs,
        "orders.ndjson": '{"team": "web", "message": "paid"}\n',
        "collector-output.json.gz": json.dumps(collected),
        "server.log": "2026-01-05 12:00:00 INFO started\n",
        "events.csv": "event_time,level,ms\n2026-01-05 12:00Z,info,2.5\n",
        "2026.csv": "Order date,Total\n2026-01-05,12.50\n",
    }.items():
        content = text.encode()
        (folder / name).write_bytes(gzip.compress(content) if name.endswith(".gz") else content)
    pyarrow.parquet.write_table(pyarrow.table({"message": ["hello"]}), folder / "part-0.parquet")


@pytest.mark.parametrize("page", sorted(p for p in PAGES if any(e.runs for e in examples(p))))
def test_a_page_runs(instance, tmp_path, page):
    running = [example for example in examples(page) if example.runs]
    for example in running:
        assert not ELSEWHERE.search(example.commands), f"mark this as not run:\n{example.code}"

    instance.up()
    logs = instance.run("generate", "200").stdout
    load_samples(instance, logs)
    write_samples(tmp_path, logs)
    (tmp_path / ".gobble").symlink_to(instance.folder)
    (tmp_path / "node_modules").symlink_to(ROOT / "tests/tools/node_modules")

    script = f"{PRELUDE}cd {shlex.quote(str(tmp_path))}\n" + "".join(e.script for e in running)
    environment = instance.environment | instance.variables()
    environment["PATH"] = f"{BUILD}:{TOOLS}:{environment['PATH']}"
    run_program(["timeout", "120", "bash", "-c", script], environment)


def test_every_command_flag_and_target_exists(instance):
    flags = {
        name: {option.split()[0] for option in options(text)}
        for name, text in helps(instance).items()
    }
    makefiles = (ROOT / "Makefile").read_text() + (ROOT / "scripts/package/targets.mk").read_text()

    for page in PAGES:
        for example in (e for e in examples(page) if e.language == "sh"):
            run_program(["bash", "-n"], instance.environment, example.code)
            for target in example.targets:
                assert f"\n{target}:" in makefiles, page

            calls = re.findall(r"\bgobble (?!gobble)([a-z]+)([^\n&|)]*)", example.commands)
            for command, rest in calls:
                assert set(re.findall(r" (--[a-z-]+)", rest)) <= flags[command], (page, command)


def test_every_json_example_parses():
    blocks = [e.code for page in PAGES for e in examples(page) if e.language == "json"]
    assert blocks
    for block in blocks:
        for text in re.split(r"\n(?=\{)", block):
            json.loads(text)
