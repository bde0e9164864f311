import pytest

from browser.stage import Driver, Site, Trap
from tieout_browser import Browser, BrowserError, Secret
from tieout_browser.locating import locate


@pytest.fixture(scope="session")
def chromium():
    try:
        return locate()
    except BrowserError:
        pytest.skip("no Chrome, Edge or Chromium is installed")


@pytest.fixture(scope="package")
def site():
    served = Site()
    yield served
    served.close()


@pytest.fixture(scope="package")
def shared_browser(chromium, site, tmp_path_factory):
    folder = tmp_path_factory.mktemp("browser")
    (folder / "notes.txt").write_text("on disk")
    with Browser(
        site.allow,
        artifacts=folder / "artifacts",
        files={"ledger.csv": b"a,b\n1,2\n", "notes.txt": folder / "notes.txt"},
        secrets={"bank": Secret("tr0ub4dor &3/é", site.origin)},
        timeout=15,
        largest_download=1_000_000,
    ) as browser:
        yield browser


@pytest.fixture
def do(shared_browser, site):
    """Runs a command that must succeed, on a browser that has one tab."""
    yield Driver(shared_browser, site)
    while shared_browser.run(["tab"]).text.count("- t") > 1:
        shared_browser.run(["tab", "close"])


@pytest.fixture
def trap():
    opened = Trap()
    yield opened
    opened.close()
