"""Starting, stopping, and coming back from every kind of death."""

import os
import signal
import socket
import subprocess

import pytest

from harness.instance import ROLES
from harness.waiting import wait_until


@pytest.fixture(scope="module")
def survivor(make_module_instance):
    """Each test leaves it running."""
    return make_module_instance("--max-request-size=4KiB")


def assert_works_and_kept(instance, dataset):
    """One event went in before the trouble."""
    assert instance.post_events(dataset, [{"n": 2}]).status == 200
    instance.seal(dataset)
    assert instance.query(f"SELECT n FROM {dataset} ORDER BY n") == [(1,), (2,)]


@pytest.fixture
def loaded(survivor, dataset):
    assert survivor.post_events(dataset, [{"n": 1}]).status == 200
    return dataset


@pytest.mark.parametrize("role", ["gateway", "keeper", "worker", "postgres"])
def test_a_role_that_dies_is_restarted(survivor, loaded, role):
    survivor.kill(role)

    assert_works_and_kept(survivor, loaded)
    assert f"{role} was ended by signal 9" in survivor.log("supervisor")


def test_a_busy_backend_does_not_keep_postgres_from_restarting(survivor, loaded):
    endless = "SELECT count(*) FROM (SELECT generate_series(1, 1e15::bigint)) AS numbers"
    running = "SELECT count(*) FROM pg_stat_activity WHERE query = %s"

    with survivor.spawn("sql", endless) as client:
        wait_until(lambda: survivor.value(running, [endless]), "the query runs")
        survivor.kill("postgres")
        assert client.wait() == 1
    assert_works_and_kept(survivor, loaded)


def test_up_works_after_everything_was_killed(survivor, loaded):
    survivor.kill_everything()
    survivor.up()
    assert_works_and_kept(survivor, loaded)


def test_up_works_after_the_supervisor_alone_was_killed(survivor, loaded):
    before = set(survivor.processes())
    os.kill(survivor.pid("supervisor"), signal.SIGKILL)
    survivor.up()

    assert_works_and_kept(survivor, loaded)
    assert not before & set(survivor.processes())


def test_up_twice_is_harmless(survivor):
    before = [survivor.pid(role) for role in ROLES]

    assert survivor.url in survivor.run("up").stdout
    assert survivor.url in survivor.up().stdout
    assert [survivor.pid(role) for role in ROLES] == before


def test_a_flag_that_cannot_take_effect_is_refused(survivor):
    done = survivor.up("--cache-size=3GiB", check=False)

    assert done.returncode == 1
    assert "already running with another --cache-size" in done.stderr


def test_down_stops_all_and_a_plain_up_brings_the_same_back(survivor, loaded):
    variables = survivor.variables()
    survivor.down()

    assert survivor.processes() == []
    assert "was not running" in survivor.run("down").stdout
    status = survivor.run("status", check=False)
    assert (status.returncode, status.stdout.count("stopped")) == (1, len(ROLES))

    survivor.run("up", "--detach")
    assert variables["GOBBLE_URL"] in survivor.run("env").stdout
    assert survivor.post_events(loaded, [{"pad": "x" * 5000}]).status == 413
    assert_works_and_kept(survivor, loaded)


def test_in_the_foreground_it_runs_until_interrupted(survivor):
    survivor.down()
    with survivor.spawn("up", stdout=subprocess.PIPE) as foreground:
        assert b"is running" in foreground.stdout.readline()
        assert survivor.is_healthy()
        foreground.send_signal(signal.SIGINT)
        assert foreground.wait() == 0

    assert survivor.processes() == []
    survivor.up()


def test_a_role_that_cannot_start_fails_up_with_its_reason(survivor, tmp_path):
    (tmp_path / "file").touch()
    survivor.down()
    done = survivor.up(f"--cache={tmp_path}/file/cache", check=False)

    assert done.returncode == 1
    assert "worker exited" in done.stderr and "Not a directory" in done.stderr
    assert survivor.processes() == []
    survivor.up("--cache=")


@pytest.mark.parametrize("flag", ["--http", "--pg-port"])
def test_a_port_in_use_is_named_and_not_kept(make_instance, flag):
    instance = make_instance(start=False)
    with socket.create_server(("127.0.0.1", 0)) as squatter:
        port = squatter.getsockname()[1]
        done = instance.up(f"{flag}={port}", check=False)

    assert done.returncode == 1
    assert f"port {port} of 127.0.0.1: Address already in use" in done.stderr
    assert flag in done.stderr
    assert not (instance.folder / "settings").exists()


def test_the_first_up_may_be_killed_at_any_step(make_instance):
    instance = make_instance(start=False)
    with instance.spawn("up", *instance.flags) as first:
        wait_until((instance.folder / "postgres/data.new/global/pg_control").exists, "initdb runs")
        instance.kill_everything()
        assert first.wait() == -signal.SIGKILL

    for point in ("up.after_install", "up.before_key_saved"):
        instance.failpoints.arm(point, "kill")
        assert "supervisor died" in instance.up(check=False).stderr
        assert instance.failpoints.reached(point)

    instance.up()
    assert instance.post_events("logs", [{"n": 1}]).status == 200
    assert_works_and_kept(instance, "logs")
