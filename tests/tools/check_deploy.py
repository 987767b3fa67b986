"""`make deploy-check`: deploy/ as its own tools read it, and as much of it run as can be."""

import json
import os
import re
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlencode, urlsplit
from urllib.request import urlopen

import pytest
from grafana import panel_queries, with_variables

from harness.instance import run_program
from harness.minio import free_port
from harness.paths import ROOT, TOOLS
from harness.waiting import wait_until

HERE = Path(__file__).parent
DEPLOY = ROOT / "deploy"
PROGRAMS = ROOT / ".deps/deploy/bin"
INSTALLED = ROOT / "build/package/tree/bin/gobble"


def run(*command, stdin=""):
    return run_program(command, os.environ, stdin)


@contextmanager
def running(command, **options):
    with subprocess.Popen(command, **options) as process:
        try:
            yield
        finally:
            process.terminate()


def test_the_units(tmp_path):
    for unit in DEPLOY.glob("systemd/*"):
        text = unit.read_text().replace("/usr/local/bin/gobble", f'"{INSTALLED}"')
        (tmp_path / unit.name).write_text(text)

    units = [tmp_path / name for name in ("gobble.service", "gobble@worker.service")]
    assert run("systemd-analyze", "verify", *units).stderr == ""


def test_the_dockerfile():
    lint = [TOOLS / "node", HERE / "node_modules/.bin/dockerfile-utils", "lint"]
    assert run(*lint, DEPLOY / "Dockerfile").stdout == ""

    for line in re.findall(r"(?m)^COPY (?!--from)(.*) \S+$", (DEPLOY / "Dockerfile").read_text()):
        assert all((ROOT / source).exists() for source in line.split())


def test_the_compose_file():
    compose = [PROGRAMS / "docker-compose", "-f", DEPLOY / "compose.yaml", "--profile=grafana"]
    services = json.loads(run(*compose, "config", "--format=json").stdout)["services"]

    build = services["gobble"]["build"]
    assert Path(build["context"], build["dockerfile"]).is_file()
    mounted = [v["source"] for v in services["grafana"]["volumes"] if v["type"] == "bind"]
    assert [Path(path).exists() for path in mounted] == [True] * 3

    wanted = set(re.findall(r"\$(\w+)", (DEPLOY / "grafana/sources.yaml").read_text()))
    assert set(services["grafana"]["environment"]) == wanted


def test_every_variable_is_a_setting():
    helps = "".join(run(INSTALLED, role, "--help").stdout for role in ("up", "worker"))
    texts = "".join(path.read_text() for path in DEPLOY.rglob("*") if path.is_file())
    for name in set(re.findall(r"\bGOBBLE_(\w+)", texts)):
        assert f"--{name.lower().replace('_', '-')} " in helps


@pytest.fixture(scope="module")
def pods():
    """By name, once every object has passed its schema."""
    rendered = run(PROGRAMS / "kubectl", "kustomize", DEPLOY / "kubernetes").stdout
    objects = json.loads(run(TOOLS / "node", HERE / "read_manifests.js", stdin=rendered).stdout)
    return {
        found["metadata"]["name"]: found["spec"]["template"]["spec"]
        for found in objects
        if "template" in found.get("spec", {})
    }


def test_the_pods_as_processes(pods, make_instance, tmp_path):
    """Addresses of the loopback range stand for the service and for the worker's pod."""
    instance = make_instance("--pg-listen=127.0.0.2", s3=True, start=False)
    instance.program = INSTALLED
    instance.folder.mkdir(mode=0o711)
    [preparation] = pods["gobble"]["initContainers"]
    run_program(preparation["command"], instance.environment | {"PASSWORD": "chosen"})
    instance.up()
    instance.ingest("logs", [{"n": 7}])
    instance.seal("logs")

    [container] = pods["gobble-worker"]["containers"]
    service = f"127.0.0.2:{instance.variables()['PGPORT']}"
    variables = {
        **instance.environment,
        **{v["name"]: v.get("value", "").replace("gobble:7432", service) for v in container["env"]},
        "GOBBLE_DIR": str(tmp_path),
        "GOBBLE_STORE": instance.value("SELECT store_url FROM gobble.instance"),
        "PGPASSWORD": "chosen",
    }
    arguments = [argument.replace("$(POD_IP)", "127.0.0.3") for argument in container["args"]]

    joined = "SELECT count(*) FROM gobble.worker_addresses() w WHERE w::text ~ '127.0.0.3'"
    with running([INSTALLED, *arguments], env=variables):
        wait_until(lambda: instance.value(joined, admin=True), "the worker has joined")
        assert instance.value("SELECT sum(n) FROM logs") == 7
    assert instance.value(joined, admin=True) == 0


def test_prometheus_answers_every_panel(instance, tmp_path):
    [key] = instance.report("key", "create", "--operator")
    (tmp_path / "operator.key").write_text(key["key"])
    configuration = Path(shutil.copy(DEPLOY / "grafana/prometheus.yaml", tmp_path))
    text = configuration.read_text().replace("127.0.0.1:7480", urlsplit(instance.url).netloc)
    configuration.write_text(text.replace("15s", "1s"))
    address = f"127.0.0.1:{free_port()}"

    def has_figures(query):
        instance.query("SELECT max(host) FROM logs")
        filled = with_variables(query, tenant=".+", dataset=".+", __rate_interval="1m")
        try:
            with urlopen(f"http://{address}/api/v1/query?{urlencode({'query': filled})}") as reply:
                series = json.load(reply)["data"]["result"]
        except OSError:
            return False
        return series and all(one["value"][1] != "NaN" for one in series)

    flags = [f"--config.file={configuration}", f"--web.listen-address={address}"]
    with running([PROGRAMS / "prometheus", *flags], cwd=tmp_path):
        for query in panel_queries("metrics", "expr"):
            wait_until(lambda query=query: has_figures(query), f"there are figures for {query}")
