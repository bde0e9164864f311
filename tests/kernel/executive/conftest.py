import pytest

from kernel.executive.seated import FILING


@pytest.fixture(autouse=True)
def filing(desk):
    (desk / "lantern.pdf").write_bytes(FILING)
