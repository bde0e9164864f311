import pytest

from operating import App


@pytest.fixture
def app(chromium, served):
    """The console, not yet opened. A test fails if the page logs an error it did not expect."""
    with chromium.new_context(viewport={"width": 1280, "height": 800}) as context:
        context.grant_permissions(["clipboard-read", "clipboard-write"])
        operated = App(context.new_page(), served)
        yield operated
        assert operated.errors == []
