import pytest
from timeline import Timeline


@pytest.fixture
def timeline(instance, dataset):
    with instance.connect() as connection:
        yield Timeline(instance, connection, dataset)
