"""`make package-check`: what a clone installs works once it is gone, for an ordinary user."""

import json
import os
import pwd
import re
import shutil
import subprocess
import tempfile
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

from harness.instance import Instance
from harness.minio import free_port
from harness.paths import ROOT

NOBODY = pwd.getpwnam("nobody")
USER = {"user": NOBODY.pw_uid, "group": NOBODY.pw_gid, "extra_groups": []}
AS_USER = USER if os.geteuid() == 0 else {}

# All that may be loaded from the host: glibc.
GLIBC = re.compile(r"/(ld-linux|lib(c|m|dl|rt|pthread|resolv|util|nss_\w+)[.-])[^/]*$")

MAIN_JOB = r"""
gobble up --detach --http 127.0.0.1:0 --pg-port 0 "$@" >/dev/null
gobble ingest audit k8s-audit.ndjson >/dev/null
gobble seal audit >/dev/null
gobble verify >/dev/null
gobble sql "INSERT INTO audit (raw) VALUES ('{\"timestamp\": \"2017-09-12T00:00:00Z\"}')" >/dev/null
gobble sql --format csv "SELECT count(*), count(*) FILTER (WHERE \"responseStatus.code\" = 403),
                                min(event_time) AT TIME ZONE 'Asia/Tokyo' FROM audit" | tail -n 1
"""


@pytest.fixture(scope="module")
def place():
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o755)
        yield Path(folder)


@pytest.fixture(scope="module")
def installations(place):
    """The prefix of each kind. The clone that made them, with its dependencies, is deleted."""
    clone, unpacked = place / "the-clone", place / "un packed"
    outer = (part for part in os.environ["PATH"].split(":") if "/.deps/" not in part)
    environment = os.environ | {"PATH": ":".join(outer), "MAKEFLAGS": ""}

    subprocess.check_call(["git", "clone", "--quiet", ROOT.as_uri(), clone])
    make = ["make", "install", "package", f"PREFIX={place}/installed"]
    subprocess.check_call(make, cwd=clone, env=environment)

    unpacked.mkdir(mode=0o755)
    [archive] = clone.glob("build/gobble-*-linux-x86_64.tar.gz")
    subprocess.check_call(["tar", "-xzf", archive, "-C", unpacked])
    shutil.rmtree(clone)

    [root] = unpacked.iterdir()
    return {"install": place / "installed", "archive": root}


@pytest.fixture
def home(place, shared):
    folder = Path(tempfile.mkdtemp(dir=place))
    shutil.copy(shared / "data/k8s-audit.ndjson", folder)
    if AS_USER:
        os.chown(folder, NOBODY.pw_uid, NOBODY.pw_gid)
    return folder


def shell(home, programs, script, *arguments):
    """With nothing in its environment but the system's PATH and these programs."""
    environment = {"PATH": f"{programs}:/usr/bin:/bin", "GOBBLE_DIR": f"{home}/instance"}
    command = ["sh", "-ec", script, "sh", *arguments]
    return subprocess.check_output(command, cwd=home, env=environment, text=True, **AS_USER)


@contextmanager
def after_main_job(home, prefix, *flags):
    sample = (home / "k8s-audit.ndjson").read_text()
    refused = sample.count('"code":403')
    wanted = f"{len(sample.splitlines()) + 1},{refused},2017-09-12 04:55:05\n"

    with closing(Instance(home)) as instance:
        instance.program = prefix / "bin/gobble"
        assert shell(home, prefix / "bin", MAIN_JOB, *flags) == wanted
        yield instance


def libraries(pid):
    return set(re.findall(r"(?m) (/.*\.so[.\d]*)$", Path(f"/proc/{pid}/maps").read_text()))


