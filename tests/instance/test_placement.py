"""Where an instance may live, as whom it may run, and its roles apart from it."""

import json
import os
import pwd
import re
import shutil
import socket
import stat
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path
from urllib.request import Request, urlopen

import pytest

from harness.instance import Instance
from harness.paths import EXTENSION, GOBBLE, TOOLS
from harness.waiting import wait_until

as_root = pytest.mark.skipif(os.geteuid() != 0, reason="only root can change user")


def copy_build(into):
    into.mkdir()
    shutil.copy(GOBBLE, into)
    for part in ("share", "lib"):
        shutil.copytree(EXTENSION / part, into / part)
    return into / "gobble"


def assert_round_trip(instance):
    assert instance.post_events("logs", [{"n": 1}, {"n": 2}]).status == 200
    instance.seal("logs")
    assert instance.value("SELECT sum(n) FROM logs") == 3


def test_under_a_private_home_with_an_awkward_name(make_instance, tmp_path):
    home = tmp_path / "it's my home"
    home.mkdir(mode=0o700)
    instance = make_instance(start=False, home=home)
    del instance.environment["GOBBLE_EXTENSION_DIR"]
    program = copy_build(home / "my build")

    command = [program, "up", "--detach", *instance.flags]
    subprocess.run(command, env=instance.environment, cwd=home, umask=0o077, check=True)

    assert_round_trip(instance)
    assert stat.S_IMODE(home.stat().st_mode) == 0o700
    status = Path(f"/proc/{instance.pid('postgres')}/status").read_text()
    assert "0" not in re.search(r"^Uid:(.*)", status, re.MULTILINE)[1].split()


@as_root
def test_as_an_ordinary_user():
    nobody = pwd.getpwnam("nobody")
    user = {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
    if subprocess.run(
        ["test", "-x", (TOOLS / "postgres").resolve()], **user, check=False
    ).returncode:
        pytest.skip("an ordinary user cannot reach this checkout")

    with tempfile.TemporaryDirectory() as home:
        os.chown(home, nobody.pw_uid, nobody.pw_gid)
        instance = Instance(Path(home))
        del instance.environment["GOBBLE_EXTENSION_DIR"]
        command = [copy_build(Path(home, "build")), "up", "--detach", *instance.flags]
        try:
            subprocess.run(command, env=instance.environment, cwd=home, **user, check=True)
            assert_round_trip(instance)
        finally:
            instance.close()


def test_on_an_existing_server(make_instance):
    host = make_instance()
    host.query("CREATE DATABASE theirs", admin=True)
    url = "postgresql://{PGUSER}:{PGPASSWORD}@{PGHOST}:{PGPORT}/theirs".format(
        **host.variables(admin=True)
    )

    guest = make_instance(environment={"GOBBLE_POSTGRES": url})

    assert_round_trip(guest)
    assert guest.value("SELECT current_database()") == "theirs"
    assert not (guest.folder / "postgres").exists()
    assert "external" in guest.run("status").stdout

    guest.down()
    wrong = guest.up("--postgres", url.replace("/theirs", "/absent"), check=False)
    assert 'database "absent" does not exist' in wrong.stderr


def test_postgres_listens_on_another_address_only_if_told(instance, make_instance):
    assert instance.value("SHOW listen_addresses", admin=True) == "127.0.0.1"

    opened = make_instance("--pg-listen=127.0.0.2")
    with opened.connect(admin=True, host="127.0.0.2") as connection:
        rules = "SELECT auth_method FROM pg_hba_file_rules WHERE address = 'all'"
        assert connection.execute(rules).fetchall() == [("scram-sha-256",)]

    port = int(opened.variables()["PGPORT"])
    opened.down()
    with socket.create_server(("127.0.0.2", port)):
        assert f"cannot listen on port {port} of 127.0.0.2" in opened.up(check=False).stderr


@contextmanager
def role_alone(instance, *arguments):
    with instance.spawn(*arguments, stderr=subprocess.PIPE) as role:
        try:
            yield role
        finally:
            role.terminate()
        assert role.wait() == 0


def test_a_gateway_on_its_own_needs_only_a_login(instance, make_instance, dataset):
    password = (instance.folder / "secrets/gobble_gateway_login.password").read_text().strip()
    server = (instance.folder / "run/server").read_text().strip()
    login = f"{server} user=gobble_gateway_login password={password}"
    elsewhere = make_instance(start=False, environment={"GOBBLE_CATALOG": login})

    with role_alone(elsewhere, "gateway", "--http=127.0.0.1:0") as gateway:
        url = json.loads(gateway.stderr.readline())["message"].split()[-1]
        headers = {"Authorization": f"Bearer {instance.key}"}
        with urlopen(Request(f"{url}/v1/datasets/{dataset}/events", b'{"n":7}', headers)) as reply:
            assert json.load(reply)["accepted"] == 1

    assert instance.value(f"SELECT n FROM {dataset}") == 7
    assert not elsewhere.folder.exists()


def test_a_new_worker_joins_and_leaves_by_itself(instance, tmp_path):
    def workers():
        return instance.value("SELECT count(*) FROM gobble.worker_addresses()", admin=True)

    with role_alone(instance, "worker", f"--cache={tmp_path}"):
        wait_until(lambda: workers() == 2, "the second worker has joined")
    assert workers() == 1


def test_a_keeper_refuses_another_store_than_the_catalog_has(instance, tmp_path):
    done = instance.run("keeper", f"--store={tmp_path}", check=False)
    assert done.returncode == 1
    assert f"store is {instance.folder}/store, not {tmp_path}" in done.stderr


def test_the_store_changes_only_with_its_objects(make_instance, tmp_path):
    instance = make_instance()
    assert_round_trip(instance)
    instance.down()

    moved = tmp_path / "moved"
    assert "cannot change the store" in instance.up(f"--store={moved}", check=False).stderr

    (instance.folder / "store").rename(moved)
    instance.up(f"--store={moved}")
    assert instance.post_events("logs", [{"n": 4}]).status == 200
    instance.seal("logs")
    assert instance.value("SELECT sum(n) FROM logs") == 7
