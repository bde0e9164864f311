import pytest

from serving import Served


@pytest.fixture
def served(desk):
    with Served() as server:
        yield server