@pytest.mark.parametrize("kind", ["install", "archive"])
def test_the_main_job(installations, home, kind):
    prefix = installations[kind]
    with after_main_job(home, prefix) as instance, instance.connect() as connection:
        connection.execute("SELECT count(*) FROM audit")
        pids = [*map(instance.pid, ("worker", "keeper", "gateway")), connection.info.backend_pid]
        foreign = {path for pid in pids for path in libraries(pid) if str(prefix) not in path}
        assert [path for path in foreign if not GLIBC.search(path)] == []

        variables = Path(f"/proc/{instance.pid('keeper')}/environ").read_text()
        assert f"SSL_CERT_FILE={prefix}/lib/gobble/ssl/cacert.pem\0" in variables

        tools = f"{prefix}/bin:{prefix}/lib/gobble/bin"
        assert "foreign table" in shell(home, tools, r"""eval "$(gobble env)"; psql -c '\d'""")
        assert "audit" in shell(home, tools, 'eval "$(gobble env --admin)"; pg_dump')


def test_no_file_names_the_place_of_the_build(installations):
    files = [path for path in installations["archive"].rglob("*") if path.is_file()]
    assert [path for path in files if b"the-clone" in path.read_bytes()] == []


def test_the_notices(installations):
    documents = installations["archive"] / "share/doc/gobble"
    assert "Apache License" in (documents / "LICENSE").read_text()

    notices = (documents / "THIRD-PARTY-NOTICES").read_text()
    named = set(re.findall(r"=\n(\S+) \S+\nLicence: \S", notices))
    assert {"postgresql", "libduckdb", "openssl", "readline", "ca-certificates"} <= named
    assert not {"minio-server", "pytest", "eslint"} & named
    assert "Its text is at" not in notices

    for manifest in ROOT.glob("web/package.json"):
        assert set(json.loads(manifest.read_text())["dependencies"]) <= named
        assert (installations["archive"] / "share/gobble/console/index.html").is_file()


@pytest.mark.parametrize("version", [17, 18])
def test_on_a_server_of_the_user_s_own(installations, place, home, version):
    prefix, server, port = installations["archive"], place / f"postgres-{version}", free_port()
    (home / "server.yml").write_text(f"dependencies:\n  - postgresql={version}.*\n")
    subprocess.check_call([ROOT / "scripts/create-environment", server, home / "server.yml"])
    subprocess.check_call([prefix / "bin/gobble-install-extension", server / "bin/pg_config"])

    start = f"""initdb -D data -U postgres -A trust -E UTF8
                pg_ctl -D data -l log -o "-p {port} -h 127.0.0.1 -k ''" start"""
    shell(home, server / "bin", start)
    try:
        url = f"postgresql://postgres@127.0.0.1:{port}/postgres"
        with after_main_job(home, prefix, "--postgres", url) as instance:
            assert instance.value("SHOW server_version").startswith(f"{version}.")
            assert instance.explain("SELECT raw FROM audit")["Segments Opened"] == 1
    finally:
        shell(home, server / "bin", "pg_ctl -D data -m immediate stop")


@pytest.mark.parametrize("module", ["gobble.so", "gobble-17.so"])
def test_the_extension_asks_little_of_libraries_that_a_server_has_loaded(installations, module):
    """The server's copy of a library takes the place of ours, however old it is."""
    newest = {"GLIBC": (2, 17), "GLIBCXX": (3, 4, 21), "CXXABI": (1, 3, 9), "OPENSSL": (3, 0, 0)}
    folder = installations["archive"] / "lib/gobble/lib"
    replaced = ("libstdc++", "libgcc_s", "libssl", "libcrypto", "libzstd")
    own = [path for path in folder.glob("gobble-libs/*") if not path.name.startswith(replaced)]

    symbols = subprocess.check_output(["x86_64-conda-linux-gnu-nm", "-Du", folder / module, *own])
    needs = set(re.findall(rf"@({'|'.join(newest)})_([\d.]+)", symbols.decode()))
    assert {library for library, _ in needs} == set(newest)
    assert [n for n in needs if tuple(map(int, n[1].split("."))) > newest[n[0]]] == []
