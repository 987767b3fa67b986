"""What every command has in common. None of this needs a running instance."""

import re

import pytest


@pytest.fixture
def gobble(make_instance):
    return make_instance(start=False)


def test_every_command_has_help_with_an_example(gobble):
    listing = gobble.run("--help").stdout.split("Commands:")[1].split("Example:")[0]
    commands = re.findall(r"^  (\w+)", listing, re.MULTILINE)
    assert {"up", "down", "status", "env", "sql", "gateway", "keeper", "worker"} <= set(commands)

    for command in commands:
        text = gobble.run(command, "--help").stdout
        assert f"Usage: gobble {command}" in text
        assert f"gobble {command}" in text.split("Example:")[1]
        assert max(map(len, text.splitlines())) <= 100
        assert gobble.run("help", command).stdout == text


def test_version(gobble):
    assert re.fullmatch(r"gobble \d+\.\d+\.\d+\n", gobble.run("--version").stdout)


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["frobnicate"], 'there is no command "frobnicate"'),
        (["status", "--colour"], "unknown option --colour"),
        (["status", "--format"], "--format needs a value"),
        (["status", "--format=xml"], 'table, csv or json, not "xml"'),
        (["status", "now"], 'unexpected argument "now"'),
        (["sql"], "sql needs QUERY"),
        (["up", "--detach=yes"], "--detach takes no value"),
        (["up", "--store", "--detach"], "--store needs a value"),
        (["up", "--pg-port=70000"], "above the maximum of 65535"),
        (["up", "--http=localhost"], '"localhost" is not an address'),
        (["up", "--cache-size=lots"], '--cache-size: "lots" is not a size'),
        (["up", "--worker-memory=1kB"], "below the minimum of 64.0 MiB"),
        (["up", "--idle-timeout=30"], '"30" is not a duration'),
        (["up", "--postgres=nonsense"], "not a PostgreSQL URL"),
    ],
)
def test_a_wrong_command_line_says_what_is_wrong(gobble, arguments, complaint):
    done = gobble.run(*arguments, check=False)

    assert (done.returncode, done.stdout) == (2, "")
    message, hint = done.stderr.splitlines()
    assert complaint in message
    assert hint.endswith(".")
    assert not gobble.folder.exists()


@pytest.mark.parametrize(
    ("command", "way"),
    [
        ("drop", "gobble.drop_dataset("),
        ("delete", "DELETE FROM"),
        ("start", "gobble up"),
        ("stop", "gobble down"),
        ("version", "gobble --version"),
        ("query", "gobble sql"),
    ],
)
def test_another_programs_command_points_to_the_way_here(gobble, command, way):
    done = gobble.run(command, "logs", check=False)
    assert done.returncode == 2 and way in done.stderr


@pytest.mark.parametrize("arguments", [["status"], ["env"], ["down"], ["sql", "SELECT 1"]])
def test_a_missing_instance_is_named_with_the_way_out(gobble, arguments):
    done = gobble.run(*arguments, check=False)

    assert done.returncode == 1
    assert f"there is no instance in {gobble.folder}" in done.stderr
    assert "gobble up" in done.stderr


def test_dir_overrules_the_variable_wherever_it_stands(gobble, tmp_path):
    for arguments in (["--dir", tmp_path, "status"], ["status", f"--dir={tmp_path}"]):
        assert f"no instance in {tmp_path}\n" in gobble.run(*arguments, check=False).stderr


def test_a_bad_line_of_the_settings_is_named(gobble):
    gobble.folder.mkdir()
    (gobble.folder / "settings").write_text("# mine\r\ncache-size = 2 GB\r\n\r\ncash-size = 1\r\n")

    complaint = gobble.run("status", check=False).stderr
    assert 'settings: line 4: there is no setting "cash-size"' in complaint


def test_a_bad_variable_is_named(gobble):
    gobble.environment["GOBBLE_WORKER_THREADS"] = "many"
    assert 'GOBBLE_WORKER_THREADS: "many"' in gobble.run("worker", check=False).stderr
