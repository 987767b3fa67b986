import pytest
from nasty import draw_events
from twins import Twins, create_twins


@pytest.fixture(scope="session")
def twin_connection(instance):
    create_twins(instance, draw_events())
    with instance.connect(prepare_threshold=None) as connection:
        yield connection


@pytest.fixture
def twins(twin_connection):
    yield Twins(twin_connection)
    twin_connection.rollback()
    twin_connection.execute("DISCARD ALL")


@pytest.fixture
def connection(instance):
    with instance.connect() as opened:
        yield opened
