"""Cancels, timeouts and dying workers cost a query at most, and leak nothing."""

import os
import re
import select
import signal
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from pathlib import Path

import psycopg
import pytest
from twins import create_dataset

from harness.waiting import wait_until

ROWS = 60000


@pytest.fixture(scope="module")
def instance(make_module_instance):
    """Its events are far more than a socket's buffers hold."""
    made = make_module_instance()
    with made.connect() as connection:
        create_dataset(connection, "big", {"n": "bigint", "m": "text"}, block_rows=2048)
        connection.execute(
            "INSERT INTO big (n, m) SELECT i, repeat('x', 1000) || i FROM generate_series(1, %s) i",
            [ROWS],
        )
    made.seal("big")
    return made


def count(connection):
    return connection.execute("SELECT count(*) FROM big WHERE n % 2 < 2").fetchone()[0]


def open_sockets(connection):
    targets = set()
    for file in Path(f"/proc/{connection.info.backend_pid}/fd").iterdir():
        with suppress(FileNotFoundError):
            targets.add(str(file.readlink()))
    return {target for target in targets if "socket" in target}


def private_kib(connection):
    status = Path(f"/proc/{connection.info.backend_pid}/status").read_text()
    return int(re.search(r"RssAnon:\s+(\d+)", status)[1])


def test_statement_timeout_ends_a_stalled_query(instance, connection):
    connection.execute("SET statement_timeout = '100ms'")
    with (
        instance.failpoints.armed("worker.task", "pause"),
        pytest.raises(psycopg.errors.QueryCanceled),
    ):
        count(connection)

    connection.execute("RESET statement_timeout")
    assert count(connection) == ROWS


def test_cancel_ends_a_stalled_query(instance, connection):
    with ThreadPoolExecutor() as pool, instance.failpoints.armed("worker.task", "pause"):
        running = pool.submit(count, connection)
        instance.failpoints.wait("worker.task")
        connection.cancel_safe()
        assert isinstance(running.exception(), psycopg.errors.QueryCanceled)
    assert count(connection) == ROWS


def test_worker_killed_between_queries_is_replaced_unnoticed(instance, connection):
    assert count(connection) == ROWS
    os.kill(instance.pid("worker"), signal.SIGKILL)

    connection.execute("BEGIN ISOLATION LEVEL REPEATABLE READ")
    assert count(connection) == ROWS


def test_worker_killed_before_the_first_row_costs_a_retry(instance, connection):
    instance.failpoints.arm("worker.task", "kill")
    assert count(connection) == ROWS
    assert instance.failpoints.reached("worker.task")


def test_worker_killed_amid_a_stream_repeats_no_row(instance, connection):
    with connection.transaction():
        connection.execute("DECLARE c CURSOR FOR SELECT n, m FROM big")
        rows = connection.execute("FETCH 3000 FROM c").fetchall()
        instance.kill("worker")
        rows += connection.execute("FETCH ALL FROM c").fetchall()
    assert sorted(n for n, _ in rows) == list(range(1, ROWS + 1))


def test_only_worker_killed_amid_sorted_rows_is_a_clear_error(instance, connection):
    with (
        pytest.raises(psycopg.OperationalError, match="Run the query again"),
        connection.transaction(),
    ):
        connection.execute("DECLARE c CURSOR FOR SELECT m FROM big ORDER BY n; FETCH c")
        instance.kill("worker")
        connection.execute("MOVE ALL IN c")
    assert count(connection) == ROWS


def test_worker_that_keeps_failing_is_a_clear_error(instance, connection):
    with (
        instance.failpoints.armed("worker.task", "fail"),
        pytest.raises(psycopg.OperationalError, match=r"worker\.task"),
    ):
        count(connection)
    assert count(connection) == ROWS


def test_only_worker_stalled_past_its_lease_is_a_clear_error(instance, connection):
    def has_ended_without_a_lease():
        """Each time anew, as a last renewal may have been on its way."""
        instance.query("UPDATE gobble.worker SET lease_until = now() - interval '1h'", admin=True)
        return running.done()

    connection.execute("SET gobble.worker_timeout = '1s'")
    worker = instance.pid("worker")
    with ThreadPoolExecutor() as pool, instance.failpoints.armed("worker.task", "pause"):
        running = pool.submit(count, connection)
        instance.failpoints.wait("worker.task")
        os.kill(worker, signal.SIGSTOP)
        try:
            wait_until(has_ended_without_a_lease, "the query ends")
        finally:
            os.kill(worker, signal.SIGCONT)

    assert running.exception().sqlstate == "58000"
    connection.execute("RESET gobble.worker_timeout")
    assert count(connection) == ROWS


def test_connection_to_the_worker_is_reused(connection):
    before = open_sockets(connection)
    count(connection)
    after = open_sockets(connection)
    count(connection)
    assert before < after == open_sockets(connection)


def test_connections_that_show_no_task_make_way_for_newer_ones(instance, connection):
    most, excess = 256, 20
    [address] = instance.query("SELECT * FROM gobble.worker_addresses()", admin=True)
    count(connection)
    trusted = open_sockets(connection)

    with ExitStack() as stack:
        idle = [
            stack.enter_context(socket.create_connection(address, timeout=50))
            for _ in range(most + excess)
        ]
        assert [oldest.recv(1) for oldest in idle[:excess]] == [b""] * excess
        assert select.select(idle[excess:], [], [], 0)[0] == []

        assert count(connection) == ROWS and open_sockets(connection) == trusted
        with instance.connect() as newcomer:
            assert count(newcomer) == ROWS


def test_errors_and_unfinished_scans_leak_nothing(connection):
    def misbehave(times):
        for _ in range(times):
            with pytest.raises(psycopg.errors.DivisionByZero):
                connection.execute("SELECT m, 1 / (n - n) FROM big WHERE n < 500")
            connection.execute("SELECT m FROM big WHERE n < 500 AND md5(m) > '' LIMIT 1")
        count(connection)
        return len(open_sockets(connection)), private_kib(connection)

    sockets, memory = misbehave(10)
    later_sockets, later_memory = misbehave(60)
    assert later_sockets == sockets
    assert later_memory < memory + 2048


def test_rows_are_streamed(connection):
    count(connection)
    before = private_kib(connection)
    with connection.transaction():
        connection.execute(f"DECLARE c CURSOR FOR SELECT m FROM big; MOVE {ROWS - 1} IN c")
        assert private_kib(connection) < before + 16 * 1024
        assert len(connection.execute("FETCH ALL FROM c").fetchall()) == 1
