from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

SHARED = Path(__file__).resolve().parents[2] / "shared" / "data"


@pytest.fixture(scope="session")
def shared():
    """The folder of real filings, which is not part of the project."""
    if not SHARED.is_dir():
        pytest.skip("the real filings are not at ../shared/data")
    return SHARED


@pytest.fixture(autouse=True)
def home_path(tmp_path, monkeypatch):
    """No test reaches the user's own home or keychain."""
    path = tmp_path / "home"
    monkeypatch.setenv("TIEOUT_HOME", str(path))
    return path
