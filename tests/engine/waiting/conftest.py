import pytest

from tests.engine.waiting.parlour import Parlour


@pytest.fixture
def parlour(tmp_path):
    return Parlour(tmp_path)
