"""Slips on the command line of `gobble ingest`."""

import contextlib

EVENT = '{"ts": 1769817600}\n'


def test_a_file_is_not_taken_for_a_new_dataset(loader):
    loader.write(loader.dataset, EVENT)
    with contextlib.chdir(loader.folder):
        done = loader.load("other.log", EVENT, check=False)
        assert done.returncode == 2 and "is a file" in done.stderr
        assert loader.events() == []

        loader.instance.query("SELECT gobble.create_dataset(%s)", [loader.dataset])
        loader.load("other.log", EVENT)
    assert len(loader.events()) == 1


def test_a_dataset_may_be_named_after_a_folder_or_a_program(loader):
    (loader.folder / f"{loader.dataset}_logs").mkdir()
    loader.write(loader.dataset, "").chmod(0o755)
    with contextlib.chdir(loader.folder):
        loader.instance.run("ingest", f"{loader.dataset}_logs", stdin=EVENT.encode())
        loader.run(stdin=EVENT.encode())


def test_a_load_that_fails_at_once_reports_no_count(loader):
    done = loader.load("a.json", EVENT, "--encoding=nonsense", check=False)
    assert (done.returncode, done.stdout) == (1, "")


def test_format_points_to_input_format(loader):
    assert "Did you mean --input-format?" in loader.run("--format", "csv", check=False).stderr
