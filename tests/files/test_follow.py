"""Logs that are written and rotated while they are read."""

import gzip
import shutil
import signal
from contextlib import contextmanager

import pytest
from loading import rejections

from harness.waiting import wait_until


def append(path, text):
    with path.open("a") as file:
        file.write(text)


def lines(*numbers):
    return "".join(f'{{"n": {n}}}\n' for n in numbers)


def wait_for(loader, count):
    wait_until(lambda: len(loader.select("1")) >= count, f"{count} events are stored")


@contextmanager
def following(loader, *paths):
    """Kills the process, unless the test has ended it."""
    with (loader.folder / "errors").open("ab") as errors:
        process = loader.instance.spawn("ingest", loader.dataset, "--follow", *paths, stderr=errors)
        try:
            yield process
        finally:
            process.kill()
            process.wait()


@contextmanager
def stalled(process):
    """So that it sees only the outcome of what is done meanwhile."""
    process.send_signal(signal.SIGSTOP)
    yield
    process.send_signal(signal.SIGCONT)


def stop(process):
    process.send_signal(signal.SIGTERM)
    return process.wait(60)


def test_a_half_written_line_is_waited_for_even_across_a_restart(loader):
    log = loader.write("app.log", lines(1) + '{"n": 2')
    with following(loader, log) as process:
        wait_for(loader, 1)
        append(log, '0}\n{"n": 3')
        wait_for(loader, 2)
        assert stop(process) == 0

    append(log, "0}\n")
    with following(loader, log) as process:
        wait_for(loader, 3)
        assert stop(process) == 0
    assert loader.select("n") == [1, 20, 30]


def test_a_renamed_log_is_read_until_its_writer_moves_on(loader):
    log = loader.write("app.log", lines(1))
    with following(loader, log):
        wait_for(loader, 1)
        old = log.rename(loader.folder / "elsewhere")
        log.touch()
        append(old, lines(2))
        wait_for(loader, 2)

        append(old, lines(3))
        append(log, lines(1, 2, 3, 4))
        wait_for(loader, 7)
    assert loader.select("n") == [1, 2, 3, 1, 2, 3, 4]


@pytest.mark.parametrize("hole", ["", "\0" * 5000], ids=["appending writer", "seeking writer"])
def test_what_a_truncation_took_is_read_from_the_copy(loader, hole):
    log = loader.write("app.log", lines(1) + '{"n": ')
    with following(loader, log) as process:
        wait_for(loader, 1)
        with stalled(process):
            append(log, "2}\n" + lines(3))
            shutil.copy(log, loader.folder / "app.log.1")
            log.write_text(hole + lines(*range(4, 20)))
        wait_for(loader, 19)
    assert loader.select("n") == [*range(1, 20)]


@pytest.mark.parametrize("pattern", ["app.log.{}", "app.log-2026010{}", "app.{}.log"])
def test_rotations_while_it_was_down_are_caught_up(loader, pattern):
    log = loader.write("app.log", lines(1))
    loader.write(pattern.format(3), lines(-1))
    loader.run(log)

    loader.write(pattern.format(2) + ".gz", gzip.compress(lines(1, 2).encode()))
    loader.write(pattern.format(1), lines(3))
    loader.write("app2.log", lines(-2))
    loader.write("app.log.bak", lines(-3))
    log.write_text(lines(4))
    with following(loader, log):
        wait_for(loader, 4)
    assert loader.select("n") == [1, 2, 3, 4]


def test_tables_and_text_are_followed_together(loader):
    table = loader.write("t.csv", "")
    text = loader.write("app.log", "2026-01-01T00:00:00Z failed\n  at Main.run\n")
    with following(loader, table, text):
        append(table, 'message;n\nfirst;1,5\n"two\n')
        wait_for(loader, 2)
        append(table, 'lines";2,5\n')
        wait_for(loader, 3)

        table.rename(loader.folder / "t.csv.1")
        table.write_text("n,message\n3.5,new header\n")
        wait_for(loader, 4)

    assert {(event["message"], event.get("n")) for event in loader.events()} == {
        ("failed\n  at Main.run", None),
        ("first", 1.5),
        ("two\nlines", 2.5),
        ("new header", 3.5),
    }


def test_a_rejection_is_told_at_once(loader):
    log = loader.write("app.log", lines(1) + '{"n":}\n' + lines(3))
    with following(loader, log) as process:
        errors = loader.folder / "errors"
        wait_until(lambda: "line 2: rejected" in errors.read_text(), "the rejection is told")
        assert stop(process) == 1
    assert loader.select("n") == [1, 3]


def test_what_cannot_be_followed_is_refused(loader):
    assert "needs the name of a file" in loader.run("--follow", check=False).stderr

    log = loader.write("app.log", "")
    done = loader.run("--follow", log, loader.write("t.parquet", b"PAR1\x15\0"), check=False)
    assert "cannot be followed" in done.stderr and not rejections(done)


def test_a_rotated_log_that_is_being_compressed_is_read_once(loader):
    log = loader.write("app.log", lines(1))
    loader.run(log)
    loader.write("app.log.1", lines(1, 2))
    loader.write("app.log.1.gz", gzip.compress(lines(1, 2).encode())[:20])
    loader.write("app.log", lines(3))

    with following(loader, log):
        wait_for(loader, 3)
    assert loader.select("n") == [1, 2, 3]
