import pytest


@pytest.fixture
def connection(instance):
    with instance.connect(prepare_threshold=None) as opened:
        yield opened
