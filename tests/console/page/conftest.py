import pytest

from operating import App
from serving import only_model_server


@pytest.fixture(autouse=True)
def model(monkeypatch):
    """Being automatic, it is there before the console starts."""
    with only_model_server(monkeypatch) as server:
        yield server


@pytest.fixture
def app(chromium, served):
    """The console, not yet opened. A test fails if the page logs an error it did not expect."""
    with chromium.new_context(viewport={"width": 1280, "height": 800}) as context:
        context.grant_permissions(["clipboard-read", "clipboard-write"])
        operated = App(context.new_page(), served)
        yield operated
        assert operated.errors == []
