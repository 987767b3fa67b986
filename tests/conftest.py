"""The fixtures that end-to-end tests share. harness/instance.py is what they hand out."""

import itertools
import shutil
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack
from pathlib import Path

import pytest

from harness.instance import Instance
from harness.paths import SHARED

pytest.register_assert_rewrite("harness.ingest_table", "harness.sending")

dataset_numbers = itertools.count(1)


def discard(instance: Instance) -> None:
    """Only the logs are worth their space afterwards."""
    instance.close()
    for bulky in ("postgres", "store", "cache"):
        shutil.rmtree(instance.folder / bulky, ignore_errors=True)


@pytest.fixture(scope="session")
def instance(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Instance]:
    """One running instance for every test that neither stops nor damages it."""
    shared_instance = Instance(tmp_path_factory.mktemp("shared-instance"))
    try:
        shared_instance.up()
        yield shared_instance
    finally:
        discard(shared_instance)


def instance_factory(
    request: pytest.FixtureRequest, tmp_path_factory: pytest.TempPathFactory
) -> Iterator[Callable[..., Instance]]:
    with ExitStack() as stack:

        def make(
            *flags: str,
            environment: Mapping[str, str] | None = None,
            s3: bool = False,
            start: bool = True,
            home: Path | None = None,
        ) -> Instance:
            if s3:
                minio = request.getfixturevalue("minio")
                flags = (f"--store=s3://{minio.create_bucket()}/events", *flags)
                environment = {**minio.environment(), **(environment or {})}

            made = Instance(home or tmp_path_factory.mktemp("instance"), flags, environment)
            stack.callback(discard, made)
            if start:
                made.up()
            return made

        yield make


# make_instance(*flags_of_up, environment={...}, s3=True, start=False) gives a private instance,
# which is stopped after the test. Those of make_module_instance last for the test's file.
make_instance = pytest.fixture(instance_factory, name="make_instance")
make_module_instance = pytest.fixture(instance_factory, name="make_module_instance", scope="module")


@pytest.fixture
def dataset() -> str:
    """A dataset's name that no other test uses."""
    return f"events_{next(dataset_numbers)}"


@pytest.fixture(scope="session")
def shared() -> Path:
    """The folder of real samples and query cases, which lies beside the checkout."""
    if not SHARED.is_dir():
        pytest.skip(f"{SHARED} is absent")
    return SHARED
