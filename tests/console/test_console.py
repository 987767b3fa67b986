"""The web console: its files as the gateway serves them, and web/tests in a real browser."""

import os
import shutil
import subprocess

import console_sample
import pytest

from harness.gateway import Gateway
from harness.paths import BUILD, ROOT
from harness.tenant import create_tenant
from harness.waiting import wait_until

WEB = ROOT / "web"
SECONDS_FOR_A_FILE = 900


@pytest.fixture(scope="module")
def gobble(make_module_instance):
    instance = make_module_instance()
    console_sample.load(instance)
    return instance


@pytest.fixture
def browse(gobble, tmp_path):
    """Runs one file of web/tests, calling `meanwhile` again and again until it has ended."""
    chromium = shutil.which("chromium")
    if not chromium:
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up("Debian's chromium is not installed")

    def run(name, meanwhile=lambda: None, **variables):
        environment = gobble.environment | gobble.variables() | {"CHROMIUM": chromium} | variables
        command = ["node_modules/.bin/playwright", "test", f"tests/{name}.spec.ts"]
        output = tmp_path / "output"
        with output.open("w") as file:
            tests = subprocess.Popen(command, cwd=WEB, env=environment, stdout=file, stderr=file)

        def has_ended():
            meanwhile()
            return tests.poll() is not None

        try:
            wait_until(has_ended, "the browser's tests have ended", SECONDS_FOR_A_FILE)
        finally:
            tests.terminate()
        assert tests.returncode == 0, output.read_text()

    return run


def test_signing_in(gobble, browse):
    [reader] = gobble.report("key", "create", "--scope=read", "--dataset=shop")
    browse(
        "sign-in",
        GOBBLE_LINK=gobble.run("console").stdout.strip(),
        GOBBLE_READ_KEY=reader["key"],
        GOBBLE_EMPTY_KEY=create_tenant(gobble, "newcomer").key,
    )


def test_explore_and_traces(gobble, browse):
    with gobble.connect(autocommit=False) as slow, gobble.connect() as watcher:
        slow.execute("INSERT INTO live (message, event_time) VALUES ('late', '2001-01-01')")

        def commit_when_told():
            if watcher.execute("SELECT to_regclass('signals')").fetchone()[0]:
                slow.commit()

        browse("explore", commit_when_told)


def test_sql(browse):
    browse("sql")


def test_datasets_and_advice(gobble, browse):
    console_sample.load_a_workload(gobble)
    browse("datasets")


def get(instance, path):
    return instance.request("GET", path, headers={"Authorization": None})


def test_the_page_needs_no_key_and_allows_only_its_own_code(gobble):
    page = get(gobble, "/")
    policy = page.headers["Content-Security-Policy"]

    assert (page.status, page.headers["Content-Type"]) == (200, "text/html; charset=utf-8")
    assert "default-src 'none'; script-src 'self'" in policy and "unsafe" not in policy
    assert get(gobble, "/console/icon.svg").headers["Content-Security-Policy"] == policy


@pytest.mark.parametrize(
    "name", ["absent.js", "..", "../console/main.js", "..%2Fconsole%2Fmain.js"]
)
def test_only_the_consoles_files_are_served(gobble, name):
    assert get(gobble, f"/console/{name}").status == 404


def test_an_installed_program_finds_the_console(gobble, tmp_path, monkeypatch):
    (tmp_path / "bin").mkdir()
    monkeypatch.setattr(gobble, "program", shutil.copy(gobble.program, tmp_path / "bin"))
    shutil.copytree(BUILD / "share/gobble", tmp_path / "share/gobble")
    (tmp_path / "share/gobble/console/index.html").write_text("installed")

    gateway = Gateway(gobble)
    try:
        connection = gateway.http()
        connection.request("GET", "/")
        assert connection.getresponse().read() == b"installed"
        connection.close()
    finally:
        gateway.close()
