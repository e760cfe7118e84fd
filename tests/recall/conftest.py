import pytest

from tests.recall.farm import farm


@pytest.fixture
def evaluation(tmp_path):
    return farm(tmp_path)
