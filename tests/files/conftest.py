import pytest
from loading import Loader


@pytest.fixture
def loader(instance, dataset, tmp_path):
    return Loader(instance, dataset, tmp_path)
